-- The SQL interface, documented in docs/sql.md. Views hold no data: a database whose views differ
-- from this file gets them anew when it is opened.

-- An artifact belongs to every study whose tables, now or in an earlier edition, are those it read.
CREATE OR REPLACE VIEW data.usable_artifacts AS
WITH owners AS (
    SELECT s.study, a.id, bool_and(s.earlier) AS earlier
    FROM data.artifacts a, (
        SELECT study, digests, false AS earlier FROM data.studies
        UNION ALL SELECT study, digests, true FROM data.editions
    ) s
    WHERE list_has_all(
        map_values(s.digests),
        [input.value FOR input IN map_entries(a.inputs) IF input.key NOT LIKE '@%']
    )
    GROUP BY ALL
), recorded AS (
    SELECT id, unnest(map_keys(inputs)) AS input, unnest(map_values(inputs)) AS revision
    FROM data.artifacts
), revised AS (
    -- `data.revisions` is this release's. A language model's weights are the last that were used.
    SELECT id FROM recorded LEFT JOIN data.revisions latest USING (input)
    WHERE input LIKE '@%'
    QUALIFY recorded.revision != CASE
        WHEN input LIKE '@weights:%' THEN arg_max(recorded.revision, id) OVER (PARTITION BY input)
        ELSE coalesce(latest.revision, '1')
    END
)
SELECT study, a.*, earlier OR id IN (FROM revised) AS outdated
FROM owners JOIN data.artifacts a USING (id);

CREATE OR REPLACE VIEW artifacts AS
SELECT study, kind, params, key, bytes, created, id, outdated
FROM data.usable_artifacts
QUALIFY row_number() OVER (PARTITION BY study, kind, params::VARCHAR ORDER BY outdated, id DESC) = 1;
COMMENT ON VIEW artifacts IS 'Everything computed and stored.';
COMMENT ON COLUMN artifacts.study IS 'The study''s name.';
COMMENT ON COLUMN artifacts.kind IS 'What was computed.';
COMMENT ON COLUMN artifacts.params IS 'What it was computed with, as JSON.';
COMMENT ON COLUMN artifacts.key IS 'A hash of its inputs, parameters and algorithm.';
COMMENT ON COLUMN artifacts.bytes IS 'Its size, without its rows in other views.';
COMMENT ON COLUMN artifacts.created IS 'When it was stored.';
COMMENT ON COLUMN artifacts.id IS 'Its number.';
COMMENT ON COLUMN artifacts.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW studies AS
SELECT study, info ->> 'title' AS title, info ->> 'organism' AS organism,
    (info ->> 'taxon')::INTEGER AS taxon, info ->> 'label_source' AS label_source,
    info ->> 'caveats' AS caveats, info -> 'releases' AS releases, created
FROM data.studies;
COMMENT ON VIEW studies IS 'A row a study, with where its labels come from.';
COMMENT ON COLUMN studies.study IS 'The study''s name.';
COMMENT ON COLUMN studies.title IS 'Its title.';
COMMENT ON COLUMN studies.organism IS 'The species.';
COMMENT ON COLUMN studies.taxon IS 'The NCBI taxon id.';
COMMENT ON COLUMN studies.label_source IS 'Where the labels come from.';
COMMENT ON COLUMN studies.caveats IS 'How they differ from a paper''s, and what flatters the scores.';
COMMENT ON COLUMN studies.releases IS 'The release of each source database, as JSON.';
COMMENT ON COLUMN studies.created IS 'When it was stored.';

CREATE OR REPLACE VIEW proteins AS
SELECT s.study, p.accession, p.gene, p.name, length(q.sequence) AS length, n.node, b.split,
    q.sequence
FROM data.studies s
JOIN data.proteins p ON p.digest = s.digests['proteins']
LEFT JOIN data.sequences q ON q.digest = s.digests['sequences'] AND q.accession = p.accession
LEFT JOIN data.nodes n ON n.digest = s.digests['nodes'] AND n.accession = p.accession
LEFT JOIN data.benchmark b ON b.digest = s.digests['benchmark'] AND b.accession = p.accession;
COMMENT ON VIEW proteins IS 'A row a protein, labelled or not.';
COMMENT ON COLUMN proteins.study IS 'The study''s name.';
COMMENT ON COLUMN proteins.accession IS 'The protein.';
COMMENT ON COLUMN proteins.gene IS 'Its gene name.';
COMMENT ON COLUMN proteins.name IS 'Its full name, where known.';
COMMENT ON COLUMN proteins.length IS 'In residues.';
COMMENT ON COLUMN proteins.node IS 'Its name in ppi_edges.';
COMMENT ON COLUMN proteins.split IS 'train or test in the fixed split; NULL if no model is trained on it.';
COMMENT ON COLUMN proteins.sequence IS 'Its amino acids.';

CREATE OR REPLACE VIEW label_schemes AS
SELECT s.study, t.label, t.code
FROM data.studies s JOIN data.scheme t ON t.digest = s.digests['scheme'];
COMMENT ON VIEW label_schemes IS 'Every label of a study, with or without examples.';
COMMENT ON COLUMN label_schemes.study IS 'The study''s name.';
COMMENT ON COLUMN label_schemes.label IS 'The label.';
COMMENT ON COLUMN label_schemes.code IS 'Its code, such as a FunCat number.';

CREATE OR REPLACE VIEW labels AS
SELECT s.study, t.accession, t.label
FROM data.studies s JOIN data.labels t ON t.digest = s.digests['labels'];
COMMENT ON VIEW labels IS 'The known labels: a row a protein and label.';
COMMENT ON COLUMN labels.study IS 'The study''s name.';
COMMENT ON COLUMN labels.accession IS 'The protein.';
COMMENT ON COLUMN labels.label IS 'The label.';

CREATE OR REPLACE VIEW ontology_terms AS
SELECT s.study, t.term, t.name, t.aspect, t.definition
FROM data.studies s JOIN data.ontology t ON t.digest = s.digests['ontology'];
COMMENT ON VIEW ontology_terms IS 'The terms in use, of a study whose labels are an ontology''s.';
COMMENT ON COLUMN ontology_terms.study IS 'The study''s name.';
COMMENT ON COLUMN ontology_terms.term IS 'Its id, which is the label in labels and predictions.';
COMMENT ON COLUMN ontology_terms.name IS 'Its name.';
COMMENT ON COLUMN ontology_terms.aspect IS 'MF, BP or CC; or another ontology''s namespace.';
COMMENT ON COLUMN ontology_terms.definition IS 'What it means.';

CREATE OR REPLACE VIEW data.named_labels AS
SELECT l.study, accession, coalesce(t.name, label) AS label
FROM main.labels l LEFT JOIN main.ontology_terms t ON t.study = l.study AND t.term = l.label;

CREATE OR REPLACE VIEW ontology_relations AS
SELECT s.study, t.term, t.relation, t.target
FROM data.studies s JOIN data.relations t ON t.digest = s.digests['relations'];
COMMENT ON VIEW ontology_relations IS 'The links between an ontology''s terms.';
COMMENT ON COLUMN ontology_relations.study IS 'The study''s name.';
COMMENT ON COLUMN ontology_relations.term IS 'The child, or the former id.';
COMMENT ON COLUMN ontology_relations.relation IS 'is_a, part_of, alt_id_of or replaced_by.';
COMMENT ON COLUMN ontology_relations.target IS 'The parent, or today''s id.';

CREATE OR REPLACE VIEW ontology_ancestors AS
WITH RECURSIVE above AS (
    SELECT study, term, term AS ancestor FROM ontology_terms
    UNION
    SELECT a.study, a.term, r.target
    FROM above a JOIN ontology_relations r ON r.study = a.study AND r.term = a.ancestor
    WHERE r.relation IN ('is_a', 'part_of')
) FROM above;
COMMENT ON VIEW ontology_ancestors IS 'Each term with itself and all above it. Join it to labels to propagate them.';
COMMENT ON COLUMN ontology_ancestors.study IS 'The study''s name.';
COMMENT ON COLUMN ontology_ancestors.term IS 'The term.';
COMMENT ON COLUMN ontology_ancestors.ancestor IS 'Itself, or a term that it descends from.';

CREATE OR REPLACE VIEW evidence_codes AS
SELECT s.study, t.accession, t.label, t.code
FROM data.studies s JOIN data.codes t ON t.digest = s.digests['codes'];
COMMENT ON VIEW evidence_codes IS 'How each annotation with an ontology''s term is known.';
COMMENT ON COLUMN evidence_codes.study IS 'The study''s name.';
COMMENT ON COLUMN evidence_codes.accession IS 'The protein.';
COMMENT ON COLUMN evidence_codes.label IS 'The term.';
COMMENT ON COLUMN evidence_codes.code IS 'GO''s evidence code, such as IDA.';

CREATE OR REPLACE VIEW domains AS
SELECT s.study, t.accession, t.domain, g.name
FROM data.studies s
JOIN data.domains t ON t.digest = s.digests['domains']
LEFT JOIN data.glossary g ON g.digest = s.digests['glossary'] AND g.id = t.domain;
COMMENT ON VIEW domains IS 'A row a protein and domain.';
COMMENT ON COLUMN domains.study IS 'The study''s name.';
COMMENT ON COLUMN domains.accession IS 'The protein.';
COMMENT ON COLUMN domains.domain IS 'Its id, usually InterPro''s.';
COMMENT ON COLUMN domains.name IS 'Its name.';

CREATE OR REPLACE VIEW terms AS
SELECT s.study, t.accession, t.kind, t.term
FROM data.studies s JOIN data.terms t ON t.digest = s.digests['terms'];
COMMENT ON VIEW terms IS 'GO terms and pathways: a row a protein and term.';
COMMENT ON COLUMN terms.study IS 'The study''s name.';
COMMENT ON COLUMN terms.accession IS 'The protein.';
COMMENT ON COLUMN terms.kind IS 'go or pathway.';
COMMENT ON COLUMN terms.term IS 'Its id or name.';

CREATE OR REPLACE VIEW aliases AS
SELECT s.study, t.accession, t.alias
FROM data.studies s JOIN data.aliases t ON t.digest = s.digests['aliases'];
COMMENT ON VIEW aliases IS 'Other names of proteins. An alias may have several.';
COMMENT ON COLUMN aliases.study IS 'The study''s name.';
COMMENT ON COLUMN aliases.accession IS 'The protein.';
COMMENT ON COLUMN aliases.alias IS 'An older or informal name, or another id.';

CREATE OR REPLACE VIEW ppi_edges AS
SELECT s.study, t.source, t.target, t.channel, t.weight
FROM data.studies s JOIN data.edges t ON t.digest = s.digests['edges'];
COMMENT ON VIEW ppi_edges IS 'The interaction network: each pair once a channel, in either order.';
COMMENT ON COLUMN ppi_edges.study IS 'The study''s name.';
COMMENT ON COLUMN ppi_edges.source IS 'One end: a node of proteins.';
COMMENT ON COLUMN ppi_edges.target IS 'The other end.';
COMMENT ON COLUMN ppi_edges.channel IS 'The line of evidence. Models use combined.';
COMMENT ON COLUMN ppi_edges.weight IS 'From 0 to 1; 1 if the network has no scores.';

-- A language model's vectors are filed as NAME#REVISION@WEIGHTS.
CREATE OR REPLACE VIEW data.vector_models AS
SELECT model, NOT contains(model, '#' || (
    SELECT revision FROM data.revisions WHERE input = '@esm_vectors'
) || '@') OR max(rowid) < max(max(rowid)) OVER (PARTITION BY split_part(model, '#', 1)) AS outdated
FROM data.sequence_vectors GROUP BY model;

CREATE OR REPLACE VIEW embeddings AS
SELECT a.study, a.kind, a.params, r.id, r.vector, a.outdated
FROM artifacts a JOIN result.embeddings r ON r.artifact = a.id
UNION ALL
SELECT p.study, 'esm', json_object('model', v.model), p.accession, v.vector, outdated
FROM data.sequence_vectors v JOIN data.vector_models USING (model)
JOIN proteins p ON md5(p.sequence) = v.md5;
COMMENT ON VIEW embeddings IS 'A vector for each domain, term, network node or, from ESM-2, protein.';
COMMENT ON COLUMN embeddings.study IS 'The study''s name.';
COMMENT ON COLUMN embeddings.kind IS 'Such as domain_embedding, network_embedding or esm.';
COMMENT ON COLUMN embeddings.params IS 'What it was computed with, as JSON.';
COMMENT ON COLUMN embeddings.id IS 'The domain, term, node or accession.';
COMMENT ON COLUMN embeddings.vector IS 'Compare two with list_cosine_similarity.';
COMMENT ON COLUMN embeddings.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW feature_ranks AS
SELECT a.study, a.params, r.* EXCLUDE (artifact), a.outdated
FROM artifacts a JOIN result.feature_ranks r ON r.artifact = a.id;
COMMENT ON VIEW feature_ranks IS 'Features in mRMR order.';
COMMENT ON COLUMN feature_ranks.study IS 'The study''s name.';
COMMENT ON COLUMN feature_ranks.params IS 'What it was computed with, as JSON.';
COMMENT ON COLUMN feature_ranks.rank IS '1 is the first chosen.';
COMMENT ON COLUMN feature_ranks.feature IS 'Its name.';
COMMENT ON COLUMN feature_ranks.source IS 'Its kind of evidence.';
COMMENT ON COLUMN feature_ranks.score IS 'The criterion when it was chosen.';
COMMENT ON COLUMN feature_ranks.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW ifs_results AS
SELECT a.study, a.params, r.* EXCLUDE (artifact), a.outdated
FROM artifacts a JOIN result.ifs_results r ON r.artifact = a.id;
COMMENT ON VIEW ifs_results IS 'Incremental feature selection curves. Their peaks are optimistic.';
COMMENT ON COLUMN ifs_results.study IS 'The study''s name.';
COMMENT ON COLUMN ifs_results.params IS 'What it was computed with, as JSON.';
COMMENT ON COLUMN ifs_results.features IS 'How many of the ranked features were used.';
COMMENT ON COLUMN ifs_results.estimate IS 'How the point was scored, such as 10-fold.';
COMMENT ON COLUMN ifs_results.accuracy IS 'The mean Jaccard index of predicted and true labels.';
COMMENT ON COLUMN ifs_results.exact_match IS 'The share of proteins with all labels right.';
COMMENT ON COLUMN ifs_results.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW grid_results AS
SELECT a.study, a.params, r.* EXCLUDE (artifact), a.outdated
FROM artifacts a JOIN result.grid_results r ON r.artifact = a.id;
COMMENT ON VIEW grid_results IS 'Searches over a classifier''s settings. Their best cells are optimistic.';
COMMENT ON COLUMN grid_results.study IS 'The study''s name.';
COMMENT ON COLUMN grid_results.params IS 'What it was computed with, as JSON.';
COMMENT ON COLUMN grid_results.trees IS 'Trees in each forest; NULL for an SVM.';
COMMENT ON COLUMN grid_results.exact_match IS 'The share of proteins with all labels right.';
COMMENT ON COLUMN grid_results.accuracy IS 'The mean Jaccard index of predicted and true labels.';
COMMENT ON COLUMN grid_results.hamming_loss IS 'The share of yes-or-no answers that are wrong.';
COMMENT ON COLUMN grid_results.integrated_score IS 'exact_match * accuracy * (1 - hamming_loss).';
COMMENT ON COLUMN grid_results.converged IS 'Whether the solver finished.';
COMMENT ON COLUMN grid_results.outdated IS 'True if its data or code has changed since it was computed.';

-- Not by ->>, as R's DuckDB comes without the JSON extension.
CREATE OR REPLACE VIEW data.by_method AS
SELECT study, id, kind, created, outdated,
    regexp_extract(params::VARCHAR, '"method": "([^"]*)"', 1) AS method,
    regexp_extract(params::VARCHAR, '"folds": "([^"]*)"', 1) AS folds,
    try_cast(regexp_extract(params::VARCHAR, '"seed": ([0-9]+)', 1) AS BIGINT) AS seed
FROM main.artifacts;

CREATE OR REPLACE VIEW runs AS
SELECT study, id AS run, method, folds, seed, created, outdated
FROM data.by_method WHERE kind = 'run';
COMMENT ON VIEW runs IS 'A row a 10-fold cross-validation.';
COMMENT ON COLUMN runs.study IS 'The study''s name.';
COMMENT ON COLUMN runs.run IS 'The run''s number.';
COMMENT ON COLUMN runs.method IS 'The method, such as fusion, paper or prior.';
COMMENT ON COLUMN runs.folds IS 'random, family to hold out whole sequence families, or time.';
COMMENT ON COLUMN runs.seed IS 'The seed of the folds and the model.';
COMMENT ON COLUMN runs.created IS 'When it was stored.';
COMMENT ON COLUMN runs.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW metrics AS
SELECT runs.* EXCLUDE (created, outdated), r.* EXCLUDE (artifact), outdated
FROM runs JOIN result.metrics r ON r.artifact = runs.run;
COMMENT ON VIEW metrics IS 'The scores of each run, overall and by label.';
COMMENT ON COLUMN metrics.study IS 'The study''s name.';
COMMENT ON COLUMN metrics.run IS 'The run''s number.';
COMMENT ON COLUMN metrics.method IS 'The method, such as fusion, paper or prior.';
COMMENT ON COLUMN metrics.folds IS 'random, family to hold out whole sequence families, or time.';
COMMENT ON COLUMN metrics.seed IS 'The seed of the folds and the model.';
COMMENT ON COLUMN metrics.metric IS 'Such as exact_match, accuracy or f1.';
COMMENT ON COLUMN metrics.label IS 'NULL for a score over all labels.';
COMMENT ON COLUMN metrics.value IS 'The score.';
COMMENT ON COLUMN metrics.low IS 'The lower end of its 95% bootstrap interval.';
COMMENT ON COLUMN metrics.high IS 'The upper end.';
COMMENT ON COLUMN metrics.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW fold_predictions AS
SELECT runs.* EXCLUDE (created, outdated), r.* EXCLUDE (artifact, annotated),
    l.label IS NOT NULL AS annotated, outdated
FROM runs
JOIN result.predictions r ON r.artifact = runs.run
LEFT JOIN labels l ON l.study = runs.study AND l.accession = r.accession AND l.label = r.label
WHERE r.fold IS NOT NULL;
COMMENT ON VIEW fold_predictions IS 'Each run''s out-of-fold answers: a row a scored protein and label.';
COMMENT ON COLUMN fold_predictions.study IS 'The study''s name.';
COMMENT ON COLUMN fold_predictions.run IS 'The run''s number.';
COMMENT ON COLUMN fold_predictions.method IS 'The method, such as fusion, paper or prior.';
COMMENT ON COLUMN fold_predictions.folds IS 'random, or family to hold out whole sequence families.';
COMMENT ON COLUMN fold_predictions.seed IS 'The seed of the folds and the model.';
COMMENT ON COLUMN fold_predictions.accession IS 'The protein.';
COMMENT ON COLUMN fold_predictions.label IS 'The label.';
COMMENT ON COLUMN fold_predictions.probability IS 'That the protein has the label, from 0 to 1.';
COMMENT ON COLUMN fold_predictions.predicted IS 'Whether the method gives the label.';
COMMENT ON COLUMN fold_predictions.fold IS 'The fold in which the protein was held out.';
COMMENT ON COLUMN fold_predictions.annotated IS 'Whether the study gives the label.';
COMMENT ON COLUMN fold_predictions.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW predictions AS
SELECT a.study, a.method, r.accession, r.label, r.probability, r.predicted,
    coalesce(r.annotated, l.label IS NOT NULL) AS annotated, r.fold IS NOT NULL AS out_of_fold,
    c.confidence, c.reliability, c.evidence, c.note, a.outdated
FROM data.by_method a
JOIN result.predictions r ON r.artifact = a.id
JOIN result.calls c ON c.artifact = a.id AND c.accession = r.accession
LEFT JOIN labels l ON l.study = a.study AND l.accession = r.accession AND l.label = r.label
WHERE a.kind = 'proteome';
COMMENT ON VIEW predictions IS 'The whole proteome: a row a protein and label, or a term that scores 0.1 or more.';
COMMENT ON COLUMN predictions.study IS 'The study''s name.';
COMMENT ON COLUMN predictions.method IS 'The method, such as fusion, paper or prior.';
COMMENT ON COLUMN predictions.accession IS 'The protein.';
COMMENT ON COLUMN predictions.label IS 'The label.';
COMMENT ON COLUMN predictions.probability IS 'That the protein has the label, from 0 to 1.';
COMMENT ON COLUMN predictions.predicted IS 'Whether the method gives the label.';
COMMENT ON COLUMN predictions.annotated IS 'Whether the study gives the label.';
COMMENT ON COLUMN predictions.out_of_fold IS 'True for a training protein, whose row is from a model that never saw it.';
COMMENT ON COLUMN predictions.confidence IS 'Of the protein''s call: high, medium, low or unmeasured.';
COMMENT ON COLUMN predictions.reliability IS 'The mean accuracy of such calls in cross-validation.';
COMMENT ON COLUMN predictions.evidence IS 'The kinds of evidence that the call used.';
COMMENT ON COLUMN predictions.note IS 'Anything else that a reader should know of the call.';
COMMENT ON COLUMN predictions.outdated IS 'True if its data or code has changed since it was computed.';

CREATE OR REPLACE VIEW topology AS
SELECT a.study, r.accession, r.type, r.segment, r.kind, r.first_residue, r.last_residue,
    r.last_residue - r.first_residue + 1 AS length, r.signal, r.gpi_site, r.confidence,
    a.method, a.outdated
FROM (
    FROM data.by_method WHERE kind = 'topologies'
    QUALIFY row_number() OVER (PARTITION BY study ORDER BY outdated, method != 'esm') = 1
) a JOIN result.topology r ON r.artifact = a.id;
COMMENT ON VIEW topology IS 'Predicted topologies: a row a segment, loops too.';
COMMENT ON COLUMN topology.study IS 'The study''s name.';
COMMENT ON COLUMN topology.accession IS 'The protein.';
COMMENT ON COLUMN topology.type IS 'The protein''s: GLOB, SP, TM, SP+TM or BETA.';
COMMENT ON COLUMN topology.segment IS 'Its number, from 1 at the N terminus.';
COMMENT ON COLUMN topology.kind IS 'signal, inside, outside, helix, strand or periplasm.';
COMMENT ON COLUMN topology.first_residue IS 'Counting from 1.';
COMMENT ON COLUMN topology.last_residue IS 'The last that is in the segment.';
COMMENT ON COLUMN topology.length IS 'In residues.';
COMMENT ON COLUMN topology.signal IS 'The protein''s signal peptide, if any: Sec, lipoprotein or Tat.';
COMMENT ON COLUMN topology.gpi_site IS 'The protein''s residue that takes a GPI anchor, if any.';
COMMENT ON COLUMN topology.confidence IS 'The chance that the protein''s whole topology is right.';
COMMENT ON COLUMN topology.method IS 'esm where that is stored, or else fast.';
COMMENT ON COLUMN topology.outdated IS 'True if its data or code has changed since it was computed.';

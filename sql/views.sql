-- The SQL interface, documented in docs/sql.md. Views hold no data: a database whose views differ
-- from this file gets them anew when it is opened.

-- An artifact belongs to every study whose tables are the ones that it read.
CREATE OR REPLACE VIEW data.usable_artifacts AS
SELECT s.study, a.*
FROM data.artifacts a, data.studies s
WHERE list_has_all(
    map_values(s.digests),
    [input.value FOR input IN map_entries(a.inputs) IF input.key NOT LIKE '@%']
);

CREATE OR REPLACE VIEW artifacts AS
SELECT study, kind, params, key, bytes, created, id
FROM data.usable_artifacts
QUALIFY id = max(id) OVER (PARTITION BY study, kind, params::VARCHAR);

CREATE OR REPLACE VIEW studies AS
SELECT study, info ->> 'title' AS title, info ->> 'organism' AS organism,
    (info ->> 'taxon')::INTEGER AS taxon, info ->> 'label_source' AS label_source,
    info ->> 'caveats' AS caveats, info -> 'releases' AS releases, created
FROM data.studies;

CREATE OR REPLACE VIEW proteins AS
SELECT s.study, p.accession, p.gene, p.name, length(q.sequence) AS length, n.node, b.split,
    q.sequence
FROM data.studies s
JOIN data.proteins p ON p.digest = s.digests['proteins']
LEFT JOIN data.sequences q ON q.digest = s.digests['sequences'] AND q.accession = p.accession
LEFT JOIN data.nodes n ON n.digest = s.digests['nodes'] AND n.accession = p.accession
LEFT JOIN data.benchmark b ON b.digest = s.digests['benchmark'] AND b.accession = p.accession;

CREATE OR REPLACE VIEW label_schemes AS
SELECT s.study, t.label, t.code
FROM data.studies s JOIN data.scheme t ON t.digest = s.digests['scheme'];

CREATE OR REPLACE VIEW labels AS
SELECT s.study, t.accession, t.label
FROM data.studies s JOIN data.labels t ON t.digest = s.digests['labels'];

CREATE OR REPLACE VIEW domains AS
SELECT s.study, t.accession, t.domain, g.name
FROM data.studies s
JOIN data.domains t ON t.digest = s.digests['domains']
LEFT JOIN data.glossary g ON g.digest = s.digests['glossary'] AND g.id = t.domain;

CREATE OR REPLACE VIEW terms AS
SELECT s.study, t.accession, t.kind, t.term
FROM data.studies s JOIN data.terms t ON t.digest = s.digests['terms'];

CREATE OR REPLACE VIEW aliases AS
SELECT s.study, t.accession, t.alias
FROM data.studies s JOIN data.aliases t ON t.digest = s.digests['aliases'];

CREATE OR REPLACE VIEW ppi_edges AS
SELECT s.study, t.source, t.target, t.channel, t.weight
FROM data.studies s JOIN data.edges t ON t.digest = s.digests['edges'];

CREATE OR REPLACE VIEW embeddings AS
SELECT a.study, a.kind, a.params, r.id, r.vector
FROM artifacts a JOIN result.embeddings r ON r.artifact = a.id;

CREATE OR REPLACE VIEW feature_ranks AS
SELECT a.study, a.params, r.* EXCLUDE (artifact)
FROM artifacts a JOIN result.feature_ranks r ON r.artifact = a.id;

CREATE OR REPLACE VIEW ifs_results AS
SELECT a.study, a.params, r.* EXCLUDE (artifact)
FROM artifacts a JOIN result.ifs_results r ON r.artifact = a.id;

CREATE OR REPLACE VIEW runs AS
SELECT study, id AS run, params ->> 'method' AS method, params ->> 'folds' AS folds,
    (params ->> 'seed')::BIGINT AS seed, created
FROM artifacts WHERE kind = 'run';

CREATE OR REPLACE VIEW metrics AS
SELECT runs.* EXCLUDE (created), r.* EXCLUDE (artifact)
FROM runs JOIN result.metrics r ON r.artifact = runs.run;

CREATE OR REPLACE VIEW fold_predictions AS
SELECT runs.* EXCLUDE (created), r.* EXCLUDE (artifact), l.label IS NOT NULL AS annotated
FROM runs
JOIN result.predictions r ON r.artifact = runs.run
LEFT JOIN labels l ON l.study = runs.study AND l.accession = r.accession AND l.label = r.label;

CREATE OR REPLACE VIEW predictions AS
SELECT a.study, a.params ->> 'method' AS method, r.accession, r.label, r.probability, r.predicted,
    l.label IS NOT NULL AS annotated, r.fold IS NOT NULL AS out_of_fold,
    c.confidence, c.reliability, c.evidence, c.note
FROM artifacts a
JOIN result.predictions r ON r.artifact = a.id
JOIN result.calls c ON c.artifact = a.id AND c.accession = r.accession
LEFT JOIN labels l ON l.study = a.study AND l.accession = r.accession AND l.label = r.label
WHERE a.kind = 'proteome';

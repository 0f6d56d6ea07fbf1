"""An ontology's terms arranged for reading: a few broad ones, a term's place, and its proteins."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.compute.membership import among
from protlens.compute.remembering import remembered
from protlens.methods.terms import frequencies
from protlens.ontology.graph import Ontology, known_terms, ontology_of
from protlens.prediction import term_tables
from protlens.prediction.terms import scores_of_term, term_predictor_of
from protlens.prediction.untrained import BATCH
from protlens.study import Study

_BROAD = 8  # terms of each aspect
_WIDEST = 0.15  # the share of an aspect's proteins that a broad term may have
_NEWS = 0.05  # the same, for a predicted term to be worth a look
_OVERLAP = 0.5  # of its proteins, that it may share with the wider ones


def broadly(study: Study) -> Study:
    """The study with a few broad terms, by name, as its labels: enough to count and colour by.

    One without an ontology is returned as it is.
    """
    if not study.has_ontology:
        return study
    tables = _broad_tables(study)
    return Study(
        study.name, study.info, study.digests, lambda name: tables.get(name, study.table(name))
    )


@remembered(2, lambda study: (study.digest_of("labels"), study.digest_of("ontology")))
def _broad_tables(study: Study) -> dict[str, pd.DataFrame]:
    ontology, known = ontology_of(study), known_terms(study, study.benchmark)
    shares, holders = frequencies(study, known), known.T.tocsr()
    chosen: list[int] = []
    for aspect in range(len(ontology.aspects)):
        own = np.flatnonzero((ontology.aspect == aspect) & (shares > 0))
        own = own[shares[own] <= max(_WIDEST, np.sort(shares[own])[:_BROAD].max(initial=0))]
        covered, start = np.zeros(known.shape[0], bool), len(chosen)
        for term in own[np.argsort(-shares[own], kind="stable")].tolist():
            proteins = holders.indices[holders.indptr[term] : holders.indptr[term + 1]]
            if len(chosen) < start + _BROAD and covered[proteins].mean() <= _OVERLAP:
                chosen.append(term)
                covered[proteins] = True
    scheme = ontology.terms.iloc[chosen].rename(columns={"name": "label", "term": "code"})
    scheme = scheme.drop_duplicates("label")
    row, column = known[:, scheme.index].nonzero()
    labels = {"accession": study.benchmark[row], "label": scheme["label"].array[column]}
    return {
        "scheme": scheme[["label", "code"]].reset_index(drop=True),
        "labels": pd.DataFrame(labels),
    }


def listing(study: Study) -> pd.DataFrame:
    """``term, name, aspect, proteins`` of every term, under its number, the commonest first."""
    counts = term_predictor_of(study).known.count_nonzero(0)
    rows = ontology_of(study).terms[["term", "name", "aspect"]].assign(proteins=counts)
    return rows.sort_values("proteins", ascending=False, kind="stable")


def search(study: Study, text: str) -> pd.DataFrame:
    """The row of ``listing`` with this id or name, or else those whose name contains the text."""
    rows, [number] = listing(study), ontology_of(study).numbers([text])
    own = rows[(rows.index == number) | (rows["name"].str.lower() == text.lower())]
    return own if len(own) else rows[rows["name"].str.contains(text, case=False, regex=False)]


def holders(study: Study, number: int) -> pd.DataFrame:
    """``accession, gene, term, name, code``: the annotations with this term or one below it."""
    ontology, labels = ontology_of(study), study.table("labels")
    below = ontology.ids[ontology.ancestors[:, [number]].nonzero()[0]]
    rows = labels[among(labels["label"], below)].merge(study.table("codes"), how="left")
    rows = rows.fillna("").groupby(["accession", "label"], as_index=False).agg(" ".join)
    rows = rows.rename(columns={"label": "term"}).merge(ontology.terms[["term", "name"]])
    rows = rows.merge(study.table("proteins")[["accession", "gene"]])
    return rows[["accession", "gene", "term", "name", "code"]].sort_values(["gene", "term"])


def candidates(study: Study, number: int) -> pd.DataFrame:
    """``accession, gene, name, probability`` of the proteins that lack the term, the best first."""
    scores = scores_of_term(study, number)
    known = term_predictor_of(study).known[:, [number]].toarray()[:, 0]
    rows = study.table("proteins").assign(probability=scores)[(scores > 0) & ~known]
    return rows.sort_values("probability", ascending=False, kind="stable")


@remembered(1, lambda study: tuple(study.digests.values()))
def discoveries(study: Study) -> pd.DataFrame:
    """The rarer of the predicted terms that ``predict`` would show, the most probable first."""
    predictor, parts = term_predictor_of(study), []
    for start in range(0, len(predictor.accessions), BATCH):
        calls = predictor.of_proteins(predictor.accessions[start : start + BATCH].tolist())
        some = term_tables.shown(predictor, calls)
        parts.append(some.assign(row=some["row"] + start))
    rows = pd.concat(parts, ignore_index=True)
    new = rows["evidence"] == term_tables.PREDICTED
    rows["unannotated"] = new.groupby([rows["row"], rows["aspect"]]).transform("all")
    rare = predictor.frequencies[predictor.ontology.ids.get_indexer(rows["term"])] <= _NEWS
    rows = rows[new & rare].join(study.table("proteins")[["accession", "gene"]], "row")
    rows = rows.rename(columns={"score": "probability"})
    columns = ["accession", "gene", "aspect", "term", "name", "probability", "unannotated"]
    return rows.sort_values("probability", ascending=False, kind="stable")[columns]


def lineage(
    ontology: Ontology, terms: NDArray[np.intp], between: int
) -> tuple[pd.DataFrame, NDArray]:
    """A small graph of these terms of one aspect, their root and ``between`` of their ancestors.

    Those that join most of the terms are kept. Returns the rows of ``terms`` with ``x`` and ``y``,
    and the pairs of places among them of a term and its nearest drawn ancestor.
    """
    above = ontology.ancestors[terms]
    others = np.setdiff1d(above.indices, terms)
    depth = np.diff(ontology.ancestors.indptr)
    # Of ancestors that join the very same terms, the deepest says most.
    joins = pd.DataFrame({"of": list(map(bytes, above[:, others].T.toarray())), "term": others})
    joins = joins.assign(count=above.sum(0)[others], depth=depth[others])
    joins = joins.sort_values(["count", "depth"], ascending=False)
    joins = joins.assign(again=joins.groupby("of").cumcount()).sort_values("again", kind="stable")
    roots = np.flatnonzero(ontology.roots & (ontology.parents[np.r_[terms, others]].sum(0) > 0))
    drawn = np.unique(np.r_[roots, joins["term"].head(between), terms].astype(int))
    drawn = drawn[np.argsort(depth[drawn], kind="stable")]
    reach = ontology.ancestors[drawn][:, drawn].toarray() | (
        ontology.roots[drawn] & ~ontology.roots[drawn, None]
    )
    np.fill_diagonal(reach, False)
    direct = reach & ~(reach @ reach)
    level, across = np.zeros(len(drawn)), np.zeros(len(drawn))
    for place, parents in enumerate(direct):
        level[place] = level[parents].max(initial=-1) + 1
    for value in np.unique(level):
        own = np.flatnonzero(level == value)
        near = direct[own] @ across / direct[own].sum(1).clip(1)
        across[own[np.argsort(near, kind="stable")]] = np.arange(len(own)) - (len(own) - 1) / 2
    return ontology.terms.iloc[drawn].assign(x=level, y=across), np.argwhere(direct)

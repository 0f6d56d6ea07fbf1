"""Scores for terms as tables: a row a protein, a row a term, or CAFA's three columns."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from protlens.compute.membership import among, grouped
from protlens.evaluation.term_runs import CALLED
from protlens.formats.obo import ASPECTS
from protlens.methods.base import KNOWN, NO_EVIDENCE
from protlens.methods.terms.model import FLOOR
from protlens.ontology.graph import only
from protlens.prediction.matching import Identity
from protlens.prediction.terms import TermCalls, TermPredictor

PREDICTED = "predicted"
LEVELS = {"high": 0.7, "medium": 0.5, "low": 0.0}  # the least score of each
HEADINGS = {short: long for long, short in ASPECTS.items()}
_MOST = 5  # predicted terms of one aspect, for a protein
# The share of proteins from which a term tells too little to show, by how far below the root it is.
_COMMON = np.array([0, 0.1, 0.25, 0.5])
_NARROW = 10  # terms below it, up to which one is specific however common


def shown(predictor: TermPredictor, calls: TermCalls) -> pd.DataFrame:
    """``row, aspect, term, name, score, evidence``: the most specific terms, the known ones first.

    Within those, the term whose lineage the other evidence best supports comes first.
    """
    ontology, frequency = predictor.ontology, predictor.frequencies
    telling = frequency <= _COMMON.take(np.diff(ontology.ancestors.indptr), mode="clip")
    telling |= ontology.ancestors.count_nonzero(0) <= _NARROW
    called = (calls.scores >= CALLED) + calls.known
    new = only(ontology.most_specific(called) > calls.known, telling)
    weights = calls.scores.multiply(called).maximum(FLOOR * calls.known)
    worth = weights.multiply(-np.log(frequency.clip(1e-6))).tocsr()
    parts = []
    for held, known in ((ontology.most_specific(calls.known), True), (new, False)):
        row, term = held.nonzero()
        score = np.ones(len(row)) if known or not len(row) else calls.scores[row, term]
        support = ontology.ancestors[term].multiply(worth[row]).sum(1) * score
        rows = pd.DataFrame({"row": row, "number": term, "score": score, "support": support})
        rows = rows.assign(order=ontology.aspect[term], known=known)
        rows = rows.sort_values("support", ascending=False, kind="stable")
        parts.append(rows if known else rows.groupby(["row", "order"]).head(_MOST))
    rows = pd.concat(parts).sort_values(["row", "order"], kind="stable", ignore_index=True)
    named = ontology.terms[["aspect", "term", "name"]].iloc[rows["number"]].reset_index(drop=True)
    rows = rows.join(named)
    evidence = np.where(rows["known"], _codes(predictor, calls, rows), PREDICTED)
    return rows[["row", "aspect", "term", "name", "score"]].assign(evidence=evidence.astype(str))


def _codes(predictor: TermPredictor, calls: TermCalls, rows: pd.DataFrame) -> list[str]:
    accessions, codes = calls.evidence.accessions, predictor.study.table("codes")
    codes = codes[among(codes["accession"], accessions)]
    listed = grouped(codes.assign(key=codes["accession"] + " " + codes["label"]), "key", "code")
    pairs = zip(rows["row"].tolist(), rows["term"].tolist(), strict=True)
    return [" ".join(listed.get(f"{accessions[row]} {term}", [KNOWN])) for row, term in pairs]


def written(terms: pd.DataFrame) -> pd.Series:
    """Each term as ``name (id, evidence code)`` or ``name (id, predicted 0.62)``."""
    score = " " + terms["score"].clip(upper=0.99).map("{:.2f}".format).astype("str")
    how = terms["evidence"] + score.where(terms["evidence"] == PREDICTED, "")
    return terms["name"].str.replace(";", ",") + " (" + terms["term"] + ", " + how + ")"


def joined(terms: pd.DataFrame, values: pd.Series, count: int, glue: str = "; ") -> list[str]:
    """For each of so many rows, the values of its terms as one text."""
    lists = grouped(pd.DataFrame({"row": terms["row"], "value": values}), "row", "value")
    return [glue.join(lists.get(row, ())) for row in range(count)]


def by_protein(predictor: TermPredictor, calls: TermCalls, terms: pd.DataFrame) -> pd.DataFrame:
    """What ``protlens predict`` prints. ``terms`` is ``shown``, perhaps with a ``reason``."""
    count, predicted = len(calls.matches), terms["evidence"] == PREDICTED
    best = terms.groupby("row")["score"].max().reindex(range(count))
    kinds = terms.assign(kind=np.where(predicted, PREDICTED, KNOWN)).drop_duplicates(
        ["row", "kind"]
    )
    kinds = kinds.sort_values("kind", kind="stable")
    table: dict[str, Any] = {
        "id": [match.record.id for match in calls.matches],
        "labels": joined(terms, terms["term"], count, ";"),
        "confidence": np.select([best >= least for least in LEVELS.values()], [*LEVELS], "none"),
        "evidence": [one or NO_EVIDENCE for one in joined(kinds, kinds["kind"], count, " + ")],
    }
    for aspect in predictor.ontology.aspects:
        own = terms[terms["aspect"] == aspect]
        heading = HEADINGS.get(aspect, aspect)
        table[heading + "_terms" * (heading in (*table, *_LATER))] = joined(
            own, written(own), count
        )
    known = terms[~predicted]
    table |= {
        "accession": calls.evidence.accessions,
        "known_labels": joined(known, known["term"], count, ";"),
        "note": [
            " ".join(match.notes + _silence(bool(labels), bool(scored), bool(match.notes)))
            for match, labels, scored in zip(
                calls.matches, table["labels"], np.diff(calls.scores.indptr), strict=True
            )
        ],
    }
    identities = pd.DataFrame([m.identity for m in calls.matches], columns=Identity._fields)
    rows = pd.DataFrame(table).join(identities)
    if "reason" in terms:
        new = terms[predicted]
        rows["reasons"] = joined(new, new["term"] + ": " + new["reason"], count)
    return rows.astype("str")


_LATER = ("accession", "known_labels", "note", "reasons", *Identity._fields)


def _silence(labelled: bool, scored: bool, explained: bool) -> list[str]:
    if labelled or (explained and not scored):
        return []
    if scored:
        return [f"No specific term scores {CALLED}."]
    return ["No evidence that this method can use, so no term."]


def by_term(calls: TermCalls, terms: pd.DataFrame) -> pd.DataFrame:
    """A row for each term that is shown, beside its protein."""
    about = [(m.record.id, m.query.accession, m.identity.gene) for m in calls.matches]
    proteins = pd.DataFrame(about, columns=["id", "accession", "gene"], dtype="str")
    return proteins.iloc[terms["row"]].reset_index(drop=True).join(terms.drop(columns="row"))


def cafa(predictor: TermPredictor, calls: TermCalls) -> pd.DataFrame:
    """``id, term, score`` of every score from 0.01. A known term has 1."""
    entries = csr_array(calls.scores.maximum(calls.known)).tocoo()
    names = pd.array([match.record.id for match in calls.matches], "str")
    return pd.DataFrame(
        {
            "id": names[entries.row],
            "term": predictor.ontology.ids[entries.col],
            "score": entries.data,
        }
    )

"""Why a term is predicted: the homologue, the domain and the partners that have it."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from protlens.evidence import Evidence
from protlens.features.embedding import membership
from protlens.features.profiles import domain_names
from protlens.methods.terms import links, model
from protlens.methods.terms.links import ALIGNMENT, PARTNERS
from protlens.prediction.matching import title
from protlens.prediction.term_tables import PREDICTED
from protlens.prediction.terms import TermPredictor

_ANNOTATED = "annotated"
_PROFILE = "its sequence's composition and signals, and proteins with like evidence"
_LIFT = 1.5  # times the term's frequency, from which a domain speaks for it


def reasons(predictor: TermPredictor, evidence: Evidence, terms: pd.DataFrame) -> pd.Series:
    """A text for each row of ``term_tables.shown``."""
    study, new = predictor.study, terms[terms["evidence"] == PREDICTED]
    found = pd.Series(_ANNOTATED, terms.index, "str")
    if new.empty:
        return found
    row, term = new["row"].to_numpy(), predictor.ontology.ids.get_indexer(new["term"])
    known = predictor.known[predictor.accessions.get_indexer(study.benchmark)]
    linked, lenders = model.links_of(study, evidence), model.lenders(evidence, study)
    parts: list[list[str]] = [[] for _ in row]
    for kind, noun in ((ALIGNMENT, "homologue"), (PARTNERS, "partner")):
        holding = _holding(linked[kind][row], known, term)
        counts, best = np.diff(holding.indptr), study.benchmark[holding.argmax(1)]
        for at in np.flatnonzero(counts).tolist():
            more = f" and {counts[at] - 1} more" * int(counts[at] > 1)
            parts[at].append(f"{noun} {title(study, best[at])}{more}")
    own = zip(evidence.domains, Evidence(study, lenders).domains, strict=True)
    for at, text in _domains(
        predictor, [one or lent for one, lent in own], known, row, term
    ).items():
        parts[at].insert(min(len(parts[at]), 1), text)
    found[new.index] = [", ".join(some) or _PROFILE for some in parts]
    return found


def _holding(linked: csr_array, known: csr_array, term: np.ndarray) -> csr_array:
    """Of each row's links, those to a protein with the row's term."""
    if linked.nnz:
        linked.data = linked.data * known[linked.indices, term.repeat(np.diff(linked.indptr))]
        linked.eliminate_zeros()
    return linked


def _domains(
    predictor: TermPredictor,
    lists: list[tuple[str, ...]],
    known: csr_array,
    row: np.ndarray,
    term: np.ndarray,
) -> dict[int, str]:
    """For each pair of a protein and a term, the domain whose proteins most often have the term."""
    study, ontology = predictor.study, predictor.ontology
    ids = pd.Index(sorted({domain for some in lists for domain in some}), dtype="str")
    held = links.taken(membership(lists, ids), row).tocoo()
    if not held.nnz:
        return {}
    holders = membership(Evidence(study, study.benchmark).domains, ids).T.tocsr()
    having = (holders @ known)[held.col, term[held.row]]
    of = (holders @ ontology.annotated(known))[held.col, ontology.aspect[term[held.row]]]
    pairs = pd.DataFrame({"at": held.row, "domain": ids[held.col], "having": having, "of": of})
    pairs["share"] = having / (of + 1)
    pairs = pairs[pairs["share"] > _LIFT * predictor.frequencies[term[held.row]]]
    names = domain_names(study)
    return {
        one.at: f"domain {names.get(one.domain, one.domain)} "
        f"({one.having:.0f} of {one.of:.0f} proteins)"
        for one in pairs.sort_values("share", kind="stable").itertuples()
    }

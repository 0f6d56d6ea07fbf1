"""Sequences that are only a piece of one of the study's proteins."""

from protlens.evidence import Evidence
from protlens.homology.neighbours import DONOR_COVERAGE
from protlens.study import Study

_IDENTITY = 0.8  # which takes in most pieces of a mammal's orthologue
_INSIDE = 0.9  # the share of the piece that must align; the rest may be a tag


def fragments(study: Study, evidence: Evidence) -> dict[int, tuple[str, float]]:
    """By row: the protein that a new sequence is a piece of, and the share of it that it covers.

    A piece long enough to borrow from its protein is called nearly as well as the whole, and is
    not listed.
    """
    if all(query.accession or not query.sequence for query in evidence.queries()):
        return {}
    best = evidence.hits.drop_duplicates("query")
    inside = (best["identity"] >= _IDENTITY) & (best["overlap"] >= _INSIDE)
    best = best[inside & (best["coverage"] < DONOR_COVERAGE)]
    wholes = Evidence(study, best["accession"]).sequences
    return {
        row: (accession, share)
        for row, accession, share, whole in zip(
            best["query"], best["accession"], best["coverage"], wholes, strict=True
        )
        if not evidence.accessions[row] and len(evidence.sequences[row]) < len(whole)
    }

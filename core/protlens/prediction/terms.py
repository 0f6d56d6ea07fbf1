"""Scores for an ontology's terms, for a stream of a user's records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched, chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array

from protlens import methods
from protlens.compute.deferred import deferred
from protlens.compute.progress import muted, step, track
from protlens.compute.remembering import remembered
from protlens.compute.sharing import sharing
from protlens.evidence import Evidence, Query
from protlens.formats.queries import Record
from protlens.methods import terms
from protlens.methods.terms import links, model
from protlens.ontology.graph import known_terms, of_rows, ontology_of
from protlens.prediction import chains
from protlens.prediction.matching import Match, Matcher, title
from protlens.prediction.untrained import BATCH, predictor_key
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.prediction import online
else:
    online = deferred("protlens.prediction.online")

_THOUSAND = 1000  # scores are stored in thousandths


@dataclass(frozen=True)
class TermCalls:
    """A batch's answers. The matrices are proteins × terms."""

    matches: list[Match]
    evidence: Evidence
    scores: csr_array  # as if each protein had no annotation in the term's aspect
    known: csr_array  # propagated


@artifact
def term_scores(study: Study, method: str = methods.DEFAULT) -> Parts:
    """The scores of all the study's proteins, in the order of its ``proteins`` table."""
    with step("Training the predictor", 0, 0.8):
        scorer = methods.for_terms(method).final(study)
    accessions, parts = study.table("proteins")["accession"], []
    with step("Predicting for every protein", 0.8, 1):
        for start in track(range(0, len(accessions), BATCH), "Predicting for every protein"):
            with muted():
                some = _scored(scorer, Evidence(study, accessions[start : start + BATCH]))
            parts.append((some * _THOUSAND).rint().astype(np.uint16))
    return links.packed("scores", sparse.vstack(parts, "csr"))


def stored_scores(study: Study, rows: NDArray[np.intp], method: str = methods.DEFAULT) -> csr_array:
    """Some rows of ``term_scores``. Row −1 is empty."""
    scores = links.taken(links.unpacked("scores", term_scores(study, method)), rows).astype(float)
    scores.data /= _THOUSAND
    return scores


def scores_of_term(study: Study, number: int) -> NDArray[np.float64]:
    """One column of the default method's ``term_scores``."""
    return links.unpacked("scores", term_scores(study))[:, [number]].toarray()[:, 0] / _THOUSAND


def _is_usable(query: Query) -> bool:
    return bool(query.accession or query.sequence or query.domains)


def _scored(scorer: terms.Scorer, evidence: Evidence) -> csr_array:
    """No evidence gives no scores, and not the terms' frequencies."""
    usable = list(map(_is_usable, evidence.queries()))
    with sharing():
        return of_rows(scorer(evidence), np.array(usable))


class TermPredictor:
    """A method's answers on one study. Whatever it needs and is not stored, it computes."""

    def __init__(self, study: Study, method: str = methods.DEFAULT) -> None:
        self.study, self.name = study, methods.as_run(study, method)
        self.ontology = ontology_of(study)
        self.accessions = pd.Index(study.table("proteins")["accession"])
        self.known = known_terms(study, self.accessions)  # all its proteins × terms, propagated

    def predict(self, records: Iterable[Record], lookup: bool = False) -> Iterator[TermCalls]:
        """The answers, in order, a batch at a time. Only with ``lookup`` does any go online."""
        batches = batched(records, BATCH, strict=False)
        for batch in chain([next(batches, ())], batches):
            matches = chains.matched_by_sequence(self._matcher, batch)
            yield self.answer(online.completed(matches, self._matcher) if lookup else matches)

    def of_proteins(self, accessions: Sequence[str]) -> TermCalls:
        """Answers for the study's own proteins."""
        queries = Evidence(self.study, accessions).queries()
        return self.answer([Match(Record(query.accession), query) for query in queries])

    def answer(self, matches: list[Match]) -> TermCalls:
        """For records that are matched already."""
        queries = [replace(match.query, taxon=_taxon(match.record)) for match in matches]
        evidence = Evidence.of_queries(self.study, queries)
        rows = self.accessions.get_indexer(evidence.accessions)
        stored = (rows >= 0) & (term_scores.stored(self.study, self.name) is not None)
        scores = csr_array((len(matches), len(self.ontology)))
        if stored.any():
            scores = stored_scores(self.study, np.where(stored, rows, -1), self.name)
        rest = [Query() if done else query for query, done in zip(queries, stored, strict=True)]
        if any(map(_is_usable, rest)):
            new = Evidence.of_queries(self.study, rest) if stored.any() else evidence
            with muted():
                scores += _scored(self._scorer, new)
            self._note_lenders(matches, new)
        return TermCalls(matches, evidence, scores, links.taken(self.known, rows))

    def _note_lenders(self, matches: list[Match], evidence: Evidence) -> None:
        if self.name.startswith(methods.DEFAULT):
            for row, lender in enumerate(model.lenders(evidence, self.study)):
                if lender and not evidence.accessions[row]:
                    name, identity = title(self.study, lender), evidence.donor_identity[row]
                    note = f"Borrows the evidence on {name}, {identity:.0%} identical."
                    matches[row].notes += [note] * (note not in matches[row].notes)

    @cached_property
    def frequencies(self) -> NDArray[np.float64]:
        """Each term's share of the proteins that are annotated in its aspect."""
        return terms.frequencies(self.study, self.known)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.study)

    @cached_property
    def _scorer(self) -> terms.Scorer:
        return methods.for_terms(self.name).final(self.study)


def _taxon(record: Record) -> str:
    return str(record.taxon or record.organism * record.organism.isdecimal())


@artifact
def terms_trained(study: Study, method: str) -> Parts:
    """Compute all that predicting needs. The artifact has no parts, and marks them done."""
    first = Evidence(study, study.benchmark[:1]).queries()
    methods.for_terms(method).final(study)(Evidence.of_queries(study, first))
    return {}


@remembered(4, predictor_key)
def term_predictor_of(study: Study, method: str = methods.DEFAULT) -> TermPredictor:
    """A predictor that is kept for the next caller. It holds nothing of anyone's query."""
    return TermPredictor(study, method)

"""Methods for a study whose labels are an ontology's terms. docs/function.md describes them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from protlens.compute.progress import step
from protlens.errors import InputError
from protlens.evidence import Evidence
from protlens.methods.terms import model
from protlens.methods.terms.links import ALIGNMENT
from protlens.ontology.graph import known_terms, ontology_of
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

Scorer = Callable[[Evidence], csr_array]  # proteins × terms, from ``model.FLOOR`` up


class TermMethod(ABC):
    """A way from a study's evidence to a score for each term."""

    @abstractmethod
    def fitter(self, study: Study) -> Callable[[csr_array], Scorer]:
        """What trains it on some of the benchmark proteins' terms, as often as there are folds."""

    def final(self, study: Study) -> Scorer:
        """Trained on all that is known."""
        return self.fitter(study)(known_terms(study, study.benchmark))


class Frequencies(TermMethod):
    """Gives every protein each term's share of the proteins that are annotated in its aspect."""

    def fitter(self, study: Study) -> Callable[[csr_array], Scorer]:
        def fitted(known: csr_array) -> Scorer:
            row = _tidy(csr_array(frequencies(study, known)[None]))
            return lambda evidence: row[np.zeros(len(evidence), int)]

        return fitted


class Homologues(TermMethod):
    """The vote of a protein's homologues, each weighing as its alignment's score × identity."""

    def fitter(self, study: Study) -> Callable[[csr_array], Scorer]:
        ontology = ontology_of(study)

        def scores(known: csr_array, evidence: Evidence) -> csr_array:
            weights = model.links_of(study, evidence)[ALIGNMENT].power(2)
            votes, totals = (weights @ known).tocoo(), weights @ ontology.annotated(known)
            votes.data /= totals[votes.row, ontology.aspect[votes.col]]
            return _tidy(votes.tocsr())

        return lambda known: lambda evidence: scores(known, evidence)


@dataclass(frozen=True)
class TermFusion(TermMethod):
    """Every kind of evidence that the study has."""

    esm: str = ""  # the language model's name, if one is used

    def fitter(self, study: Study) -> Callable[[csr_array], Scorer]:
        everyone = cache(lambda: _benchmark(study, self.esm))

        def fitted(known: csr_array) -> Scorer:
            aspects = _aspects(study, known)
            return self._scorer(study, aspects, model.fit(study, aspects, everyone(), self.esm))

        return fitted

    def final(self, study: Study) -> Scorer:
        parts = term_model(study, self.esm)
        return self._scorer(study, _aspects(study, known_terms(study, study.benchmark)), parts)

    def _scorer(self, study: Study, aspects: list[model.Aspect], parts: Parts) -> Scorer:
        return lambda evidence: _tidy(
            model.scores(study, aspects, parts, model.subjects(study, evidence, self.esm))
        )


@artifact
def term_model(study: Study, esm: str) -> Parts:
    """``model.fit`` on all of the study's annotations."""
    aspects = _aspects(study, known_terms(study, study.benchmark))
    with step("Reading the evidence", 0, 0.7):
        everyone = _benchmark(study, esm)
    with step("Fitting", 0.7, 1):
        return model.fit(study, aspects, everyone, esm)


def frequencies(study: Study, known: csr_array) -> np.ndarray:
    """Each term's share of the proteins that are annotated in its aspect."""
    ontology = ontology_of(study)
    return known.count_nonzero(0) / ontology.annotated(known).sum(0).clip(1)[ontology.aspect]


def _benchmark(study: Study, esm: str) -> model.Subjects:
    return model.subjects(study, Evidence(study, study.benchmark), esm)


def _aspects(study: Study, known: csr_array) -> list[model.Aspect]:
    if not (found := model.aspects(study, known)):
        raise InputError(
            f"No aspect of '{study.name}' has the {model.FEWEST} annotated proteins that fusion "
            "needs to train on. Import more, or use --method prior."
        )
    return found


def _tidy(scores: sparse.sparray) -> csr_array:
    """To three decimals, as they are written, so that a file gives the same figures."""
    scores = csr_array(scores, dtype=float)
    scores.data = scores.data.round(3).clip(0, 1) * (scores.data >= model.FLOOR)
    scores.eliminate_zeros()
    return scores.sorted_indices()

"""Where a new sequence's own make-up overrules the model's call, or its confidence."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from protlens.evaluation import mixes
from protlens.evidence import Evidence, Query
from protlens.methods.base import BY_TOPOLOGY, Calls
from protlens.prediction.answer import NO_CALL, UNMEASURED, Prediction
from protlens.prediction.fragments import fragments
from protlens.prediction.implied import Implied
from protlens.prediction.matching import title
from protlens.prediction.variants import variants
from protlens.study import Study

_PROTEOME = 4000  # sequences, from which a study is taken to hold most of its species
_NEAR = 0.6  # identity, as between most orthologues of vertebrates


class SequenceRules:
    """Each rule changes a batch's answers in place. ``of_proteins`` answers for wild types."""

    def __init__(
        self, study: Study, of_proteins: Callable[[Sequence[str]], list[Prediction]]
    ) -> None:
        self._study, self._of_proteins = study, of_proteins
        self._implied = Implied(study.label_names)

    def flag_unfamiliar(self, answers: list[Prediction], evidence: Evidence) -> None:
        """A sequence with no close relative in a whole proteome is of a far species, or of none."""
        alone = [n for n, one in enumerate(answers) if one.query == Query("", one.query.sequence)]
        if not alone or len(self._study.table("sequences")) < _PROTEOME:
            return
        near = evidence.hits.query(f"identity >= {_NEAR} & overlap >= 0.5")
        for row in set(alone) - set(near["query"]):
            if (answer := answers[row]).probability is not None:
                answer.confidence, answer.reliability = UNMEASURED, None
                answer.notes.append(
                    "Unlike this study's proteins, so their confidence does not carry over."
                )

    def flag_fragments(self, answers: list[Prediction], evidence: Evidence) -> None:
        """Confidence does not hold for a part of a protein."""
        for row, (whole, share) in fragments(self._study, evidence).items():
            if (answer := answers[row]).probability is not None:
                answer.confidence, answer.reliability = UNMEASURED, None
            answer.notes.insert(
                0,
                f"Looks like a fragment or short isoform: {share:.0%} of "
                f"{title(self._study, whole)}. Confidence is measured on whole proteins, so give "
                "the whole sequence or its id.",
            )

    def follow_topology(self, answers: list[Prediction], evidence: Evidence) -> None:
        """A harmless variant gets its wild type's answer, and a changed topology its own type."""
        implied, chances = self._implied, evidence.arrangements
        found = list(variants(self._study, evidence))
        accessions = list({variant.accession for variant in found})
        wild_types = dict(zip(accessions, self._of_proteins(accessions), strict=True))
        for row, accession, whole, resized, before in found:
            answer, wild, name = answers[row], wild_types[accession], title(self._study, accession)
            answer.wild_type = accession
            borrowed = np.isin(self._study.label_names, answer.labels)
            if implied.changed(chances[row], before) or (
                resized and not whole and implied.contradicts(chances[row], borrowed)
            ):
                why = f"Made from {name}, whose label is not borrowed: the topology differs."
                self._fill_implied(answer, implied.call(chances[row]), why)
            elif call := implied.relocation(chances[row], before):
                why = f"Made from {name}, whose location is not borrowed: the topology differs."
                self._fill_implied(answer, call, why)
                answer.confidence = UNMEASURED
            elif whole and wild.probability is not None and not answer.query.domains:
                if implied.moved(chances[row], before):  # and so may be in another compartment
                    continue
                why = f"A variant of {name} with the same topology, so it has the same answer."
                notes = [*_unborrowed(answer), why]
                own = {"id": answer.id, "query": answer.query, "identity": answer.identity}
                vars(answer).update(vars(wild), **own, notes=notes, inherited=wild.known)
                answer.wild_type = accession
        made = {variant.row for variant in found}
        for row, answer in enumerate(answers):
            if (
                row not in made
                and not answer.query.accession
                and implied.is_bacterial(chances[row])
            ):
                why = "A β-barrel or a lipoprotein, so the label follows from the topology."
                self._fill_implied(answer, implied.call(chances[row]), why)

    def _fill_implied(self, answer: Prediction, call: tuple[NDArray, NDArray], why: str) -> None:
        probability, called = call
        answer.notes = [*_unborrowed(answer), why]
        answer.reliability, answer.donor, answer.shares = None, "", ({}, 0)
        answer.probability, answer.evidence = probability, BY_TOPOLOGY
        answer.labels = list(compress(self._study.label_names, called))
        [answer.confidence] = mixes.confidence(Calls(probability[None], called[None])).tolist()
        if not answer.labels:
            answer.confidence = NO_CALL
            answer.notes.append("None of this study's labels fits that topology.")


def _unborrowed(answer: Prediction) -> list[str]:
    return [note for note in answer.notes if note != answer.borrowing]

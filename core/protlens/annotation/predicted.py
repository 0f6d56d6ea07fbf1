"""What the three human predictors say of chains, and stored for each species' bundled proteins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array

from protlens.compute.progress import muted, step, track
from protlens.evaluation.term_runs import CALLED
from protlens.evidence import Evidence
from protlens.formats.queries import Record
from protlens.identifiers.species import HUMAN
from protlens.methods import DEFAULT
from protlens.methods.base import VARIANT
from protlens.methods.terms import links
from protlens.prediction import chains
from protlens.prediction.matching import Match, Matcher
from protlens.prediction.predictor import predictor_of, prepare
from protlens.prediction.term_tables import PREDICTED
from protlens.prediction.terms import term_predictor_of, term_scores
from protlens.prediction.untrained import BATCH, untrained_calls
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

_COLUMNS = ["labels", "confidence", "evidence", "wild_type", "donor", "note"]


@dataclass(frozen=True)
class Predicted:
    """One predictor's answers, a row a chain. Those of terms have only notes and scores."""

    rows: pd.DataFrame  # ``_COLUMNS``; the labels are a harmless variant's wild type's, if known
    scores: csr_array  # of each label or, from ``CALLED`` up, of each term

    def take(self, rows: NDArray[np.intp]) -> Predicted:
        """These rows. Row −1 is empty."""
        return Predicted(self.rows.reindex(rows, fill_value=""), links.taken(self.scores, rows))

    @classmethod
    def empty(cls, study: Study, count: int) -> Predicted:
        """No answer for so many chains."""
        width = len(study.table("ontology") if study.has_ontology else study.label_names)
        return cls(pd.DataFrame("", range(count), _COLUMNS, "str"), csr_array((count, width)))

    @classmethod
    def joined(cls, parts: Sequence[Predicted]) -> Predicted:
        """One after another."""
        rows = pd.concat([part.rows for part in parts], ignore_index=True)
        return cls(rows, sparse.vstack([part.scores for part in parts], "csr"))


def of_matches(study: Study, matches: list[Match]) -> Predicted:
    """For records that were matched to any study of the human proteome."""
    matches = [replace(match, notes=[]) for match in matches]
    if study.has_ontology:
        scores = term_predictor_of(study).answer(matches).scores
        return Predicted(
            Predicted.empty(study, len(matches)).rows, csr_array(scores.multiply(scores >= CALLED))
        )
    answers, none = predictor_of(study).answer(matches), np.zeros(len(study.label_names))
    cells = [
        (
            "; ".join(one.inherited or one.labels),
            "high" if one.inherited else one.confidence * bool(one.labels),
            VARIANT if one.inherited else PREDICTED,
            one.wild_type,
            one.wild_type or one.donor,
            " ".join(note for note in one.notes if note != one.borrowing),
        )
        for one in answers
    ]
    chances = [none if one.probability is None else one.probability.round(3) for one in answers]
    return Predicted(
        pd.DataFrame(cells, columns=_COLUMNS, dtype="str"),
        csr_array(np.reshape(chances, (-1, len(none))), dtype=np.float32),
    )


@artifact
def species_answers(study: Study, species: str) -> Parts:
    """``Predicted`` for a species' bundled proteins, in their order. Mouse goes by sequence."""
    own, proteins = species == HUMAN.name, chains.proteome(chains.ORGANISMS[species])
    accessions, parts = proteins.table("proteins")["accession"], []
    with step("Training the predictor", 0, 0.9 if own else 0.1):
        if own and study.has_ontology:
            term_scores(study)
        prepare(study)
        if own and not study.has_ontology and len(accessions) > len(study.benchmark):
            untrained_calls(study, DEFAULT)
    with step("Predicting", 0.9 if own else 0.1, 1):
        for start in track(range(0, len(accessions), BATCH), f"Predicting for {species} proteins"):
            queries = Evidence(
                study if own else proteins, accessions[start : start + BATCH]
            ).queries()
            if own:
                matches = [Match(Record(query.accession), query) for query in queries]
            else:
                matches = Matcher(study).match([Record(q.accession, q.sequence) for q in queries])
            with muted():
                parts.append(of_matches(study, matches))
    whole = Predicted.joined(parts)
    return {"rows": whole.rows.set_axis(accessions), **links.packed("scores", whole.scores)}


def stored(parts: Parts, accessions: Sequence[str]) -> Predicted:
    """These proteins' rows of ``species_answers``."""
    whole = Predicted(parts["rows"].reset_index(drop=True), links.unpacked("scores", parts))
    return whole.take(parts["rows"].index.get_indexer(accessions))

"""Every answer for each of a batch of records: what is known and, where it is not, predicted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from protlens.annotation import columns, predicted
from protlens.annotation.predicted import Predicted, species_answers
from protlens.compute.progress import muted, track
from protlens.compute.sharing import once, sharing
from protlens.formats.queries import Record
from protlens.identifiers.species import HUMAN, MOUSE, Species
from protlens.prediction import chains
from protlens.prediction.chains import Chain
from protlens.prediction.matching import MIN_RESIDUES, Matcher
from protlens.prediction.predictor import prepare
from protlens.settings import DEFAULT_STUDY, GO_STUDY, LOCATION_STUDY
from protlens.store.artifacts import may_compute
from protlens.study import Study
from protlens.topology import shipped
from protlens.topology.segments import ESM, Topology

if TYPE_CHECKING:
    from protlens.topology.predictor import TopologyPredictor

STUDIES = {"membrane_type": DEFAULT_STUDY, "location": LOCATION_STUDY, "function": GO_STUDY}


@dataclass(frozen=True)
class Answers:
    """A batch's ``table``, a row a record, with what the other formats are made from."""

    records: Sequence[Record]
    chains: list[Chain]
    topologies: list[Topology | None]
    terms: pd.DataFrame  # as ``term_tables.shown`` gives them
    table: pd.DataFrame
    wild_types: list[str]  # the human protein that each new sequence was made from, if any

    @classmethod
    def joined(cls, parts: Sequence[Answers]) -> Answers:
        """Several batches as one."""
        starts = np.cumsum([0, *(len(part.chains) for part in parts)])
        terms = (
            part.terms.assign(row=part.terms["row"] + at)
            for part, at in zip(parts, starts, strict=False)
        )
        return cls(
            [record for part in parts for record in part.records],
            [chain for part in parts for chain in part.chains],
            [topology for part in parts for topology in part.topologies],
            pd.concat(terms, ignore_index=True),
            pd.concat([part.table for part in parts], ignore_index=True),
            [accession for part in parts for accession in part.wild_types],
        )


@dataclass
class Annotator:
    """``studies`` has those of ``STUDIES`` whose predictors may be asked. Others are pending."""

    species: Species
    studies: Mapping[str, Study]
    predictor: Callable[[], TopologyPredictor]  # asked for only if a sequence is new
    method: str = ESM  # of the bundled proteins' topologies

    def answer(self, records: Sequence[Record], found: list[Chain] | None = None) -> Answers:
        """``found`` is each record's chain, where the user has settled some."""
        found = chains.of_records(records, self.species) if found is None else found
        with sharing():
            calls = {
                name: self._predicted(self.studies[name], records, found)
                for name in track(list(self.studies), "Predicting")
            }
            topologies = self._topologies(found)
        usable = np.array([len(chain.sequence) >= MIN_RESIDUES for chain in found], bool)
        labels = {
            name: columns.labels_of(name, found, calls.get(name), usable)
            for name in columns.KNOWN_LABELS
        }
        terms = columns.terms_of(found, calls.get("function"))
        places = self.studies["location"].label_names if "location" in calls else []
        parts = [
            columns.identities(found),
            columns.exposures(found, topologies, labels, calls.get("location"), places),
            labels["membrane_type"],
            columns.of_topologies(topologies),
            labels["location"],
            columns.of_terms(terms, len(found)),
            columns.domains(records, found, calls.get("membrane_type")),
            pd.DataFrame({"note": columns.notes(found, topologies, calls)}, dtype="str"),
        ]
        typed = calls.get("membrane_type")
        wild_types = typed.rows["wild_type"].tolist() if typed else [""] * len(found)
        return Answers(records, found, topologies, terms, pd.concat(parts, axis=1), wild_types)

    def _predicted(self, study: Study, records: Sequence[Record], found: list[Chain]) -> Predicted:
        """Stored answers where the protein is a bundled one, and otherwise by its sequence."""
        parts: list[Predicted] = []
        places = np.full(len(found), -1)

        def add(rows: list[int], part: Predicted) -> None:
            places[rows] = np.arange(len(rows)) + sum(len(one.rows) for one in parts)
            parts.append(part)

        for species in (HUMAN, MOUSE):
            rows = [row for row, chain in enumerate(found) if chain.species is species]
            ask = species_answers if species is HUMAN and may_compute() else species_answers.stored
            if rows and (stored := ask(study, species.name)):
                add(rows, predicted.stored(stored, [found[row].accession for row in rows]))
        rows = [
            r for r in np.flatnonzero(places < 0).tolist() if len(found[r].sequence) >= MIN_RESIDUES
        ]
        if rows:
            prepare(study)
            new = [Record(found[row].id, found[row].sequence, records[row].domains) for row in rows]
            with muted():
                # The studies have the same proteins, so one study's matches serve them all.
                matches = once(tuple(new), lambda: Matcher(study).match(new))
                add(rows, predicted.of_matches(study, matches))
        if not parts:
            return Predicted.empty(study, len(found))
        whole = Predicted.joined(parts).take(places)
        return Predicted(whole.rows.reset_index(drop=True), whole.scores)

    def _topologies(self, found: list[Chain]) -> list[Topology | None]:
        sequences = [chain.sequence for chain in found]
        known = shipped.topologies(sequences, self.method)
        if new := [one for one, there in zip(sequences, known, strict=True) if one and not there]:
            with muted():
                computed = dict(zip(new, self.predictor().look_up(new), strict=True))
            known = [
                there or computed.get(one) for one, there in zip(sequences, known, strict=True)
            ]
        return known

"""Every answer for each of a batch of records: what is known and, where it is not, predicted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from protlens.annotation import exposure, predicted
from protlens.annotation.predicted import Predicted, species_answers
from protlens.compute.membership import among, grouped
from protlens.compute.progress import muted, track
from protlens.compute.sharing import once, sharing
from protlens.evaluation.mixes import LEVELS
from protlens.evidence import Evidence
from protlens.features.profiles import domain_names
from protlens.formats.queries import Record
from protlens.identifiers.species import HUMAN, MOUSE, Species
from protlens.methods.base import KNOWN, VARIANT
from protlens.methods.terms import links
from protlens.prediction import chains, term_tables
from protlens.prediction.answer import UNMEASURED
from protlens.prediction.chains import Chain
from protlens.prediction.matching import MIN_RESIDUES, Matcher, title
from protlens.prediction.predictor import prepare
from protlens.prediction.term_tables import HEADINGS, PREDICTED
from protlens.prediction.terms import TermCalls, term_predictor_of
from protlens.settings import DEFAULT_STUDY, GO_STUDY, LOCATION_STUDY
from protlens.store.artifacts import may_compute
from protlens.studies import reference
from protlens.study import Study
from protlens.topology import shipped
from protlens.topology.segments import ESM, Topology

if TYPE_CHECKING:
    from protlens.topology.predictor import TopologyPredictor

STUDIES = {"membrane_type": DEFAULT_STUDY, "location": LOCATION_STUDY, "function": GO_STUDY}
PENDING = "pending"  # the evidence of an answer whose predictor is not trained yet
_KNOWN = {"membrane_type": reference.membrane_types, "location": reference.locations}
_MOST_KNOWN = 5  # terms of one aspect in a cell
_MOST_DOMAINS = 12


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
        labels = {name: _labels(name, found, calls.get(name), usable) for name in _KNOWN}
        terms = _terms(found, calls.get("function"))
        parts = [
            _identities(found),
            self._exposures(found, topologies, labels, calls.get("location")),
            labels["membrane_type"],
            _topology_columns(topologies),
            labels["location"],
            _term_columns(terms, len(found)),
            _domains(records, found, calls.get("membrane_type")),
            pd.DataFrame({"note": _notes(found, topologies, calls)}, dtype="str"),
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

    def _exposures(
        self,
        found: list[Chain],
        topologies: list[Topology | None],
        labels: dict[str, pd.DataFrame],
        located: Predicted | None,
    ) -> pd.DataFrame:
        names = self.studies["location"].label_names if located else []
        chances = located.scores.toarray() if located else np.zeros((len(found), 0))
        types, places = (labels[name].to_numpy().tolist() for name in _KNOWN)
        rows: list[tuple[str, str, str, int | None]] = []
        for chain, topology, kind, place, row in zip(
            found, topologies, types, places, chances, strict=True
        ):
            where, evidence, level = place
            if not topology or not where:
                rows.append(("", evidence * (evidence == PENDING), "", None))
                continue
            chance = dict.fromkeys(where.split("; "), 1.0)
            if evidence == PREDICTED:  # what is called counts as likely, so that the two agree
                pairs = zip(names, row.tolist(), strict=True)
                chance = {name: max(p, 0.5 * (name in chance)) for name, p in pairs}
            call = exposure.of(
                chain.sequence,
                topology,
                kind[0] * (kind[1] in (KNOWN, VARIANT)),
                chance,
            )
            sure = next(name for name, least in LEVELS.items() if call.chance >= least)
            rows.append(
                (call.exposure, evidence, level if level == UNMEASURED else sure, call.outside)
            )
        columns = {"exposure": "str", "exposure_evidence": "str", "exposure_confidence": "str"}
        columns["residues_outside"] = "Int64"
        return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def _identities(found: list[Chain]) -> pd.DataFrame:
    rows = [
        (c.accession, *c.identity[:2], c.species.name if c.species else "", c.identity.matched_by)
        for c in found
    ]
    return pd.DataFrame(
        rows, columns=["accession", "gene", "name", "organism", "matched_by"], dtype="str"
    )


def _known(rows_of: Callable[[Species], pd.DataFrame], found: list[Chain]) -> list[list[str]]:
    """Each chain's values in a species' table of ``accession`` and one more column."""
    lists: dict[str, list[str]] = {}
    for species in {chain.species for chain in found if chain.species}:
        rows = rows_of(species)
        rows = rows[among(rows["accession"], [chain.accession for chain in found])]
        lists |= grouped(rows, "accession", rows.columns[1])
    return [lists.get(chain.accession, []) for chain in found]


def _labels(
    name: str, found: list[Chain], calls: Predicted | None, usable: np.ndarray
) -> pd.DataFrame:
    """The labels, whether they are known or predicted, and how sure."""
    columns = ["labels", "confidence", "evidence"]
    called = calls.rows[columns].to_numpy().tolist() if calls else [["", "", ""]] * len(found)
    rows = []
    known = _known(lambda species: _KNOWN[name](species.name), found)
    for own, (labels, level, evidence), asked in zip(known, called, usable, strict=True):
        if own:
            rows.append(("; ".join(own), KNOWN, "high"))
        elif labels:
            rows.append((labels, evidence, level))
        else:
            rows.append(("", PENDING if asked and not calls else "", ""))
    return pd.DataFrame(rows, columns=[name, f"{name}_evidence", f"{name}_confidence"], dtype="str")


def _topology_columns(topologies: list[Topology | None]) -> pd.DataFrame:
    types = {"topology": "str", "signal_end": "Int64", "segments": "str", "n_terminus": "str"}
    types |= {"gpi_site": "Int64", "topology_evidence": "str", "topology_confidence": "float64"}
    rows = [
        (
            *(one.type, one.signal_end, one.spans, one.n_terminus, one.gpi_site),
            *(f"{PREDICTED} ({one.method})", round(one.confidence, 3)),
        )
        if one
        else ("", None, "", "", None, "", None)
        for one in topologies
    ]
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def term_calls(found: list[Chain], species: Species, scores: csr_array | None) -> TermCalls:
    """The known terms of the chains that are this species' proteins, beside these scores."""
    bundled = term_predictor_of(chains.proteome(species))
    accessions = [chain.accession * (chain.species is species) for chain in found]
    known = links.taken(bundled.known, bundled.accessions.get_indexer(accessions))
    scores = csr_array(known.shape) if scores is None else scores
    return TermCalls([], Evidence(bundled.study, accessions), scores, known)


def _terms(found: list[Chain], calls: Predicted | None) -> pd.DataFrame:
    parts, whose = [], np.array([chain.species is MOUSE for chain in found], bool)
    for species, own in ((HUMAN, ~whose), (MOUSE, whose)):
        if own.any() or (species is HUMAN and not found):
            rows = np.flatnonzero(own)
            some = term_calls(
                [found[r] for r in rows], species, calls.scores[rows] if calls else None
            )
            shown = term_tables.shown(term_predictor_of(chains.proteome(species)), some)
            parts.append(shown.assign(row=rows[shown["row"]]))
    return pd.concat(parts).sort_values("row", kind="stable", ignore_index=True)


def _term_columns(terms: pd.DataFrame, count: int) -> pd.DataFrame:
    groups = terms.groupby(["row", "aspect", terms["evidence"] == PREDICTED])
    place, size = groups.cumcount(), groups["term"].transform("size")
    kept, left = terms[place < _MOST_KNOWN], (size - _MOST_KNOWN)[place < _MOST_KNOWN]
    more = ("; and " + left.astype("str") + " more known").where(
        (left > 0) & (place[kept.index] == _MOST_KNOWN - 1), ""
    )
    texts = term_tables.written(kept) + more
    columns = {
        heading: term_tables.joined(kept[own], texts[own], count)
        for aspect, heading in HEADINGS.items()
        for own in [kept["aspect"] == aspect]
    }
    return pd.DataFrame(columns, dtype="str")


def _domains(
    records: Sequence[Record], found: list[Chain], calls: Predicted | None
) -> pd.DataFrame:
    """A new sequence has those that its record lists, or else those of a close homologue."""
    human, names = chains.proteome(HUMAN), _domain_names()
    donors = calls.rows["donor"].tolist() if calls else [""] * len(found)
    known = _known(lambda species: chains.proteome(species).table("domains"), found)
    rows = []
    for record, own, donor, lent in zip(
        records, known, donors, Evidence(human, donors).domains, strict=True
    ):
        choices = (
            (own, KNOWN),
            (record.domains, "given"),
            (lent, f"{PREDICTED} from {title(human, donor)}"),
        )
        ids, evidence = next((choice for choice in choices if choice[0]), ((), ""))
        named = [f"{names[one]} ({one})" if one in names else one for one in ids[:_MOST_DOMAINS]]
        more = [f"and {len(ids) - _MOST_DOMAINS} more"] * (len(ids) > _MOST_DOMAINS)
        rows.append(("; ".join(named + more), evidence))
    return pd.DataFrame(rows, columns=["domains", "domains_evidence"], dtype="str")


@cache
def _domain_names() -> dict[str, str]:
    names = domain_names(chains.proteome(HUMAN)).dropna().str.replace(";", ",")
    return dict(zip(names.index.tolist(), names.tolist(), strict=True))


def _notes(
    found: list[Chain], topologies: list[Topology | None], calls: dict[str, Predicted]
) -> list[str]:
    said = (
        calls["membrane_type"].rows["note"].tolist()
        if "membrane_type" in calls
        else [""] * len(found)
    )
    return [
        " ".join(
            filter(
                None,
                [
                    *chain.notes,
                    *(topology.notes if topology else ()),
                    _THROUGH_SEQUENCE if chain.species is MOUSE else note * (not chain.accession),
                ],
            )
        )
        for chain, topology, note in zip(found, topologies, said, strict=True)
    ]


_THROUGH_SEQUENCE = "Predictions are from its sequence, by models of human proteins."

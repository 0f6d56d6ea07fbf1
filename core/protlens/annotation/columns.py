"""The report's columns: what is known of each chain and, where nothing is, what is predicted."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from protlens.annotation import exposure
from protlens.annotation.predicted import Predicted
from protlens.compute.membership import among, grouped
from protlens.compute.remembering import remembered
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
from protlens.prediction.matching import title
from protlens.prediction.term_tables import HEADINGS, PREDICTED
from protlens.prediction.terms import TermCalls, term_predictor_of
from protlens.studies import reference
from protlens.topology.segments import Topology

PENDING = "pending"  # the evidence of an answer whose predictor is not trained yet
KNOWN_LABELS = {"membrane_type": reference.membrane_types, "location": reference.locations}
_MOST_KNOWN = 5  # terms of one aspect in a cell
_MOST_DOMAINS = 12
_THROUGH_SEQUENCE = "Predictions are from its sequence, by models of human proteins."


def exposures(
    found: list[Chain],
    topologies: list[Topology | None],
    labels: dict[str, pd.DataFrame],
    located: Predicted | None,
    names: list[str],
) -> pd.DataFrame:
    """``names`` are the labels whose chances ``located`` has."""
    chances = located.scores.toarray() if located else np.zeros((len(found), 0))
    types, places = (labels[name].to_numpy().tolist() for name in KNOWN_LABELS)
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
        rows.append((call.exposure, evidence, level if level == UNMEASURED else sure, call.outside))
    columns = {"exposure": "str", "exposure_evidence": "str", "exposure_confidence": "str"}
    columns["residues_outside"] = "Int64"
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def identities(found: list[Chain]) -> pd.DataFrame:
    """The protein that each row was taken for."""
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


def labels_of(
    name: str, found: list[Chain], calls: Predicted | None, usable: np.ndarray
) -> pd.DataFrame:
    """The labels, whether they are known or predicted, and how sure."""
    columns = ["labels", "confidence", "evidence"]
    called = calls.rows[columns].to_numpy().tolist() if calls else [["", "", ""]] * len(found)
    rows = []
    known = _known(lambda species: KNOWN_LABELS[name](species.name), found)
    for own, (labels, level, evidence), asked in zip(known, called, usable, strict=True):
        if own:
            rows.append(("; ".join(own), KNOWN, "high"))
        elif labels:
            rows.append((labels, evidence, level))
        else:
            rows.append(("", PENDING if asked and not calls else "", ""))
    return pd.DataFrame(rows, columns=[name, f"{name}_evidence", f"{name}_confidence"], dtype="str")


def of_topologies(topologies: list[Topology | None]) -> pd.DataFrame:
    """Each topology's type, segments and confidence."""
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


def _term_calls(found: list[Chain], species: Species, scores: csr_array | None) -> TermCalls:
    """The known terms of the chains that are this species' proteins, beside these scores."""
    bundled = term_predictor_of(chains.proteome(species))
    accessions = [chain.accession * (chain.species is species) for chain in found]
    known = links.taken(bundled.known, bundled.accessions.get_indexer(accessions))
    scores = csr_array(known.shape) if scores is None else scores
    return TermCalls([], Evidence(bundled.study, accessions), scores, known)


def terms_of(found: list[Chain], calls: Predicted | None) -> pd.DataFrame:
    """The known and the predicted terms, as ``term_tables.shown`` gives them."""
    parts, whose = [], np.array([chain.species is MOUSE for chain in found], bool)
    for species, own in ((HUMAN, ~whose), (MOUSE, whose)):
        if own.any() or (species is HUMAN and not found):
            rows = np.flatnonzero(own)
            some = _term_calls(
                [found[r] for r in rows], species, calls.scores[rows] if calls else None
            )
            shown = term_tables.shown(term_predictor_of(chains.proteome(species)), some)
            parts.append(shown.assign(row=rows[shown["row"]]))
    return pd.concat(parts).sort_values("row", kind="stable", ignore_index=True)


def of_terms(terms: pd.DataFrame, count: int) -> pd.DataFrame:
    """A column an aspect, for so many rows."""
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


def domains(records: Sequence[Record], found: list[Chain], calls: Predicted | None) -> pd.DataFrame:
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


@remembered(1)
def _domain_names() -> dict[str, str]:
    names = domain_names(chains.proteome(HUMAN)).dropna().str.replace(";", ",")
    return dict(zip(names.index.tolist(), names.tolist(), strict=True))


def notes(
    found: list[Chain], topologies: list[Topology | None], calls: dict[str, Predicted]
) -> list[str]:
    """Why a row has no answer, or what to know of it."""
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

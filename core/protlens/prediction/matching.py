"""Which of a study's proteins a user's record is, if any, and what evidence it brings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from protlens.evidence import Evidence, Query
from protlens.features.profiles import Profiles, domain_profiles
from protlens.formats import ids
from protlens.formats.queries import Record
from protlens.identifiers import Resolver
from protlens.membership import grouped
from protlens.store import sequences as stored_sequences
from protlens.study import Study

MIN_RESIDUES = 20
_MIN_VARIETY = 6  # distinct amino acids: even silks and collagens have more
_LISTED = 8  # items named in a note


@dataclass
class Match:
    record: Record
    query: Query = field(default_factory=Query)  # empty if nothing can be said of the record
    candidates: list[str] = field(default_factory=list)  # for an ambiguous id
    notes: list[str] = field(default_factory=list)
    unknown: bool = False  # an id that the study does not have


def listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more


def with_domains(records: Iterable[Record], annotated: Iterable[Record]) -> Iterator[Record]:
    """The records, each with the domains that ``annotated`` lists under the same id."""
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for record in annotated:
        found[ids.bare(record.id)].update(dict.fromkeys(record.domains))
    for record in records:
        yield replace(record, domains=(*record.domains, *found.get(ids.bare(record.id), ())))


def _fault(sequence: str) -> str:
    """Why descriptors learnt from whole proteins would mean nothing for this chain."""
    if len(sequence) < MIN_RESIDUES:
        return f"Too short to judge: a sequence needs {MIN_RESIDUES} residues."
    odd = sum(map(sequence.count, "BJOUXZ")) - sequence.count("X") / 2
    # One letter in thirteen of English is an O, and hardly a protein has two.
    if odd > 0.15 * len(sequence) or sequence.count("O") > max(1, 0.02 * len(sequence)):
        return "Not a protein sequence: too many of its letters are not standard amino acids."
    if len(set(sequence)) < _MIN_VARIETY:
        return "Not a natural protein: it is made of only a few amino acids."
    return ""


class Matcher:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._resolver = Resolver(study)

    def match(self, records: Sequence[Record]) -> list[Match]:
        matches = [Match(record) for record in records]
        accessions = [self._identify(match) for match in matches]
        known = Evidence(self._study, accessions).queries()
        for match, own in zip(matches, known, strict=True):
            record = match.record
            if record.problem:
                continue
            fault = _fault(record.sequence) if record.sequence and not own.accession else ""
            match.notes += filter(None, [fault])
            domains = tuple(dict.fromkeys([*own.domains, *self._familiar(match)]))
            sequence = "" if fault else record.sequence or own.sequence
            match.query = Query(own.accession, sequence, domains, own.node)
        self._mark_species(matches)
        return matches

    def _identify(self, match: Match) -> str:
        """The record's accession in the study, or nothing."""
        record = match.record
        if record.problem:
            match.notes.append(f"{record.problem[0].upper()}{record.problem[1:]}.")
            return ""
        if record.sequence and self._study.has("sequences"):
            same = self._by_sequence.get(record.sequence, [])
            if len(same) > 1:
                named = self._resolver.resolve(record.id)
                same = sorted(same, key=lambda a: (a not in named, a not in self._study.benchmark))
                match.notes.append(f"The sequence is that of {listed(same)}.")
            return same[0] if same else ""
        if record.sequence or record.domains:
            # A name such as 'P1' beside its own evidence is the user's, not an alias.
            accession = ids.bare(record.id).upper()
            return accession if accession in self._resolver.resolve(record.id) else ""
        found = self._resolver.resolve(record.id)
        if len(found) == 1:
            if (
                ids.canonical(ids.bare(record.id)).upper()
                == found[0]
                != ids.bare(record.id).upper()
            ):
                match.notes.append(f"Answered for the canonical protein, {found[0]}.")
            return found[0]
        match.candidates, match.unknown = found, not found
        where = self._study.info.organism or "this study"
        match.notes.append(
            f"Ambiguous: it names {listed(found)}. Give one accession."
            if found
            else f"No such id among the proteins of {where} here. Give its sequence instead."
        )
        return ""

    @cached_property
    def _by_sequence(self) -> dict[str, list[str]]:
        return grouped(self._study.table("sequences"), "sequence", "accession")

    @cached_property
    def _domains(self) -> pd.Index:
        return Profiles.of(domain_profiles(self._study)).ids

    def _familiar(self, match: Match) -> list[str]:
        """The record's domains that the study has. A fuller source's others would mislead."""
        given = match.record.domains
        if unseen := [domain for domain in given if domain not in self._domains]:
            match.notes.append(f"Domains that the model never saw are ignored: {listed(unseen)}.")
        return [domain for domain in given if domain in self._domains]

    def _mark_species(self, matches: list[Match]) -> None:
        info = self._study.info
        if info.taxon is None:
            return
        new = [m.query.sequence for m in matches if m.query.sequence and not m.query.accession]
        elsewhere = stored_sequences.organisms(new, info.taxon) if new else {}
        for match in matches:
            record, species = match.record, ""
            if record.taxon is not None:
                species = (record.organism or f"taxon {record.taxon}") * (
                    record.taxon != info.taxon
                )
            elif record.organism:
                species = record.organism * (not record.organism.startswith(info.organism))
            elif match.query.sequence in elsewhere:
                species = elsewhere[match.query.sequence] or "another study's"
            elif match.query.sequence and not match.query.accession:
                match.notes.append(
                    "Not one of the study's sequences: a variant, or from another species."
                )
            if species:
                match.notes.append(
                    f"From another species ({species}); confidence was measured on "
                    f"{info.organism or f'taxon {info.taxon}'}."
                )

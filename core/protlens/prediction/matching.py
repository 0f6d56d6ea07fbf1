"""Which of a study's proteins a user's record is, if any, and what evidence it brings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from protlens.compute.deferred import deferred
from protlens.compute.membership import among, grouped
from protlens.compute.remembering import remembered
from protlens.evidence import Evidence, Query
from protlens.formats import ids
from protlens.formats.ids import Kind
from protlens.formats.queries import Record
from protlens.identifiers import resolver
from protlens.identifiers.resolver import listed, resolver_of
from protlens.store import sequences as stored_sequences
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.features import profiles
else:
    profiles = deferred("protlens.features.profiles")

MIN_RESIDUES = 20
_MIN_VARIETY = 6  # distinct amino acids: even silks and collagens have more


class Identity(NamedTuple):
    """The protein that a record was taken to be, and what showed it."""

    gene: str = ""
    name: str = ""
    matched_by: str = ""


@dataclass
class Match:
    """A user's record, and the evidence that it comes to in one study."""

    record: Record
    query: Query = field(default_factory=Query)  # empty if the record has no usable evidence
    candidates: list[str] = field(default_factory=list)  # what an id without an answer may mean
    notes: list[str] = field(default_factory=list)
    unknown: bool = False  # an id that the study does not have
    identity: Identity = field(default_factory=Identity)


def with_domains(records: Iterable[Record], annotated: Iterable[Record]) -> Iterator[Record]:
    """The records, each with the domains that ``annotated`` lists under the same id."""
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for record in annotated:
        found[ids.bare(record.id)].update(dict.fromkeys(record.domains))
    for record in records:
        yield replace(record, domains=(*record.domains, *found.get(ids.bare(record.id), ())))


def misspelt(sequence: str) -> str:
    """Why these letters are no protein's, if they are not."""
    odd = sum(map(sequence.count, "BJOUXZ")) - sequence.count("X") / 2
    # One letter in thirteen of English is an O, and hardly a protein has two.
    if odd > 0.15 * len(sequence) or sequence.count("O") > max(1, 0.02 * len(sequence)):
        return "Not a protein sequence: too many of its letters are not standard amino acids."
    return ""


def _fault(sequence: str) -> str:
    """Why descriptors learnt from whole proteins would mean nothing for this chain."""
    if len(sequence) < MIN_RESIDUES:
        return f"Too short to judge: a sequence needs {MIN_RESIDUES} residues."
    if len(set(sequence)) < _MIN_VARIETY:
        return misspelt(sequence) or "Not a natural protein: it is made of only a few amino acids."
    return misspelt(sequence)


def is_decoy(record: Record) -> bool:
    """Whether its row or its id marks it as a search engine's decoy."""
    return "decoy" in (record.artefact, ids.artefact(record.id))


def title(study: Study, accession: str) -> str:
    """One of the study's proteins by its gene and its accession, for a note."""
    gene = _genes(study).get(accession)
    return f"{gene} ({accession})" if gene else accession


@remembered(4, lambda study: study.digest_of("proteins"))
def _genes(study: Study) -> dict[str, str]:
    return study.table("proteins").set_index("accession")["gene"].dropna().to_dict()


class Matcher:
    """Matches records to one study's proteins."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self.resolver = resolver_of(study)

    def match(self, records: Sequence[Record]) -> list[Match]:
        """A match for each record, in order. One that cannot be used has the reason in notes."""
        matches = [Match(record) for record in records]
        named = self.resolver.match(record.id for record in records)
        holders = self._holders({record.sequence for record in records} - {""})
        accessions = [self._identify(match, named[match.record.id], holders) for match in matches]
        known = Evidence(self._study, accessions).queries()
        for match, own in zip(matches, known, strict=True):
            record = match.record
            if record.problem or is_decoy(record):
                continue
            fault = _fault(record.sequence) if record.sequence and not own.accession else ""
            match.notes += filter(None, [fault])
            domains = tuple(dict.fromkeys([*own.domains, *self._familiar(match)]))
            sequence = "" if fault else record.sequence or own.sequence
            match.query = Query(own.accession, sequence, domains, own.node)
        self._mark_species(matches)
        self._describe(matches, named)
        return matches

    def _identify(self, match: Match, named: resolver.Match, holders: dict[str, list[str]]) -> str:
        """The record's accession in the study, or nothing. ``named`` is the answer for its id."""
        record = match.record
        if is_decoy(record):
            match.notes.append("Marked as a decoy.")
            return ""
        match.notes += [f"{s[0].upper()}{s[1:]}." for s in (record.problem, record.remark) if s]
        if record.problem:
            return ""
        if record.sequence and self._study.has("sequences"):
            same = holders.get(record.sequence, [])
            if len(same) > 1:
                benchmark = self._study.benchmark
                same = sorted(same, key=lambda a: (a not in named.accessions, a not in benchmark))
                match.notes.append(f"The sequence is that of {listed(same)}.")
            match.identity = Identity(matched_by=Kind.SEQUENCE * bool(same))
            return same[0] if same else ""
        if record.sequence or record.domains:
            # A name such as 'P1' or 'C3' beside its own evidence is the user's.
            if len(named.accessions) != 1 or named.by not in ids.UNMISTAKABLE:
                return ""
        elif refusal := self._refusal(record, named):
            match.notes.append(refusal)
            return ""
        elif len(named.accessions) != 1:
            match.candidates = [*(named.accessions or named.related)]
            match.unknown = not match.candidates and not ids.ISOFORM.search(record.id)
            match.notes += [named.note or self._unknown(record.id)] * (not named.accessions)
            return ""
        match.identity = Identity(named.gene, matched_by=str(named.by))
        match.notes += filter(None, [named.note])
        if ids.first_member(record.id) != record.id.strip("; "):
            match.notes.append("Answered for the first member of the group.")
        if named.by in ids.OF_TRANSCRIPT and named.gene:
            match.notes.append(
                "Answered for the gene's canonical protein, whichever isoform this is."
            )
        return named.accessions[0]

    def _refusal(self, record: Record, named: resolver.Match) -> str:
        """Why the row's name may not stand for the study's protein of that name."""
        if named.by in ids.UNMISTAKABLE:
            return ""
        if record.artefact:
            return f"Marked as a {record.artefact}, so its gene name says nothing of its species."
        if species := self._other_species(record):
            return f"From another species ({species}). Give its sequence."
        return ""

    def _unknown(self, text: str) -> str:
        where = self._study.info.organism or "this study"
        kind = "Entrez id" if ids.NUMBER.fullmatch(text) else "id"
        return f"No such {kind} among the proteins of {where} here. Give its sequence instead."

    def _describe(self, matches: list[Match], named: dict[str, resolver.Match]) -> None:
        """Name each match's protein, its gene's other products, or its candidates."""
        accessions = {match.query.accession for match in matches} - {""}
        accessions.update(*([*m.accessions, *m.related] for m in named.values()))
        known = self.resolver.identify(accessions)

        def titles(some: Sequence[str]) -> str:
            return listed(
                [resolver.title(accession, *known[accession]) for accession in some], "; "
            )

        for match in matches:
            found = named[match.record.id]
            if match.query.accession:
                gene, name = known[match.query.accession]
                match.identity = match.identity._replace(
                    gene=match.identity.gene or gene, name=name
                )
                if found.related and match.identity.matched_by == found.by:
                    others = titles(found.related)
                    match.notes.append(
                        f"Answered for the gene's main product. It also gives {others}."
                    )
            elif len(match.candidates) > 1:
                match.notes.append(
                    f"Ambiguous: it may be {titles(match.candidates)}. Give one accession."
                )

    def _holders(self, sequences: set[str]) -> dict[str, list[str]]:
        """The study's proteins that have each of these sequences."""
        if not sequences:
            return {}
        rows = self._study.table("sequences")
        return grouped(rows[among(rows["sequence"], list(sequences))], "sequence", "accession")

    @cached_property
    def _domains(self) -> pd.Index:
        return profiles.Profiles.of(profiles.domain_profiles(self._study)).ids

    def _familiar(self, match: Match) -> list[str]:
        """The record's domains that the study has. A fuller source's others would mislead."""
        given = match.record.domains
        if unseen := [domain for domain in given if domain not in self._domains]:
            match.notes.append(f"Domains that the model never saw are ignored: {listed(unseen)}.")
        return [domain for domain in given if domain in self._domains]

    def _other_species(self, record: Record) -> str:
        """The record's species, if it states one that is not the study's."""
        info, bundled = self._study.info, self.resolver.species
        stated = record.organism or f"taxon {record.taxon}"
        if record.taxon is not None and info.taxon is not None:
            return stated * (record.taxon != info.taxon)
        if bundled and record.organism:
            return stated * (not bundled.is_called(stated))
        if record.organism.isdecimal() and info.taxon:
            return stated * (record.organism != str(info.taxon))
        # Only a Latin name can be compared with the study's.
        latin = " " in record.organism and " " in info.organism
        return stated * (latin and stated.lower().split()[:2] != info.organism.lower().split()[:2])

    def _mark_species(self, matches: list[Match]) -> None:
        info = self._study.info
        if info.taxon is None:
            return
        new = [m.query.sequence for m in matches if m.query.sequence and not m.query.accession]
        elsewhere = stored_sequences.organisms(new, info.taxon) if new else {}
        for match in matches:
            record, species = match.record, ""
            if match.query == Query():
                continue
            if record.taxon is not None or record.organism:
                species = self._other_species(record)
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

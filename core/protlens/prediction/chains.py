"""The chain that each of a user's records stands for, with no study to choose and no database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from protlens.compute.membership import among
from protlens.compute.remembering import remembered
from protlens.formats import ids
from protlens.formats.ids import Kind
from protlens.formats.queries import Record
from protlens.identifiers.resolver import StudyResolver, listed
from protlens.identifiers.species import HUMAN, MOUSE, Species
from protlens.prediction.matching import MIN_RESIDUES, Identity, Match, Matcher, is_decoy, misspelt
from protlens.studies import reference
from protlens.study import Study

ORGANISMS = {species.name: species for species in (HUMAN, MOUSE)}
Holder = tuple[str, str, str, Species]  # the accession, gene and name of a protein with a sequence


@dataclass
class Chain:
    """A record's residues, if it has or names any, and the bundled protein that it is."""

    id: str
    sequence: str = ""
    accession: str = ""
    identity: Identity = field(default_factory=Identity)
    notes: list[str] = field(default_factory=list)
    species: Species | None = None  # of the accession
    candidates: list[str] = field(default_factory=list)  # what an id without an answer may mean


def recognise(texts: Iterable[str]) -> dict[str, tuple[Kind, Sequence[str]]]:
    """As a study's resolver does, for both species."""
    texts = list(texts)
    human = _matcher(HUMAN).resolver.recognise(texts)
    rest = [text for text in texts if not human.get(text, (None, ()))[1]]
    return human | {k: v for k, v in _matcher(MOUSE).resolver.recognise(rest).items() if v[1]}


def organism_of(records: Sequence[Record], usual: Species = HUMAN) -> Species:
    """The other species if more of the ids can only be its than can only be the usual one's."""
    if not (named := _named(records)):
        return usual
    ours = sum(map(_is_certain, _matcher(usual).match(named)))
    if 2 * ours > len(named):
        return usual
    theirs = sum(map(_is_certain, _matcher(usual.other).match(named)))
    return usual.other if theirs > ours else usual


def of_records(records: Sequence[Record], species: Species) -> list[Chain]:
    """A chain for each record. An id that can only be the other species' is answered for that."""
    named = _named(records)
    matches = _matcher(species).match(named) if named else []
    whose = [species] * len(matches)
    if missed := [row for row, match in enumerate(matches) if not match.query.accession]:
        there = _matcher(species.other).match([named[row] for row in missed])
        for row, match in zip(missed, there, strict=True):
            if _is_certain(match) and not matches[row].candidates:
                matches[row] = replace(match, notes=[f"A {species.other.name} id.", *match.notes])
                whose[row] = species.other
    answers = zip(matches, whose, strict=True)
    holders = _holders({record.sequence for record in records} - {""}, species)
    return [
        _of_sequence(record, holders.get(record.sequence, []))
        if record.sequence
        else _of_match(record, *next(answers))
        for record in records
    ]


def matched_by_sequence(matcher: Matcher, records: Sequence[Record]) -> list[Match]:
    """A study's matches. An id of the other bundled species stands for its protein's sequence."""
    species = matcher.resolver.species
    if species is None or not _named(records):
        return matcher.match(records)
    found = of_records(records, organism_of(records, species))
    stand_ins = [
        replace(
            record, sequence=chain.sequence, taxon=species.other.taxon, organism=species.other.name
        )
        if chain.species is species.other and not record.sequence
        else record
        for record, chain in zip(records, found, strict=True)
    ]
    matches = matcher.match(stand_ins)
    for match, record, chain in zip(matches, records, found, strict=True):
        if match.record is not record:
            match.identity = chain.identity
            match.notes.insert(0, f"Answered through the sequence of {chain.accession}.")
    return matches


def _named(records: Sequence[Record]) -> list[Record]:
    """Those without a sequence. Domains tell nothing here, and a name beside them is the user's."""
    return [
        replace(record, domains=(), problem=_DOMAINS_ONLY if _is_own(record) else record.problem)
        for record in records
        if not record.sequence
    ]


_DOMAINS_ONLY = "domains do not tell a topology: give the sequence"


def _is_own(record: Record) -> bool:
    return bool(record.domains) and ids.shape(ids.bare(record.id)) not in ids.UNMISTAKABLE


def _is_certain(match: Match) -> bool:
    gene, _, by = match.identity
    spelt = ids.first_member(match.record.id) == gene
    return bool(match.query.accession) and (spelt or by in ids.UNMISTAKABLE)


def _of_match(record: Record, match: Match, species: Species) -> Chain:
    found = match.query.sequence, match.query.accession, match.identity, match.notes
    return Chain(record.id, *found, species if match.query.accession else None, match.candidates)


def _of_sequence(record: Record, holders: list[Holder]) -> Chain:
    if fault := "Marked as a decoy." if is_decoy(record) else misspelt(record.sequence):
        return Chain(record.id, notes=[fault])
    chain = Chain(record.id, record.sequence)
    chain.notes += [f"{text[0].upper()}{text[1:]}." for text in (record.remark,) if text]
    if len(record.sequence) < MIN_RESIDUES:
        chain.notes.append("Too short to hold a helix or a signal peptide with its flanks.")
    holders = [one for one in holders if ids.bare(record.id) in one[:2]] or holders
    if len(holders) > 1:
        chain.candidates = [one[0] for one in holders]
        chain.notes.append(f"The sequence is that of {listed(chain.candidates)}.")
    elif holders:
        [(chain.accession, gene, name, chain.species)] = holders
        chain.identity = Identity(gene, name, str(Kind.SEQUENCE))
    return chain


def _holders(sequences: set[str], first: Species) -> dict[str, list[Holder]]:
    """The proteins that have each sequence, in one species."""
    found: dict[str, list[Holder]] = {}
    for species in (first, first.other):
        if wanted := list(sequences - found.keys()):
            rows = proteome(species).table("sequences")
            rows = rows[among(rows["sequence"], wanted)].merge(proteome(species).table("proteins"))
            for accession, sequence, gene, name in rows.fillna("").itertuples(index=False):
                found.setdefault(sequence, []).append((accession, gene, name, species))
    return found


def proteome(species: Species) -> Study:
    """All that is bundled of the species."""
    return reference.of(species.name, species.taxon)


def resolver(species: Species) -> StudyResolver:
    """Of the species' bundled proteins."""
    return _matcher(species).resolver


@remembered(2)
def _matcher(species: Species) -> Matcher:
    return Matcher(proteome(species))

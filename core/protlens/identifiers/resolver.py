"""Which of a study's proteins an id stands for. Several candidates are never narrowed."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from protlens.compute.remembering import remembered
from protlens.formats import ids
from protlens.formats.ids import Kind
from protlens.formats.table import MISSING
from protlens.identifiers.names import NO_NAMES, Names, stems
from protlens.identifiers.species import Meaning, Protein, Species, key, species_of
from protlens.study import Study

_LISTED = 8  # items named in a note
_NAMING = ("info", "proteins", "nodes", "aliases")  # what a study's resolver reads


class Match(NamedTuple):
    """The answer for one id."""

    accessions: list[str]  # none, one, or several if it is ambiguous, some perhaps not the study's
    by: Kind | None = None  # set too for an id that is known but reaches no protein
    note: str = ""  # why there is no protein, or what to know of the one found
    gene: str = ""  # the gene that it names, where the species' tables say
    related: Sequence[str] = ()  # the gene's other products, or an isoform's canonical protein


def listed(items: Sequence[str], separator: str = ", ") -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return separator.join(items[:_LISTED]) + more


def title(accession: str, gene: str, name: str) -> str:
    """A protein in a sentence: ``TP53 (P04637, Cellular tumor antigen p53)``."""
    first, *rest = dict.fromkeys(filter(None, [gene, accession, name]))
    return f"{first} ({', '.join(rest)})" if rest else first


def forms(text: str) -> set[str]:
    """Every form under which a study's own names may be searched for the id."""
    text = _single(text)
    return {text, ids.unversioned(text), ids.without_taxon(text)}


def _single(text: str) -> str:
    return ids.bare(ids.first_member(text.strip()))


class Reference:
    """A species' id tables, tied to a study's proteins by whatever ids those have."""

    def __init__(self, species: Species, accessions: Sequence[str]) -> None:
        self.species = species
        self._own: dict[str, list[tuple[str, Kind]]] = {}
        keys = [key(accession, species.taxon) for accession in accessions]
        meanings = species.look_up(keys)
        for accession, meaning in zip(accessions, map(meanings.get, keys), strict=True):
            if meaning and len(meaning.genes) == 1 and meaning.kind != Kind.ALIAS:
                entry = meaning.genes[0][0].accession
                self._own.setdefault(entry, []).append((accession, meaning.kind))
        self._own.pop("", None)
        # Then the study has no id of its own that could outrank the tables.
        self.by_accession = self._own.keys() == set(accessions)
        self.covered = {accession for own in self._own.values() for accession, _ in own}

    def _in_study(self, protein: Protein, kind: Kind) -> list[str]:
        own = self._own.get(protein.accession, [])
        if kind in ids.OF_TRANSCRIPT:  # two transcripts of a gene are not one protein
            own = [pair for pair in own if pair[1] not in ids.OF_TRANSCRIPT]
        return [a for a, by in own if by == Kind.ACCESSION] or [a for a, _ in own]

    def match(self, meaning: Meaning) -> Match:
        """The study's proteins that the id's meaning comes to."""
        kind, genes = meaning
        if self.by_accession and len(genes) == len(genes[0]) == 1:  # as nearly always
            [[only]] = genes
            if only.accession in self._own:
                return Match([only.accession], kind, "", only.gene)
        if kind in ids.OF_TRANSCRIPT:  # the tables do not say which product a transcript gives
            genes = [[protein] for products in genes for protein in products]
        found = [
            [own for protein in products if (own := self._in_study(protein, kind))]
            for products in genes
        ]
        if len(genes) > 1:
            each = (
                own[0] if own else [main.accession or main.gene]
                for own, (main, *_) in zip(found, genes, strict=True)
            )
            return Match(list(dict.fromkeys(a for accessions in each for a in accessions)), kind)
        [[main, *_]], [here] = genes, found
        if here:
            return Match(here[0], kind, "", main.gene, [a for other in here[1:] for a in other])
        if not main.accession:
            return Match([], kind, f"The gene {main.gene} has no reviewed protein here.")
        known = title(main.accession, main.gene, "")
        return Match([], kind, f"{known} is not among this study's proteins.")


class Resolver:
    """Finds proteins by the names that a study gives them, and by its species' id tables.

    ``names`` gives the study's own, by kind: 'accession', 'stem' (an accession without its taxon or
    version), 'gene', 'stated' (an id that a user's file gives the protein), 'node' and 'alias'.
    """

    def __init__(self, names: Callable[[str], Names], reference: Reference | None = None) -> None:
        self._names, self._reference = names, reference

    def match(self, texts: Iterable[str]) -> dict[str, Match]:
        """Each distinct id's answer."""
        singles = {text: _single(text) for text in texts}
        here: Mapping[str, Meaning] = {}
        if self._reference:
            species = self._reference.species
            here = _meanings(species, singles.values())
        found = {text: self._match(single, here.get(single)) for text, single in singles.items()}
        if self._reference:
            unsure = {
                text: singles[text]
                for text, match in found.items()
                if match.by is None
                or (match.by in {Kind.SYMBOL, *ids.INFORMAL} and match.gene != singles[text])
            }
            there = _meanings(species.other, unsure.values())
            for text, single in unsure.items():
                if single in there and single.lower() not in MISSING:
                    found[text] = _across_species(single, found[text], there[single], species)
        for text, match in found.items():
            if match.by is None:
                found[text] = self._explain(singles[text])
        return found

    def _match(self, text: str, meaning: Meaning | None) -> Match:
        reference = self._reference
        known = reference.match(meaning) if reference and meaning else Match([])
        firm = known.by is not None and known.by not in ids.INFORMAL
        if firm and known.accessions and reference and reference.by_accession:
            return known
        unversioned, local = ids.unversioned(text), ids.without_taxon(text)
        if exact := self._first(
            (Kind.ACCESSION, "accession", text),
            (Kind.ACCESSION, "accession", unversioned != text and unversioned),
            (Kind.ACCESSION, "stem", text),
            (Kind.ACCESSION, "stem", unversioned != text and unversioned),
        ):
            return exact
        number = ids.NUMBER.fullmatch(text)
        if firm and known.accessions:
            return known
        # Of the proteins that the tables cover, they decide what a name means.
        covered = reference.covered if reference else ()
        if named := self._first(
            (Kind.ENTRY_NAME, "alias", bool(ids.ENTRY_NAME.fullmatch(text)) and text),
            (Kind.SYMBOL, "gene", not number and text),
            (ids.shape(text) or (Kind.ENTREZ if number else Kind.ALIAS), "stated", text),
            barred=covered if firm else (),
        ):
            return named
        if text.lower() in MISSING:  # NA is a missing value, and an old alias of XK
            return Match([])
        if known.accessions:
            return known
        decided = known.by or (number and reference and reference.species.has_entrez)
        other = self._first(
            (Kind.NODE, "node", text),
            (ids.shape(text) or (Kind.ENTREZ if number else Kind.ALIAS), "alias", text),
            (ids.shape(text) or Kind.ALIAS, "alias", unversioned != text and unversioned),
            (Kind.STRING, "accession", local != text and local),
            (Kind.STRING, "stem", local != text and local),
            (Kind.STRING, "alias", local != text and local),
            barred=covered if decided else (),
        )
        return other or known

    def _first(
        self, *steps: tuple[Kind, str, str | bool], barred: Collection[str] = ()
    ) -> Match | None:
        for by, kind, form in steps:
            if isinstance(form, str) and (found := self._names(kind).get(form)):
                if len(found) > 1:  # a gene's name also fits its isoforms, and means their entry
                    entries = set(map(ids.without_isoform, found))
                    found = [*entries] if len(entries) == 1 and entries <= {*found} else found
                if found := [accession for accession in found if accession not in barred]:
                    return Match(found, by)
        return None

    def _explain(self, text: str) -> Match:
        """The answer for an id that no name fits."""
        if artefact := ids.artefact(text):
            return Match([], Kind.ACCESSION, f"Marked as a {artefact}.")
        if isoform := ids.ISOFORM.fullmatch(text):
            note = (
                f"An isoform of {isoform[1].upper()}, whose answer may not hold for it. Give its "
                "sequence, or that accession for the canonical protein."
            )
            return Match([], Kind.ACCESSION, note, related=self._names("accession").get(isoform[1]))
        if not self._reference:
            return Match([])
        species, shape = self._reference.species, ids.shape(text)
        if species.excludes(text):
            note = f"An id of another species, not a {species.name} one. Give its sequence."
            return Match([], shape or Kind.ENTRY_NAME, note)
        if shape == Kind.ACCESSION:
            note = f"No such id among the reviewed {species.name} entries. Give its sequence."
            return Match([], shape, note)
        return Match([])


def _meanings(species: Species, texts: Iterable[str]) -> dict[str, Meaning]:
    keys = {text: key(text, species.taxon) for text in texts}
    found = species.look_up(list(keys.values()))
    return {
        text: found[form]._replace(kind=Kind.STRING) if ids.STRING_ID.match(text) else found[form]
        for text, form in keys.items()
        if form in found
    }


def _across_species(text: str, here: Match, there: Meaning, species: Species) -> Match:
    """The answer for an id that the other bundled species has too, or has alone."""
    [protein, *_], *others = there.genes
    theirs = there.kind == Kind.SYMBOL and protein.gene == text
    if here.by and not theirs:
        return here
    if here.by == Kind.SYMBOL:
        note = f"Written as the {species.other.name} gene is; answered for the {species.name} one."
        return here._replace(note=here.note or note)
    note = f"A {species.other.name} {there.kind}, not a {species.name} one."
    if protein.orthologue and not others:
        note += f" The {species.name} orthologue of {protein.gene} is {protein.orthologue}."
    return Match([], there.kind, note)


class StudyResolver(Resolver):
    """The resolver of a stored study. A kind of name is indexed when an id first needs it."""

    def __init__(self, study: Study) -> None:
        @cache
        def names(kind: str) -> Names:
            if kind == "stated":  # a study keeps those among its aliases
                return NO_NAMES
            table = study.table({"node": "nodes", "alias": "aliases"}.get(kind, "proteins"))
            return Names(stems(table) if kind == "stem" else table, kind)

        self._study = study
        accessions = study.table("proteins")["accession"].tolist()
        self.species = species_of(study.info.taxon, study.info.organism, accessions)
        super().__init__(names, _reference(study, self.species) if self.species else None)

    def resolve(self, text: str) -> list[str]:
        """One id's candidate accessions: none, one, or several if it is ambiguous."""
        return self.match([text])[text].accessions

    def recognise(self, texts: Iterable[str]) -> dict[str, tuple[Kind, Sequence[str]]]:
        """The kind and the proteins of each text that is an id, for choosing a table's column."""
        return {text: (m.by, m.accessions) for text, m in self.match(texts).items() if m.by}

    def identify(self, accessions: Collection[str]) -> dict[str, tuple[str, str]]:
        """Each protein's gene and name, from the study or else the species; empty if unknown."""
        found = {accession: self._proteins.get(accession, ("", "")) for accession in accessions}
        if self.species:
            lacking = [accession for accession, (gene, _) in found.items() if not gene]
            for accession, meaning in _meanings(self.species, lacking).items():
                [main, *_], *others = meaning.genes
                if not others and meaning.kind != Kind.ALIAS:
                    found[accession] = main.gene, found[accession][1] or main.name
        return found

    @cached_property
    def _proteins(self) -> dict[str, tuple[str, str]]:
        columns = (
            values.tolist() for _, values in self._study.table("proteins").fillna("").items()
        )
        return {accession: (gene, name) for accession, gene, name in zip(*columns, strict=True)}


@remembered(4, lambda study, species: (study.digest_of("proteins"), species))
def _reference(study: Study, species: Species) -> Reference:
    """Studies of the same proteins share one."""
    return Reference(species, study.table("proteins")["accession"].tolist())


@remembered(6, lambda study: tuple(map(study.digest_of, _NAMING)))
def resolver_of(study: Study) -> StudyResolver:
    """The study's resolver, which is kept for the next caller."""
    return StudyResolver(study)

"""The bundled id tables of human and mouse, which data/build.py makes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from protlens.compute.remembering import remembered
from protlens.formats import ids
from protlens.formats.ids import Kind
from protlens.sources import bundled
from protlens.store.memory import paged

# Two ids of one gene, as DepMap, TCGA and RSEM write them: TP53 (7157), TP53|7157, ENSG…_TP53.
_PAIRED = re.compile(r"([A-Z][\w-]+)(?: \(\d+\)|\|\d+)|(ENS[A-Z]*G\d{11})(?:\.\d+)?[_|:]\S+")
_SAMPLE = 200  # accessions from which a study's species is judged


class Protein(NamedTuple):
    """A gene's product, as a row of the id tables gives it."""

    gene: str
    accession: str  # empty for a gene that has no reviewed entry
    name: str
    orthologue: str  # the gene's, in the other species


class Meaning(NamedTuple):
    """What an id stands for: one gene, or several if it is ambiguous."""

    kind: Kind
    genes: list[list[Protein]]  # each with its main product first


@dataclass(frozen=True)
class Species:
    """A species whose id tables are bundled, and how its ids and its name are written."""

    name: str
    taxon: int
    mnemonic: str  # in UniProt's entry names
    ensembl: str  # what its Ensembl ids begin with
    called: str  # a pattern for what a table's organism column may say
    has_entrez: bool

    @property
    def other(self) -> Species:
        """Mouse for human, and human for mouse."""
        return MOUSE if self is HUMAN else HUMAN

    def is_called(self, organism: str) -> bool:
        """Whether the text begins with one of the species' names, or with its taxon id."""
        return bool(re.match(rf"(?:{self.called}|{self.taxon})\b", organism, re.IGNORECASE))

    def excludes(self, text: str) -> bool:
        """Whether the text is an entry name, an Ensembl id or a STRING id of another species."""
        if string := ids.STRING_ID.fullmatch(text):
            return int(string[1]) != self.taxon
        if ensembl := re.match(r"(ENS[A-Z]*)[GTP][0-9]{11}", text.upper()):
            return ensembl[1] != self.ensembl
        return ids.mnemonic(text) not in ("", self.mnemonic)

    def look_up(self, keys: Collection[str]) -> dict[str, Meaning]:
        """The meaning of each of these upper-case ids that the species has."""
        if not keys:
            return {}
        rows = self._table().filter(
            pc.is_in(self._table()["id"], pa.array(keys, pa.large_string()))
        )
        found: dict[str, Meaning] = {}
        columns = (rows[name].cast(pa.string()).to_pylist() for name in rows.column_names)
        for key, kind, *fields in zip(*columns, strict=True):
            protein = Protein(*fields)
            if (meaning := found.get(key)) is None:
                found[key] = Meaning(Kind(kind), [[protein]])
            elif meaning.genes[-1][0].gene == protein.gene and meaning.kind not in ids.OF_ENTRY:
                meaning.genes[-1].append(protein)
            else:
                meaning.genes.append([protein])
        return found

    def load(self) -> None:
        """Read the id table now, as a thread that has nothing else to do may."""
        self._table()

    @remembered(2)
    def _table(self) -> pa.Table:
        file = pq.ParquetFile(
            bundled.path(f"{self.name}_ids"), read_dictionary=["kind", *Protein._fields]
        )
        table = file.read(["id", "kind", *Protein._fields])
        return paged(table.set_column(0, "id", pc.utf8_upper(table["id"]).cast(pa.large_string())))


HUMAN = Species("human", 9606, "HUMAN", "ENS", r"homo[ _]sapiens|h\.? ?sapiens|human|hsa?", True)
MOUSE = Species(
    "mouse", 10090, "MOUSE", "ENSMUS", r"mus[ _]musculus|m\.? ?musculus|mouse|mmu?", False
)


def key(text: str, taxon: int) -> str:
    """The form under which the tables of this taxon list an id."""
    if paired := _PAIRED.fullmatch(text):
        text = paired[1] or paired[2]
    return ids.unversioned(text.removeprefix(f"{taxon}.")).upper()


def species_of(taxon: int | None, organism: str, accessions: Sequence[str]) -> Species | None:
    """The bundled species that a study states or, if it states none, that its accessions show."""
    sample = accessions[:: len(accessions) // _SAMPLE + 1]
    for species in (HUMAN, MOUSE):
        if taxon or organism:
            if species.is_called(str(taxon or organism)):
                return species
        elif any(map(ids.shape, sample)):
            found = species.look_up([key(accession, species.taxon) for accession in sample])
            if sum(m.kind in ids.UNMISTAKABLE for m in found.values()) >= 0.9 * len(sample):
                return species
    return None

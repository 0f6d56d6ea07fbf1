"""All that is bundled of one species, read straight from the files, with no database."""

from collections.abc import Callable

import pandas as pd

from protlens.compute.remembering import remembered
from protlens.ontology.graph import ontology_of
from protlens.sources import bundled
from protlens.store.memory import paged
from protlens.studies import human_go, human_membrane, proteomes
from protlens.study import TABLES, Info, Study, conform

HUMAN = "human"
_LATIN = {HUMAN: "Homo sapiens", "mouse": "Mus musculus"}
RELEASES = {
    HUMAN: {**human_go.RECIPE.info.releases, "UniProt locations": "2026_03"},
    "mouse": proteomes.RELEASES | {"UniProt locations": "2026_03", "GO annotations": "2014_01"},
}


@remembered(2)
def of(species: str, taxon: int) -> Study:
    """A study that is never stored, whose labels are GO terms. Tables are read when asked for."""
    readers: dict[str, Callable[[], pd.DataFrame]] = {
        "proteins": lambda: _proteins(species),
        "sequences": lambda: bundled.read(f"{species}_proteins", "accession", "sequence"),
        "domains": lambda: _domains(species),
        "glossary": lambda: bundled.read("interpro_entries").rename(columns={"interpro": "id"}),
        "ontology": lambda: bundled.read("go_terms", "term", "name", "aspect"),
        "relations": lambda: bundled.read("go_relations_2026"),
        "labels": lambda: _annotations(species).drop_duplicates(["accession", "label"]),
        "codes": lambda: _annotations(species).query("code != ''"),
    }

    @remembered(len(TABLES))
    def table(name: str) -> pd.DataFrame:
        return paged(conform(name, readers[name]() if name in readers else None))

    shared = ("ontology", "relations")
    digests = {name: f"bundled {name} {species * (name not in shared)}" for name in TABLES}
    return Study(species, Info(species, _LATIN[species], taxon), digests, table)


def _proteins(species: str) -> pd.DataFrame:
    if species == HUMAN:
        return bundled.read("human_proteins", *TABLES["proteins"])
    return proteomes.named_today(species, bundled.read(f"{species}_proteins", "accession", "gene"))


def _domains(species: str) -> pd.DataFrame:
    rows = bundled.read(f"{species}_domains").rename(columns={"interpro": "domain"})
    return proteomes.carried(rows, proteomes.successors()) if species == HUMAN else rows


@remembered(2)
def _annotations(species: str) -> pd.DataFrame:
    ontology = ontology_of(of(HUMAN, 9606))
    if species == HUMAN:
        return human_go.annotations(ontology, human_go.YEAR, roots=False)
    rows = bundled.read(f"{species}_go")
    numbers = ontology.numbers(rows["go"])
    rows = rows.assign(label=ontology.ids[numbers], code="")
    return rows[(numbers >= 0) & ~ontology.roots[numbers]]


@remembered(2)
def network(species: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ``nodes`` and ``edges`` tables."""
    if species == HUMAN:
        tables = proteomes.human_2025()
    else:
        tables = proteomes.of_2014(species, bundled.read(f"{species}_proteins"))
    return conform("nodes", tables["nodes"]), conform("edges", tables["edges"])


@remembered(2)
def membrane_types(species: str) -> pd.DataFrame:
    """``accession, label``. Only human proteins have any."""
    return conform("labels", human_membrane.labels() if species == HUMAN else None)


@remembered(2)
def locations(species: str) -> pd.DataFrame:
    """``accession, label``."""
    return conform("labels", bundled.read(f"{species}_locations"))


def pathways(species: str) -> pd.DataFrame:
    """``gene, pathway, name``. A mouse gene has those of its human orthologue."""
    rows = bundled.read("human_reactome").merge(bundled.read("reactome_pathways"))
    if species == HUMAN:
        return rows
    pairs = bundled.read(f"{species}_ids", "gene", "orthologue").drop_duplicates()
    return pairs.merge(rows.rename(columns={"gene": "orthologue"})).drop(columns="orthologue")

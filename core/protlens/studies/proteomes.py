"""The bundled human and mouse proteomes, as the tables of a study."""

from functools import cache

import pandas as pd

from protlens.compute.membership import among
from protlens.formats.ids import Kind
from protlens.sources import bundled
from protlens.studies.recipe import Tables
from protlens.study import COMBINED, TABLES

RELEASES = {"Swiss-Prot": "2014_01", "STRING": "12.0"}


def ids_of(species: str, *kinds: Kind) -> pd.DataFrame:
    """The rows of the species' id table that are of these kinds and have a protein."""
    rows = bundled.read(f"{species}_ids")
    return rows[rows["kind"].isin(kinds) & (rows["accession"] != "")]


def tables_of(species: str, proteins: pd.DataFrame, joined: pd.DataFrame) -> Tables:
    """Everything bundled for one species.

    ``joined`` is ``accession, gene``: the names under which the network and the pathways list them.
    """
    edges = bundled.read(f"{species}_network").set_axis(["source", "target"], axis=1)
    nodes = joined[among(joined["gene"], pd.concat([edges["source"], edges["target"]]))]
    terms = bundled.read(f"{species}_go").rename(columns={"go": "term"}).assign(kind="go")
    if species == "human":
        pathways = joined.merge(bundled.read("human_reactome")).rename(columns={"pathway": "term"})
        terms = pd.concat([terms, pathways.assign(kind="pathway")])
    aliases = ids_of(species, Kind.PREVIOUS, Kind.ALIAS).rename(columns={"id": "alias"})
    return {
        "proteins": proteins,
        "sequences": proteins,
        "domains": bundled.read(f"{species}_domains").rename(columns={"interpro": "domain"}),
        "terms": terms,
        "nodes": nodes.drop_duplicates("accession").rename(columns={"gene": "node"}),
        "edges": edges.assign(channel=COMBINED, weight=1.0),
        "aliases": aliases[among(aliases["accession"], proteins["accession"])],
        "glossary": bundled.read("interpro_entries").rename(columns={"interpro": "id"}),
    }


def named_today(species: str, proteins: pd.DataFrame) -> pd.DataFrame:
    """Swiss-Prot 2014's proteins, with today's gene and protein names."""
    today = ids_of(species, Kind.ACCESSION).set_index("accession").replace("", None)
    today = today.reindex(proteins["accession"]).set_axis(proteins.index)
    return proteins.assign(gene=today["gene"].fillna(proteins["gene"]), name=today["name"])


def of_2014(species: str, proteins: pd.DataFrame) -> Tables:
    """The tables of Swiss-Prot 2014's proteins, under today's gene and protein names."""
    named = named_today(species, proteins)
    return tables_of(species, named, proteins[["accession", "gene"]].dropna())


def human_2014() -> Tables:
    """The human proteins that ``impt`` has, and that fusion was tuned on."""
    proteins = bundled.read("human_proteins_2014")
    unchanged = bundled.read("human_proteins").set_index("accession")["sequence"]
    sequences = proteins["sequence"].fillna(proteins["accession"].map(unchanged))
    return of_2014("human", proteins.assign(sequence=sequences))


def human_2025() -> Tables:
    """Today's human proteins, with the evidence of the entries that they took over."""
    proteins, heirs = bundled.read("human_proteins"), successors()
    symbols = ids_of("human", Kind.SYMBOL, Kind.PREVIOUS)
    symbols = symbols[symbols.groupby("id")["gene"].transform("nunique") == 1]
    # A protein's own gene name comes first, and so is its node where the network has several.
    joined = pd.concat([proteins, symbols.assign(gene=symbols["id"])])[["accession", "gene"]]
    tables = tables_of("human", proteins, joined.dropna().drop_duplicates())
    terms = tables["terms"][list(TABLES["terms"])]
    go = terms["kind"] == "go"
    return tables | {
        "domains": carried(tables["domains"], heirs),
        "terms": pd.concat([carried(terms[go], heirs), terms[~go].drop_duplicates()]),
    }


def carried(rows: pd.DataFrame, heirs: pd.DataFrame) -> pd.DataFrame:
    """The rows under today's accessions. An entry that has rows of its own inherits none."""
    moved = rows.rename(columns={"accession": "id"}).merge(heirs)
    own = moved["id"] == moved["accession"]
    kept = moved[own | ~among(moved["accession"], moved["accession"][own])]
    return kept.drop(columns="id").drop_duplicates()


@cache
def successors() -> pd.DataFrame:
    """``id, accession``: the human entry, or entries, that each accession has become."""
    rows = bundled.read("human_ids", "id", "kind", "accession")
    kept = rows["kind"].isin([Kind.ACCESSION, Kind.RETIRED]) & (rows["accession"] != "")
    return rows.loc[kept, ["id", "accession"]]

"""How the three built-in studies are put together."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from protlens import bundled
from protlens.labels import funcat
from protlens.membership import among
from protlens.sources import impt
from protlens.study import COMBINED, Info, split_benchmark

Tables = dict[str, pd.DataFrame]

_RELEASES = {"Swiss-Prot": "2014_01", "STRING": "12.0"}
_MEMBRANE_PRESET = {"features": ["domain-word2vec"], "domain_dimensions": 350, "k": 5, "trees": 500}
_MEMBRANE_CLASSES = [
    "multi-pass",
    "single-pass type I",
    "single-pass type II",
    "single-pass other",
    "GPI-anchor",
    "membrane-associated",
    "soluble",
]
# The columns of the authors' label.csv, in order.
_IMPT_TYPES = [
    "multi-pass",
    "lipid-anchor",
    "single-pass type I",
    "peripheral",
    "single-pass type II",
    "GPI-anchor",
]


def _species(name: str) -> Tables:
    """Everything bundled for one species. Networks, pathways and aliases join by gene."""
    proteins = bundled.read(f"{name}_proteins")
    genes = proteins[["accession", "gene"]].dropna()
    edges = bundled.read(f"{name}_network").set_axis(["source", "target"], axis=1)
    nodes = genes[among(genes["gene"], pd.concat([edges["source"], edges["target"]]))]
    return {
        "proteins": proteins,
        "sequences": proteins,
        "domains": bundled.read(f"{name}_domains").rename(columns={"interpro": "domain"}),
        "terms": bundled.read(f"{name}_go").rename(columns={"go": "term"}).assign(kind="go"),
        "nodes": nodes.rename(columns={"gene": "node"}),
        "edges": edges.assign(channel=COMBINED, weight=1.0),
        "aliases": genes.merge(bundled.read(f"{name}_aliases")),
        "glossary": bundled.read("interpro_entries").rename(columns={"interpro": "id"}),
    }


def _human() -> Tables:
    tables = _species("human")
    pathways = tables["proteins"][["accession", "gene"]].merge(bundled.read("human_reactome"))
    pathways = pathways.rename(columns={"pathway": "term"}).assign(kind="pathway")
    return tables | {"terms": pd.concat([tables["terms"], pathways])}


def _mouse_function() -> Tables:
    tables = _species("mouse")
    return tables | {
        "scheme": funcat.scheme(),
        "labels": funcat.derive(tables["terms"]),
        "benchmark": split_benchmark(bundled.read("mouse_nonredundant")["accession"].tolist()),
    }


def _human_membrane() -> Tables:
    return _human() | {
        "scheme": pd.DataFrame({"label": _MEMBRANE_CLASSES}),
        "labels": bundled.read("human_membrane_labels").rename(columns={"type": "label"}),
    }


def _impt() -> Tables:
    types = pd.read_csv(impt.fetch("label.csv"), header=0, names=["accession", *_IMPT_TYPES])
    lines = [line.split(",") for line in impt.fetch("2722id.csv").read_text("utf-8").split()]
    domains = [(line[0], domain) for line in lines for domain in line[1:] if domain]
    tables = _human()
    return tables | {
        "proteins": tables["proteins"].merge(types[["accession"]], how="outer"),
        "scheme": pd.DataFrame({"label": _IMPT_TYPES}),
        "labels": types.melt("accession", var_name="label").query("value == 1"),
        "domains": pd.DataFrame(domains, columns=["accession", "domain"]).drop_duplicates(),
    }


@dataclass(frozen=True)
class Recipe:
    info: Info
    tables: Callable[[], Tables]


RECIPES = {
    "mouse-function": Recipe(
        Info(
            title="Mouse protein function",
            organism="Mus musculus",
            taxon=10090,
            label_source=funcat.SOURCE,
            caveats="These are not the paper's curated MfunGD labels, which are no longer to be "
            "found, and 4 of the 24 categories have no examples. Some GO terms were inferred from "
            "domains, and STRING draws on pathway databases, which flatters both kinds of "
            "evidence. Scores here compare methods with each other, not with the paper's.",
            derived_from=["go"],
            paper_preset={
                "features": ["domain-word2vec", "network"],
                "domain_dimensions": 256,
                "k": 10,
                "trees": 100,
            },
            releases=_RELEASES | {"Gene Ontology": "2021-12-15"},
        ),
        _mouse_function,
    ),
    "human-membrane": Recipe(
        Info(
            title="Human membrane types",
            organism="Homo sapiens",
            taxon=9606,
            label_source="Rule-derived from UniProt topology and location and from Gene Ontology "
            "terms. A few are wrong, and a protein on which the sources disagree has none.",
            caveats="These are not the paper's six types. Peripheral and lipid-anchored proteins "
            "cannot be told apart here, and are 'membrane-associated'. 'Soluble' and 'single-pass "
            "other' (types III, IV and untyped) are added.",
            derived_from=["go"],
            paper_preset=_MEMBRANE_PRESET,
            releases=_RELEASES,
        ),
        _human_membrane,
    ),
    "impt": Recipe(
        Info(
            title="iMPT-FDNPL membrane types",
            organism="Homo sapiens",
            taxon=9606,
            label_source="The membrane paper's own 2,729 proteins, six types and InterPro entries, "
            "unchanged from its authors' repository. They took the types from UniProt 2012_09.",
            caveats="Every labelled protein is a membrane protein, so there is no soluble class. "
            "Sequences and network are the bundled human ones. Domain word2vec learns from these "
            "2,722 domain lists, where the authors had 171,472.",
            paper_preset=_MEMBRANE_PRESET,
            releases=_RELEASES,
        ),
        _impt,
    ),
}

"""``human-membrane``: seven classes of the human proteome, soluble among them."""

import pandas as pd

from protlens.compute.membership import among
from protlens.sources import bundled
from protlens.studies import proteomes
from protlens.studies.impt import PAPER_PRESET
from protlens.studies.recipe import Recipe, Tables
from protlens.study import Info, Study

_MEMBRANE_CLASSES = [
    "multi-pass",
    "single-pass type I",
    "single-pass type II",
    "single-pass other",
    "GPI-anchor",
    "membrane-associated",
    "soluble",
]


def labels() -> pd.DataFrame:
    """``accession, label``, under today's accessions."""
    given = bundled.read("human_membrane_labels", "accession", "type")
    moved = proteomes.carried(given.rename(columns={"type": "label"}), proteomes.successors())
    return moved.drop_duplicates("accession", keep=False)  # merged entries that disagree


def _tables(stored: Study | None) -> Tables:
    heirs, given, known = proteomes.successors(), bundled.read("human_membrane_labels"), labels()
    tuning = heirs[among(heirs["id"], given["accession"][~given["scored"]])]
    return proteomes.human_2025() | {
        "scheme": pd.DataFrame({"label": _MEMBRANE_CLASSES}),
        "labels": known,
        "tuning": known[among(known["accession"], tuning["accession"])],
    }


RECIPE = Recipe(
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
        judges_soluble=True,
        paper_preset=PAPER_PRESET,
        releases=proteomes.RELEASES | {"Swiss-Prot": "2025-10"},
    ),
    _tables,
)

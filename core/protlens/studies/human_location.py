"""``human-location``: nine compartments of the human cell, several to a protein."""

import pandas as pd

from protlens.sources import bundled
from protlens.studies import proteomes
from protlens.studies.recipe import Recipe, Tables
from protlens.study import Info, Study

SECRETED, CELL_MEMBRANE, RETICULUM = "secreted", "cell membrane", "endoplasmic reticulum"
# label -> UniProt's locations and the GO terms that stand for it. GO's cytoplasm holds the
# organelles too, so its cytosol and cytoskeleton are taken.
COMPARTMENTS = {
    "nucleus": (["Nucleus"], ["GO:0005634"]),
    "cytoplasm": (["Cytoplasm"], ["GO:0005829", "GO:0005856"]),
    SECRETED: (["Secreted"], ["GO:0005576"]),
    CELL_MEMBRANE: (["Cell membrane"], ["GO:0005886"]),
    "mitochondrion": (["Mitochondrion"], ["GO:0005739"]),
    RETICULUM: (["Endoplasmic reticulum"], ["GO:0005783"]),
    "Golgi": (["Golgi apparatus"], ["GO:0005794"]),
    "lysosome or endosome": (["Lysosome", "Endosome"], ["GO:0005764", "GO:0005768"]),
    "peroxisome": (["Peroxisome"], ["GO:0005777"]),
}


def _tables(stored: Study | None) -> Tables:
    return proteomes.human_2025() | {
        "scheme": pd.DataFrame({"label": list(COMPARTMENTS)}),
        "labels": bundled.read("human_locations"),
    }


RECIPE = Recipe(
    Info(
        title="Human protein locations",
        organism="Homo sapiens",
        taxon=9606,
        label_source="Rule-derived: the compartments that UniProt names for a protein or, where "
        "it names none of the nine, those of its experimental Gene Ontology annotations.",
        caveats="Some of UniProt's locations are themselves inferred from a homologue or a signal "
        "peptide, and STRING draws on pathway databases. Both flatter the scores, as does "
        "that a third of the proteins helped to choose two of fusion's settings.",
        derived_from=["go"],
        releases=proteomes.RELEASES
        | {"Swiss-Prot": "2025-10", "UniProt locations": "2026_03", "Gene Ontology": "2026"},
    ),
    _tables,
)

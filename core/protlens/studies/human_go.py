"""``human-go``: the human proteome's experimental Gene Ontology terms."""

import numpy as np
import pandas as pd

from protlens.ontology.graph import Ontology
from protlens.sources import bundled
from protlens.studies import funcat, proteomes
from protlens.studies.recipe import Recipe, Tables
from protlens.study import Info

YEAR, EARLIER = 2026, 2022


def annotations(ontology: Ontology, year: int, roots: bool) -> pd.DataFrame:
    """``accession, label, code``, under today's terms.

    With ``roots``, a term that has since been dropped gives its aspect's root, which still shows
    that the protein was annotated there.
    """
    rows = pd.read_parquet(bundled.path("human_annotations"), filters=[("year", "==", year)])
    numbers = ontology.numbers(rows["term"])
    tops = np.flatnonzero(ontology.roots)
    lost = tops[pd.Index(ontology.terms["aspect"].iloc[tops]).get_indexer(rows["aspect"])]
    numbers = np.where(numbers >= 0, numbers, lost)
    rows = rows.assign(label=ontology.ids[numbers])[roots | ~ontology.roots[numbers]]
    return rows[["accession", "label", "code"]].drop_duplicates()


def tables_of(year: int, earlier: int) -> Tables:
    """With the annotations of one year as labels, and those of another for the time split."""
    tables = {"ontology": bundled.read("go_terms"), "relations": bundled.read("go_relations_2026")}
    ontology = Ontology(*tables.values())
    now, then = annotations(ontology, year, roots=False), annotations(ontology, earlier, roots=True)
    return (proteomes.human_2025() | tables) | {
        "scheme": pd.DataFrame({"label": sorted(now["label"].unique())}),
        "labels": now.drop_duplicates(["accession", "label"]),
        "codes": now,
        "earlier": then.drop_duplicates(["accession", "label"]),
    }


RECIPE = Recipe(
    Info(
        title="Human Gene Ontology terms",
        organism="Homo sapiens",
        taxon=9606,
        label_source="The Gene Ontology's human annotations of 2026 with CAFA's evidence codes "
        "(EXP, IDA, IPI, IMP, IGI, IEP, TAS and IC), less 'protein binding'.",
        caveats="The time split trains on the annotations of 2022. The network and the domains "
        "are newer than that, which flatters it. A gene with several proteins has no labels.",
        derived_from=["go", "pathway"],
        releases=proteomes.RELEASES | {"Swiss-Prot": "2025-10", "Gene Ontology": funcat.RELEASE},
    ),
    lambda stored: tables_of(YEAR, EARLIER),
)

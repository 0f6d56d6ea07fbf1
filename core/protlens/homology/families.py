"""Homologues among a study's benchmark proteins, and the families that they form."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array

from protlens.compute.deferred import deferred
from protlens.compute.progress import step
from protlens.errors import InputError
from protlens.homology.neighbours import HITS
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.homology import search
else:
    search = deferred("protlens.homology.search")
csgraph = deferred("scipy.sparse.csgraph")

MIN_IDENTITY = 0.3
MIN_OVERLAP = 0.5


@artifact
def homologues(study: Study) -> Parts:
    """Each benchmark protein's best hits among the others, as ``Index.search`` gives them."""
    rows = np.arange(len(study.benchmark))
    return {"hits": search.Index(benchmark_sequences(study)).across(rows, rows, HITS)}


@artifact
def families(study: Study) -> Parts:
    """A number for each benchmark protein, shared by all that a chain of close hits joins."""
    sequences = benchmark_sequences(study)
    if not any(sequences):
        raise InputError(
            f"Family folds need sequences, and '{study.name}' has none for its labelled proteins. "
            "Import it with --sequences, or use random folds."
        )
    with step("Finding families", 0, 0.5):
        hits = homologues(study)["hits"]
    with step("Finding families", 0.5, 1):
        return {"family": joined(sequences, hits)}


def joined(sequences: list[str], hits: pd.DataFrame) -> NDArray[np.intp]:
    """Each sequence's family, starting from its best ``hits`` among the others."""
    # Copies are one family even when too short for a significant hit.
    family = pd.factorize(pd.Series([s or row for row, s in enumerate(sequences)]))[0]
    index, searching, done = search.Index(sequences), np.arange(len(family)), 0.0
    # Near relatives crowd far ones out of a list of hits, so search again outside each family.
    while len(searching):
        links = close(hits)
        pairs = family[links["query"]], family[links["target"]]
        graph = coo_array((np.ones(len(links)), pairs), shape=(len(family), len(family)))
        family = csgraph.connected_components(graph, directed=False)[1][family]
        with step("Finding families", done, done := done + 0.9 * (1 - done)):
            hits = index.across(family, searching, 3 * HITS)
        searching = close(hits)["query"].unique()
    return pd.factorize(family)[0]


def benchmark_sequences(study: Study) -> list[str]:
    """Each benchmark protein's residues; empty if it has no sequence."""
    known = study.table("sequences").set_index("accession")["sequence"]
    return known.reindex(study.benchmark, fill_value="").tolist()


def close(hits: pd.DataFrame) -> pd.DataFrame:
    """The hits that make two proteins one family."""
    return hits[(hits["identity"] >= MIN_IDENTITY) & (hits["overlap"] >= MIN_OVERLAP)]

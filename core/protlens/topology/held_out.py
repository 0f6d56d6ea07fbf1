"""Topology as evidence for a study's labels, from networks that did not train on those labels."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.compute.progress import step
from protlens.compute.sharing import once, once_each
from protlens.compute.threads import in_batches
from protlens.homology import families, search
from protlens.sources import bundled
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study
from protlens.topology import arrangements, networks, shipped
from protlens.topology.arrangements import ARRANGEMENTS
from protlens.topology.predictor import BATCH, TopologyPredictor
from protlens.topology.segments import FAST, Topology

_ENOUGH_HITS = 3


def members_for(accessions: Sequence[str], sequences: Sequence[str]) -> NDArray[np.int8]:
    """The member that never saw each protein's family, going by its nearest human relative."""
    human = _human()
    rows = human.index.get_indexer(accessions)
    if len(others := np.flatnonzero(rows < 0)):
        index = search.Index(human["sequence"].tolist())
        hits = index.search([sequences[row] for row in others.tolist()], _ENOUGH_HITS)
        nearest = families.close(hits).drop_duplicates("query")
        rows[others[nearest["query"]]] = nearest["target"]
    return np.append(human["fold"], 0).astype(np.int8)[rows]


@cache
def _human() -> pd.DataFrame:
    folds = pd.read_parquet(networks.FOLDER / "folds.parquet")
    return bundled.read("human_proteins").merge(folds).set_index("accession")[["sequence", "fold"]]


def chances(sequences: Sequence[str], members: Sequence[Sequence[int]]) -> NDArray[np.float32]:
    """Sequences × ``ARRANGEMENTS``, each from its own members. All zero without a sequence."""
    predictor, found = TopologyPredictor(FAST), np.zeros((len(sequences), len(ARRANGEMENTS)), "f4")
    shared: dict[str, Topology] = once(("topology", FAST), dict)  # where ``look_up`` finds them

    def work(start: int, stop: int) -> None:
        for row in range(start, stop):
            if sequences[row]:
                decoded = predictor.decoded(sequences[row], members[row])
                found[row] = arrangements.chances(decoded)
                if members[row] == networks.MEMBERS:
                    shared[sequences[row]] = predictor.read_off(decoded, members[row])

    in_batches(work, len(sequences), BATCH, "Predicting topologies")
    return found


def _shipped_or_computed(
    sequences: Sequence[str], whose: str, members: Callable[[list[int]], Sequence[Sequence[int]]]
) -> NDArray[np.float32]:
    """``chances``, read where they are a bundled protein's. ``members`` is asked for the others."""
    found, filled = shipped.chances(sequences, whose)
    if rows := [row for row in np.flatnonzero(~filled).tolist() if sequences[row]]:
        with step("Predicting topologies", 0, 0.15):
            chosen = members(rows)
        with step("Predicting topologies", 0.15, 1):
            found[rows] = chances([sequences[row] for row in rows], chosen)
    return found


@artifact
def held_out_topology(study: Study) -> Parts:
    """``chances`` for the benchmark proteins, each from the member that never saw its family."""
    sequences = families.benchmark_sequences(study)

    def members(rows: list[int]) -> list[list[int]]:
        accessions = study.benchmark[rows].tolist()
        return members_for(accessions, [sequences[row] for row in rows])[:, None].tolist()

    return {"chances": _shipped_or_computed(sequences, shipped.HELD_OUT, members)}


def of_sequences(sequences: Sequence[str]) -> NDArray[np.float32]:
    """``chances`` from all the members."""
    return _shipped_or_computed(sequences, shipped.ENSEMBLE, lambda r: [networks.MEMBERS] * len(r))


def of_proteins(
    study: Study, accessions: Sequence[str], sequences: Sequence[str]
) -> NDArray[np.float32]:
    """``chances`` for any proteins. Those outside the study's benchmark get all the members."""
    rows = study.benchmark.get_indexer(accessions)
    found = np.zeros((len(rows), len(ARRANGEMENTS)), np.float32)
    if others := [row for row in np.flatnonzero(rows < 0).tolist() if sequences[row]]:
        found[others] = once_each("arrangements", of_sequences, [sequences[r] for r in others])
    if (rows >= 0).any():
        found[rows >= 0] = held_out_topology(study)["chances"][rows[rows >= 0]]
    return found

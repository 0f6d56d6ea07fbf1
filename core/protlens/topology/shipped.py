"""The bundled proteins' topologies, which `python -m training.proteomes` computed ahead."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from numpy.typing import NDArray

from protlens.sources import bundled
from protlens.topology.segments import Topology

FILE = bundled.path("topology/proteomes")
HELD_OUT, ENSEMBLE = "held_out", "ensemble"  # whose ``chances`` they are
FIELDS = ("runs", "signal", "gpi_site", "confidence")


def keys(sequences: Sequence[str]) -> NDArray[np.uint64]:
    """What each sequence is filed under."""
    digests = (hashlib.blake2b(one.encode(), digest_size=8).digest() for one in sequences)
    return np.frombuffer(b"".join(digests), "<u8")


def packed(topology: Topology) -> tuple[object, ...]:
    """The ``FIELDS`` of a topology."""
    runs = "".join(f"{letter}{len(list(run))}" for letter, run in groupby(topology.letters))
    return runs, topology.signal, topology.gpi_site or 0, round(topology.confidence, 3)


def topologies(sequences: Sequence[str], method: str) -> list[Topology | None]:
    """Each sequence's by this method, or None if it is no bundled protein's."""
    rows = _index().get_indexer(keys(sequences))
    found = _columns(*(f"{method}_{field}" for field in FIELDS)).iloc[rows]
    return [
        Topology(_letters(runs), signal, site or None, confidence, method) if row >= 0 else None
        for row, (runs, signal, site, confidence) in zip(rows, found.to_numpy(), strict=True)
    ]


def chances(sequences: Sequence[str], whose: str) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Sequences × ``ARRANGEMENTS``, and which of the rows are filled."""
    rows = _index().get_indexer(keys(sequences))
    return _chances(whose)[rows].astype(np.float32) * (rows >= 0)[:, None], rows >= 0


@cache
def _chances(whose: str) -> NDArray[np.float16]:
    lists = pq.read_table(FILE, columns=[whose])[whose].combine_chunks()
    return lists.flatten().to_numpy().reshape(len(lists), -1)


def _letters(runs: str) -> str:
    return "".join(letter * int(count) for letter, count in re.findall(r"(\D)(\d+)", runs))


@cache
def _columns(*names: str) -> pd.DataFrame:
    return pd.read_parquet(FILE, columns=list(names))


@cache
def _index() -> pd.Index:
    return pd.Index(_columns("key")["key"])

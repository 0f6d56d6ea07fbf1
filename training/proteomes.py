"""Computes the bundled proteins' topologies ahead. Run it after any change to the predictor.

    python -m training.proteomes WORK

It takes half an hour on two cores, and resumes from what it has kept in the folder WORK.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from protlens.sources import bundled
from protlens.topology import held_out, networks, shipped
from protlens.topology.predictor import TopologyPredictor
from protlens.topology.segments import METHODS
from training.resuming import kept

_PART = 2000  # proteins between saves


def _chances(whose: str, proteins: pd.DataFrame) -> pd.DataFrame:
    sequences, members = proteins["sequence"].tolist(), [networks.MEMBERS] * len(proteins)
    if whose == shipped.HELD_OUT:
        members = held_out.members_for(proteins["accession"].tolist(), sequences)[:, None].tolist()
    return pd.DataFrame({whose: list(held_out.chances(sequences, members).astype(np.float16))})


def _topologies(method: str, proteins: pd.DataFrame) -> pd.DataFrame:
    found = TopologyPredictor(method).predict(proteins["sequence"].tolist())
    return pd.DataFrame(map(shipped.packed, found), columns=shipped.FIELDS).add_prefix(f"{method}_")


def main(work: Path) -> None:
    """Write ``shipped.FILE``."""
    work.mkdir(parents=True, exist_ok=True)
    proteins = pd.concat(bundled.read(f"{species}_proteins") for species in ("human", "mouse"))
    proteins = proteins.drop_duplicates("sequence")
    steps = dict.fromkeys((shipped.HELD_OUT, shipped.ENSEMBLE), _chances)
    columns = [pd.DataFrame({"key": shipped.keys(proteins["sequence"].tolist())})]
    for name, step in (steps | dict.fromkeys(METHODS, _topologies)).items():
        parts = (
            kept(work / f"{name}-{at}.parquet", partial(step, name, proteins[at : at + _PART]))
            for at in range(0, len(proteins), _PART)
        )
        columns.append(pd.concat(parts, ignore_index=True))
    table = pd.concat(columns, axis=1)
    table.to_parquet(shipped.FILE, index=False, compression="zstd", compression_level=19)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Rebuild the weights in data/topology.

    python -m training DATA WORK

DATA holds the four training sets. WORK keeps each finished step, so that a run can be resumed.
"""

import argparse
import shutil
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import torch

from protlens.models import esm
from protlens.sources import bundled
from protlens.topology import networks
from protlens.topology.segments import ESM, FAST
from training import calibration, embedding, examples, fitting, folds, network
from training.resuming import kept

STEPS = {FAST: 4000, ESM: 2000}


def _train(
    method: str, number: int, table: pd.DataFrame, states: np.ndarray | None, work: Path, seed: int
) -> None:
    if not (file := work / f"{method}_{number}.onnx").exists():
        torch.set_num_threads(1)  # so that the result does not depend on the number of cores
        torch.set_flush_denormal(True)
        fitted = fitting.fit(table[table["fold"] != number], STEPS[method], seed + number, states)
        checksum = esm.checksum(networks.LANGUAGE_MODEL) if method == ESM else ""
        network.export(fitted, file, checksum)


def main(data: Path, work: Path, seed: int) -> None:
    """Assign folds, train and calibrate each method's members, and put them in place."""
    work.mkdir(parents=True, exist_ok=True)
    assigned = kept(work / "folds.parquet", partial(folds.assign, data, seed))
    table = kept(work / "examples.parquet", partial(examples.load, data, assigned))
    for method in STEPS:
        chosen, states = embedding.embedded(table, work, seed) if method == ESM else (table, None)
        joblib.Parallel(-1)(
            joblib.delayed(_train)(method, number, chosen, states, work, seed)
            for number in networks.MEMBERS
        )
        right = calibration.calibrate(table, method, work, seed)
        print(f"{method}, right out of fold:", right.round(3).to_dict(), flush=True)
    networks.FOLDER.mkdir(exist_ok=True)
    for file in work.glob("*.onnx"):
        shutil.copy(file, networks.FOLDER)
    np.save(folds.RECORD, assigned["fold"].to_numpy())
    human = bundled.read("human_proteins")[["accession"]].merge(assigned[["accession", "fold"]])
    human.to_parquet(networks.FOLDER / "folds.parquet", compression="zstd")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    main(**vars(parser.parse_args()))

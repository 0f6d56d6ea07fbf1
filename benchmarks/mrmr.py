"""Ranking the mouse paper's 756 features, beside mrmrs and mrmr-selection."""

import argparse
from typing import Any

import numpy as np
import pandas as pd
from joblib.externals.loky import get_reusable_executor

from benchmarks.timing import Table, empty_home, isolated, peer, ratio, watch
from protlens.catalog import open_study
from protlens.evidence import Evidence
from protlens.features import representation
from protlens.selection import mrmr

PEERS = ("mrmrs", "mrmr-selection")


def _ours(X: Any, Y: Any, criterion: str) -> Any:
    mrmr.rank(X[:, :2], Y, criterion)  # imports are outside the peers' clocks too
    with watch() as measured:
        measured.value = mrmr.rank(X, Y, criterion)[0]
    return measured


def _mrmr_selection(X: Any, y: Any) -> Any:
    from mrmr import mrmr_classif

    with watch() as measured:
        measured.value = mrmr_classif(
            pd.DataFrame(X), pd.Series(y), X.shape[1], show_progress=False
        )
    get_reusable_executor().shutdown()  # its idle workers would hold this process for five minutes
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    peers = parser.parse_args().peers
    with empty_home():
        study = open_study("mouse-function")
        train = (study.table("benchmark")["split"] == "train").to_numpy()
        evidence, Y = Evidence(study, study.benchmark[train]), study.truth[train]
        X = representation.matrix(study, evidence, ["domain-word2vec", "network"]).values
    rows, y = np.nonzero(Y)
    table = Table(
        f"mRMR: {X.shape[1]} features, {len(X):,} proteins, {len(y):,} label copies",
        *(
            "Program",
            "Criterion",
            "Time",
            "Peak memory",
            "Time over mid's",
            "Top 100 shared with fcq",
        ),
    )
    mid, fcq = (isolated(_ours, X, Y, criterion).value for criterion in mrmr.CRITERIA)

    def show(program: str, criterion: str, run: Any) -> None:
        shared = len(set(run.value[:100]) & set(fcq.value[:100]))
        table.row(program, criterion, run.time, run.memory, ratio(run, mid), shared)

    show("ProtLens", "mid", mid)
    show("ProtLens", "fcq", fcq)
    if "mrmrs" in peers:
        show("mrmrs", "fcq", peer("mrmrs", X=X[rows], y=y))
    if "mrmr-selection" in peers:
        show("mrmr-selection", "fcq", isolated(_mrmr_selection, X[rows], y).value)


if __name__ == "__main__":
    main()

"""Five folds that keep each family together, over the training sets and the human proteome."""

from pathlib import Path

import numpy as np
import pandas as pd

from protlens.homology import families, search
from protlens.sources import bundled

SETS = ("tmbed", "human_features", "signalp5", "netgpi")
FOLDS = 5
# The shipped weights' folds, a number for each row of ``proteins``. They cannot be assigned again:
# any change to the search moves a few families, and with them most others.
RECORD = Path(__file__).with_name("folds.npy")


def read(data: Path, name: str) -> pd.DataFrame:
    """One of the ``SETS``, with empty cells as empty text."""
    return pd.read_csv(data / f"{name}.tsv.gz", sep="\t", keep_default_na=False)


def proteins(data: Path) -> pd.DataFrame:
    """Each ``accession`` with its longest ``sequence``, which stands for it."""
    tables = [bundled.read("human_proteins"), *(read(data, name) for name in SETS)]
    every = pd.concat([table[["accession", "sequence"]] for table in tables], ignore_index=True)
    longest = every["sequence"].str.len().groupby(every["accession"]).idxmax()
    return every.loc[longest].reset_index(drop=True)


def recorded(data: Path) -> pd.DataFrame:
    """``proteins``, each with the ``fold`` that it had when the shipped weights were trained."""
    return proteins(data).assign(fold=np.load(RECORD))


def assign(data: Path, seed: int) -> pd.DataFrame:
    """Each accession's ``family`` and ``fold``."""
    every = proteins(data)
    sequences, rows = every["sequence"].tolist(), np.arange(len(every))
    family = families.joined(sequences, search.Index(sequences).across(rows, rows, 10))
    # The largest families go first, each to the fold that has the fewest proteins so far.
    sizes, totals = np.bincount(family), np.zeros(FOLDS)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold = np.empty(len(sizes), np.int8)
    for each in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold[each] = totals.argmin()
        totals[fold[each]] += sizes[each]
    return pd.DataFrame({"accession": every["accession"], "family": family, "fold": fold[family]})

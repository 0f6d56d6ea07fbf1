"""Topology: how often it is right, and how quick it is beside TMHMM.

    python -m benchmarks.topology [accuracy] [signals] [speed] [fast | esm]

PROTLENS_MIRROR is the folder with deeptmhmm.tsv.gz. Beside it lies `training`, with the four sets.
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import matthews_corrcoef

import protlens
from benchmarks import commands
from benchmarks.development import reference
from benchmarks.timing import Table, measure, peer, ratio
from protlens import settings
from protlens.compute.threads import spread
from protlens.homology import families, search
from protlens.sources import bundled
from protlens.topology import agreement, networks
from protlens.topology.predictor import TopologyPredictor
from protlens.topology.segments import ESM, METHODS, Topology
from training import folds

TYPES = ("TM", "SP+TM", "BETA", "SP", "GLOB")
_HITS = 20


def training_data() -> Path:
    return Path(settings.mirror() or ".").parent / "training"


@cache
def _training() -> pd.DataFrame:
    return folds.recorded(training_data())


@cache
def _indexes() -> list[search.Index]:
    return [search.Index(rows["sequence"].tolist()) for _, rows in _training().groupby("fold")]


def unseen_by(sequences: list[str]) -> list[list[int]]:
    """For each sequence, the members that were trained on none of its relatives."""
    has = np.zeros((len(sequences), folds.FOLDS), bool)
    for fold, index in enumerate(_indexes()):
        has[families.close(index.search(sequences, _HITS))["query"], fold] = True
    return [[n for n in networks.MEMBERS if not np.delete(row, n).any()] for row in has]


def _predicted(method: str, sequences: pd.Series, members: pd.Series) -> list[Topology]:
    predictor = TopologyPredictor(method)
    return spread(lambda pair: predictor.topology(*pair), zip(sequences, members, strict=True))


def accuracy(methods: list[str]) -> None:
    test = reference("deeptmhmm.tsv.gz")
    test["members"] = unseen_by(test["sequence"].tolist())
    usable = test["members"].map(len)
    print(f"\nProteins by the number of members that may answer: {usable.value_counts().to_dict()}")
    test = test[usable > 0]
    counts = [f"{kind} ({(test['type'] == kind).sum():,})" for kind in TYPES]
    table, stated = Table("Whole topology right", "Method", *counts), {}
    for method in methods:
        found = _predicted(method, test["sequence"], test["members"])
        each = zip(found, test["labels"], strict=True)
        right = pd.Series([agreement.same(one.letters, true) for one, true in each], test.index)
        table.row(method, *right.groupby(test["type"]).mean()[list(TYPES)])
        stated[method] = right.to_frame("right").assign(stated=[one.confidence for one in found])
    table = Table("Calibration", "Method", "Confidence", "Proteins", "Mean stated", "Right")
    for method, rows in stated.items():
        for span, some in rows.groupby(pd.cut(rows["stated"], [0, 0.5, 0.7, 0.9, 0.97, 1])):
            table.row(method, span, len(some), some["stated"].mean(), some["right"].mean())


def signals(methods: list[str]) -> None:
    assigned = _training()[["accession", "fold"]]
    starts, ends = (
        folds.read(training_data(), name).drop(columns="fold").merge(assigned)
        for name in ("signalp5", "netgpi")
    )
    starts = starts[starts["type"] != "NO_SP"]
    groups = starts["type"].where(starts["kingdom"] != "EUKARYA", "eukaryotic")
    kinds = starts["type"].map({"SP": "Sec", "LIPO": "lipoprotein", "TAT": "Tat"})
    names = {
        "eukaryotic": "Eukaryotic",
        "SP": "Prokaryotic Sec",
        "LIPO": "Lipoprotein",
        "TAT": "Tat",
    }
    table = Table("Right kind and exact cut, out of fold", "Method", *names.values(), "GPI MCC")
    for method in methods:
        cut, anchored = (
            _predicted(method, rows["sequence"], rows["fold"].map(lambda fold: [fold]))
            for rows in (starts, ends)
        )
        exact = (starts["sp_end"] == [one.signal_end or 0 for one in cut]) & (
            kinds == [one.signal for one in cut]
        )
        mcc = matthews_corrcoef(ends["gpi"], [bool(one.gpi_site) for one in anchored])
        table.row(method, *exact.groupby(groups).mean()[list(names)], mcc)


def speed(methods: list[str]) -> None:
    proteins = bundled.read("human_proteins")
    # With a residue more, as the bundled sequences' own topologies would only be read.
    entries = (">" + proteins["accession"] + "\n" + proteins["sequence"] + "G\n").tolist()
    table = Table("By command", "Method", "One sequence", "Proteome", "Memory", "Beside TMHMM")
    tmhmm = peer("tmhmm", sequences=np.array("\n".join(proteins["sequence"])))
    table.row("pyTMHMM, no probabilities", "", tmhmm.time, tmhmm.memory, "")
    lengths = proteins["sequence"].str.len()
    [hard] = proteins.index[proteins["gene"] == "SLC6A4"]  # 630 residues, which need every pass
    with tempfile.TemporaryDirectory() as folder:
        (one := Path(folder, "one.fasta")).write_text(entries[hard])
        for method in methods:
            stride = 4 if method == ESM else 1  # its time is scaled up from every fourth protein
            (every := Path(folder, "all.fasta")).write_text("".join(entries[::stride]))
            single = commands.run("topology", one, "--method", method, runs=3)
            whole = commands.run("topology", every, "--method", method)
            whole.seconds *= lengths.sum() / lengths[::stride].sum()
            table.row(method, single.time, whole.time, whole.memory, ratio(tmhmm, whole))
    table = Table("In Python, second call", "Method", "One id", "300 ids")
    ids = proteins["accession"].sample(300, random_state=0).tolist()
    for method in methods:
        calls = [
            measure(protlens.predict_topology, q, method=method) for q in ("EGFR", "EGFR", ids)
        ]
        table.row(method, *(call.time for call in calls[1:]))


if __name__ == "__main__":
    sections = [one for one in (accuracy, signals, speed) if one.__name__ in sys.argv]
    for section in sections or (accuracy, signals, speed):
        section([name for name in METHODS if name in sys.argv] or list(METHODS))

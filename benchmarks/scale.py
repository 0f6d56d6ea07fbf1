"""Each step on a generated study and on one ten times its size, then a long stream of queries.

    python -m benchmarks.scale [--home FOLDER] [--stream SEQUENCES]

With --home the studies are kept there, for `benchmarks.pages --home FOLDER --study large`.
"""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from benchmarks import generated
from benchmarks.timing import PROTLENS, Measured, Table, command, isolated, ratio
from protlens import catalog
from protlens.evidence import Evidence
from protlens.features import representation
from protlens.features.network import network_embedding
from protlens.homology.families import families
from protlens.selection import mrmr

WARM = {"proteins": 300, "nodes": 900, "edges": 9000}  # so that nothing timed compiles


def write_fasta(path: Path, records: Iterable[tuple[object, str]]) -> Path:
    with path.open("w") as stream:
        stream.writelines(f">{name}\n{sequence}\n" for name, sequence in records)
    return path


def write_files(folder: Path, size: dict[str, int]) -> list[object]:
    """The options that import a generated study. Its queries are relatives of its proteins."""
    tables = generated.tables(**size)
    sequences = tables["sequences"]
    write_fasta(folder / "sequences", sequences.itertuples(index=False))
    write_fasta(folder / "queries", enumerate(sequences["sequence"][::7].str[3:]))
    tables["network"] = tables["edges"][["source", "target", "weight"]]
    tables["aliases"] = tables["nodes"].rename(columns={"node": "alias"})
    roles = ["labels", "domains", "network", "aliases"]
    for role in roles:
        pd.DataFrame(tables[role]).to_csv(folder / role, sep="\t", index=False)
    return [part for role in [*roles, "sequences"] for part in (f"--{role}", folder / role)]


def embed(name: str) -> None:
    network_embedding(catalog.open_study(name))


def rank(name: str) -> None:
    study = catalog.open_study(name)
    features = representation.matrix(study, Evidence(study, study.benchmark), ["network"])
    mrmr.rank(features.values, study.truth)


def cluster(name: str) -> None:
    families(catalog.open_study(name))


def steps(name: str, folder: Path, size: dict[str, int]) -> dict[str, Callable[[], Measured]]:
    (folder := folder / name).mkdir()
    options = write_files(folder, size)
    return {
        "import": lambda: command([PROTLENS, "import", name, *options, "--replace"]),
        "network embedding": lambda: isolated(embed, name),
        "mRMR, 500 features": lambda: isolated(rank, name),
        "evaluate fusion": lambda: command([PROTLENS, "evaluate", name]),
        "family folds": lambda: isolated(cluster, name),
        "predict a seventh as many": lambda: command(
            [PROTLENS, "predict", name, folder / "queries"]
        ),
    }


def stream(folder: Path, count: int) -> None:
    table = Table("A stream of queries, against the smallest study", "Sequences", "Time", "Memory")
    pool = generated.sequences(10_000)
    for size in (count // 50, count):
        # The number makes each one new.
        records = ((n, pool[n % len(pool)] + "A" * (n // len(pool))) for n in range(size))
        file = write_fasta(folder / "stream", records)
        done = command([PROTLENS, "predict", "warm", file, "--out", folder / "stream.tsv"])
        table.row(f"{size:,}", done.time, done.memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--stream", type=int, default=1_000_000, help="0 for none")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["PROTLENS_HOME"] = str(arguments.home or folder / "home")
        for work in steps("warm", folder, WARM).values():
            work()
        tenth, large = (
            steps("tenth", folder, generated.TENTH),
            steps("large", folder, generated.LARGE),
        )
        table = Table("Ten times the size", "Step", "A tenth", "Whole", "Ratio", "Memory, whole")
        for name in tenth:
            small, big = tenth[name](), large[name]()
            table.row(name, small.time, big.time, ratio(big, small), big.memory)
        if arguments.stream:
            stream(folder, arguments.stream)


if __name__ == "__main__":
    main()

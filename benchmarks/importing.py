"""Importing: STRING's 13.7M human rows through the command, and each reader beside its peers.

python -m benchmarks.importing [string] [readers]
"""

import gzip
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.io.arff
from Bio import SeqIO
from Bio.SeqIO.FastaIO import SimpleFastaParser
from Bio.UniProt import GOA

from benchmarks import import_files, timing
from protlens.formats import queries, readers
from protlens.importing import edges
from protlens.study import COMBINED

ROWS = 13_715_404  # in STRING 12.0 for human


def string(folder: Path) -> None:
    labels = import_files.labels(folder / "labels.tsv")
    aliases = import_files.aliases(folder / "aliases.txt.gz")
    plain = import_files.links(folder / "plain.txt.gz", ROWS, {})
    detailed = import_files.links(folder / "detailed.txt.gz", ROWS, import_files.CHANNELS)
    title = f"protlens import, {ROWS:,} generated STRING rows, gzipped, into an empty database"
    table = timing.Table(title, "Files", "Time", "Peak memory")
    for name, options in {
        "plain links": ["--network", plain],
        "detailed links": ["--network", detailed],
        "detailed links and 3.9M aliases": ["--network", detailed, "--aliases", aliases],
    }.items():
        with timing.empty_home():
            run = timing.command([timing.PROTLENS, "import", "human", "--labels", labels, *options])
        table.row(name, run.time, run.memory)


def our_links(path: Path) -> int:
    contents = readers.read(path, "network")
    assert contents.links is not None
    return len(edges.table(contents.links, contents.tables["nodes"]["id"].tolist(), 0, COMBINED))


def pandas_links(path: Path) -> int:
    """Each pair once, whichever way round and however often it is listed."""
    links = pd.read_csv(path, sep=" ", engine="pyarrow")
    codes, names = pd.concat([links["protein1"], links["protein2"]]).factorize()
    ends = codes.reshape(2, -1)
    return len(links["combined_score"].groupby(ends.min(0) * len(names) + ends.max(0)).max())


def our_rows(path: Path, role: readers.Role) -> int:
    return len(readers.read(path, role).tables[role])


def our_queries(path: Path) -> int:
    return sum(1 for _ in queries.read(path))


def biopython_records(path: Path) -> int:
    with gzip.open(path, "rt") as stream:
        return sum(1 for _ in SeqIO.parse(stream, "fasta"))


def biopython_strings(path: Path) -> int:
    with gzip.open(path, "rt") as stream:
        return len(list(SimpleFastaParser(stream)))


def biopython_gaf(path: Path) -> int:
    with gzip.open(path, "rt") as stream:
        return len([(row["DB_Object_ID"], row["GO_ID"]) for row in GOA.gafiterator(stream)])


def pandas_gaf(path: Path) -> int:
    return len(pd.read_csv(path, sep="\t", header=None, skiprows=1, engine="pyarrow"))


def pandas_vectors(path: Path) -> int:
    return len(pd.read_csv(path, index_col=0, engine="pyarrow").to_numpy(np.float32))


def scipy_arff(path: Path) -> int:
    return len(scipy.io.arff.loadarff(path)[0])


def beside_peers(folder: Path) -> None:
    links = import_files.links(folder / "plain.txt.gz", ROWS, {})
    fasta = import_files.fasta(folder / "proteins.fa.gz", 100_000)
    gaf = import_files.gaf(folder / "goa.gaf.gz", 800_000)
    vectors = import_files.vectors(folder / "vectors.csv", 19_000, 640)
    arff = import_files.arff(folder / "meka.arff", 6_872, 756)
    pandas = "pandas, Arrow engine"
    jobs: list[tuple[str, tuple[Any, ...], dict[str, Callable[[Path], int]]]] = [
        ("STRING links, 13.7M rows, to pairs", (our_links, links), {pandas: pandas_links}),
        (
            "FASTA, 100,000 proteins, for a study",
            (our_rows, fasta, "sequences"),
            {"Biopython SimpleFastaParser": biopython_strings},
        ),
        ("The same, to predict", (our_queries, fasta), {"Biopython SeqIO": biopython_records}),
        (
            "GAF, 800,000 rows",
            (our_rows, gaf, "terms"),
            {pandas: pandas_gaf, "Biopython": biopython_gaf},
        ),
        ("Vectors, 19,000 × 640", (our_rows, vectors, "vectors"), {pandas: pandas_vectors}),
        ("ARFF, 6,872 × 780", (our_rows, arff, "vectors"), {"SciPy": scipy_arff}),
    ]
    table = timing.Table(
        "Readers; only ours checks what it reads",
        *("File", "Ours", "Memory", "Peer", "Its time", "Its memory", "Speed-up", "Same rows"),
    )
    for name, job, peers in jobs:
        ours = timing.isolated(*job)
        for peer, function in peers.items():
            theirs = timing.isolated(function, job[1])
            table.row(
                *(name, ours.time, ours.memory, peer, theirs.time, theirs.memory),
                timing.ratio(theirs, ours),
                "yes" if ours.value == theirs.value else "NO",
            )


if __name__ == "__main__":
    parts = {"string": string, "readers": beside_peers}
    with tempfile.TemporaryDirectory() as temporary:
        for part in sys.argv[1:] or parts:
            parts[part](Path(temporary))

"""Generated files in the layouts and at the sizes that users import."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from isal import igzip

PROTEINS = 19_699  # as in STRING 12.0 for human
# The share of pairs that have a score in each channel.
CHANNELS = {
    "neighborhood": 0.06,
    "fusion": 0.01,
    "cooccurence": 0.03,
    "coexpression": 0.7,
    "experimental": 0.5,
    "database": 0.08,
    "textmining": 0.85,
}


def string_ids(count: int = PROTEINS) -> pa.Array:
    return pa.array([f"9606.ENSP{i:011d}" for i in range(count)])


def write(path: Path, table: pa.Table, separator: str = "\t", header: str = "") -> Path:
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="none"
    )
    with igzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as stream:
        stream.write(f"{header or separator.join(table.column_names)}\n".encode())
        pyarrow.csv.write_csv(table, stream, options)
    return path


def links(path: Path, rows: int, channels: dict[str, float]) -> Path:
    """Each pair in both directions, in order of the first protein, as STRING writes them."""
    if path.exists():
        return path
    rng = np.random.default_rng(0)
    ends = np.sort(rng.integers(PROTEINS, size=(int(rows * 0.53), 2)), axis=1)
    pairs = np.sort((ends[:, 0] * PROTEINS + ends[:, 1])[ends[:, 0] != ends[:, 1]])
    pairs = rng.permutation(pairs[np.diff(pairs, prepend=-1) > 0])[: rows // 2]
    first, second = (end.astype(np.int16) for end in np.divmod(pairs, PROTEINS))
    order = np.argsort(np.concatenate([first, second]), kind="stable")
    columns = {
        "protein1": pa.DictionaryArray.from_arrays(np.append(first, second)[order], string_ids()),
        "protein2": pa.DictionaryArray.from_arrays(np.append(second, first)[order], string_ids()),
    }
    for channel, share in (channels | {"combined_score": 1}).items():
        scores = np.minimum(150 + rng.exponential(120, len(pairs)), 999).astype(np.int16)
        columns[channel] = np.tile(scores * (rng.random(len(pairs)) < share), 2)[order]
    return write(path, pa.table(columns), " ")


def labels(path: Path, proteins: int = PROTEINS) -> Path:
    classes = np.random.default_rng(1).integers(12, size=proteins)
    table = {"id": string_ids(proteins), "label": [f"class {number}" for number in classes]}
    return write(path, pa.table(table))


def aliases(path: Path, each: int = 200) -> Path:
    """STRING's human aliases have about 200 rows a protein, and repeat a name for each source."""
    sources = ["UniProt_AC", "UniProt_GN_Name", "Ensembl_transcript", "Ensembl_protein_id"]
    protein, slot = np.divmod(np.arange(PROTEINS * each), each)
    table = {
        "id": string_ids().take(protein),
        "alias": [f"N{number:09d}" for number in (protein * each + slot // 2).tolist()],
        "source": pa.array(sources).take(np.where(slot < 4, slot // 2, 2 + slot % 2)),
    }
    return write(path, pa.table(table), header="#string_protein_id\talias\tsource")


def fasta(path: Path, proteins: int) -> Path:
    rng = np.random.default_rng(2)
    letters = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)
    pool = rng.choice(letters, 1 << 22).tobytes().decode()
    lengths = np.minimum(rng.lognormal(6, 0.7, proteins).astype(int) + 30, 30_000)
    with igzip.open(path, "wt", 1) as stream:
        for i, (start, length) in enumerate(
            zip(rng.integers(1 << 21, size=proteins), lengths, strict=True)
        ):
            stream.write(f">sp|Q{i:05d}|P{i}_HUMAN Protein {i} OS=Homo sapiens OX=9606 GN=G{i}\n")
            end = start + length
            stream.writelines(f"{pool[j : min(j + 60, end)]}\n" for j in range(start, end, 60))
    return path


def gaf(path: Path, rows: int) -> Path:
    terms = np.random.default_rng(3).integers(20_000, size=rows).tolist()
    with igzip.open(path, "wt", 1) as stream:
        stream.write("!gaf-version: 2.2\n")
        stream.writelines(
            f"UniProtKB\tQ{i // 40:05d}\tG{i // 40}\tenables\tGO:{term:07d}\tPMID:{i}\tIDA\t\tF\t"
            f"Name {i // 40}\tS{i // 40}|T{i // 40}\tprotein\ttaxon:9606\t20240101\tUniProt\t\t\n"
            for i, term in enumerate(terms)
        )
    return path


def vectors(path: Path, proteins: int, dimensions: int) -> Path:
    values = np.random.default_rng(4).standard_normal((dimensions, proteins), np.float32)
    columns = {"id": string_ids(proteins)} | {f"d{i}": row for i, row in enumerate(values)}
    return write(path, pa.table(columns), ",")


def arff(path: Path, proteins: int, dimensions: int) -> Path:
    rng = np.random.default_rng(5)
    columns: dict[str, np.ndarray] = {f"l{i}": rng.integers(2, size=proteins) for i in range(24)}
    columns |= {f"d{i}": rng.standard_normal(proteins, np.float32) for i in range(dimensions)}
    declared = [f"@attribute {name} {'{0,1}' if name[0] == 'l' else 'numeric'}" for name in columns]
    header = "\n".join(["@relation 'generated: -C 24'", *declared, "@data"])
    return write(path, pa.table(columns), ",", header)

"""A whole study as one zip file: ``study.json`` and a Parquet file for each table."""

import io
import json
import zipfile
from dataclasses import asdict
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from protlens.compute.membership import among
from protlens.compute.progress import track
from protlens.errors import InputError
from protlens.formats import limits
from protlens.formats.source import Source, name_of
from protlens.study import TABLES, Info, Study

FORMAT = 3
_MANIFEST = "study.json"
_OPTIONAL = {("proteins", "gene"), ("proteins", "name"), ("scheme", "code"), ("glossary", "name")}


def write(study: Study, stream: BinaryIO) -> None:
    """Write the zip file to the stream. Empty tables and computed results are left out."""
    with zipfile.ZipFile(stream, "w") as archive:
        tables = list(filter(study.has, TABLES))
        about = {"study": study.name, "info": asdict(study.info), "tables": tables}
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT} | about, indent=2))
        for name in track(tables, "Exporting"):
            with archive.open(f"{name}.parquet", "w", force_zip64=True) as member:
                study.table(name).to_parquet(member, index=False, compression="zstd")


def content(study: Study) -> bytes:
    """The bytes of the zip file that ``write`` makes."""
    write(study, stream := io.BytesIO())
    return stream.getvalue()


def read(name: str, source: Source) -> Study:
    """The archive's study under a new name, with the same digests and so the same artifacts."""
    file = name_of(source)
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(member.file_size for member in archive.filelist) > limits.FILE:
                raise InputError(f"{file} is past the limit of {limits.FILE >> 30} GB unpacked.")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise InputError(f"{file} is from a newer ProtLens. Upgrade to import it.")
            info = _info(manifest["info"])
            tables = {t: _table(archive, t) for t in track(manifest["tables"], "Reading")}
        study = Study.from_tables(name, info, **tables)
        check(study)
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except Exception as error:  # zip, JSON, Parquet and pandas each have many of their own
        raise InputError(
            f"{file} is not a whole study from `protlens export` ({error}). Export it again."
        ) from error
    return study


def _table(archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    parquet = pq.ParquetFile(io.BytesIO(archive.read(f"{name}.parquet")))
    if parquet.metadata.num_rows > 4 * limits.ROWS:  # a pair has a row for each channel
        raise ValueError(f"{name} is past the limit on rows")
    rows: pa.Table = parquet.read(list(TABLES[name]))
    for column in TABLES[name]:
        if rows[column].null_count and (name, column) not in _OPTIONAL:
            raise ValueError(f"{name} has an empty {column}")
    return rows.to_pandas(ignore_metadata=True, strings_to_categorical=name == "edges")


def _info(fields: dict[str, Any]) -> Info:
    defaults = asdict(Info("", taxon=0, derived_from=[]))
    for name, value in fields.items():
        if not isinstance(value, type(defaults[name])) and (name, value) != ("taxon", None):
            raise ValueError(f"its {name} is of the wrong type")
    return Info(**fields)


def check(study: Study) -> None:
    """What every method takes for granted, for an archive that someone has edited."""
    proteins = study.table("proteins")["accession"]
    vectors, weights = study.table("vectors")["vector"], study.table("edges")["weight"]
    rules = {
        "it has no labels": study.has("labels") and study.has("benchmark"),
        "it is past the limits on size": len(proteins) <= limits.PROTEINS
        and len(study.label_names) <= (limits.TERMS if study.has_ontology else limits.LABELS),
        "a term is repeated or not in the ontology": not study.has_ontology
        or (
            (terms := study.table("ontology")["term"]).is_unique
            and among(pd.Index(study.label_names), terms).all()
        ),
        "a label is repeated or not in the scheme": study.table("scheme")["label"].is_unique
        and study.table("labels")["label"].isin(study.label_names).all(),
        "a protein is repeated": all(
            study.table(name)["accession"].is_unique
            for name in ("proteins", "sequences", "benchmark", "nodes", "vectors", "taxa")
        ),
        "a labelled protein is not among the proteins": among(study.benchmark, proteins).all(),
        "a sequence is not of capital letters": (
            study.table("sequences")["sequence"].str.fullmatch("[A-Z]+").all()
        ),
        "the vectors differ in length or are not finite": len(set(map(len, vectors))) <= 1
        and all(np.isfinite(vector).all() for vector in vectors),
        "a weight is not above 0": ((weights > 0) & (weights < np.inf)).all(),
    }
    for fault, holds in rules.items():
        if not holds:
            raise ValueError(fault)

"""Artifacts as rows: NumPy, Parquet and JSON bytes, never a pickle."""

import io
import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from protlens.compute.checksums import to_json
from protlens.compute.remembering import remembered
from protlens.errors import StoreError
from protlens.store import database
from protlens.store.memory import paged

# DuckDB rewrites a table's last row group on every write. Short rows keep that group small.
_CHUNK = 128
_MEMORY = 400 << 20  # bytes of parts kept in a process


def candidates(kind: str, params: str) -> list[tuple[str, dict[str, str]]]:
    """The key and the inputs of each artifact of this kind with these parameters."""
    return _index(database.stamp(), kind).get(params, [])


@lru_cache(maxsize=64)
def _index(stamp: object, kind: str) -> dict[str, list[tuple[str, dict[str, str]]]]:
    with database.reading() as connection:
        rows = connection.execute(
            "SELECT params, key, inputs FROM data.artifacts WHERE kind = ? ORDER BY id", [kind]
        ).fetchall()
    index: dict[str, list[tuple[str, dict[str, str]]]] = {}
    for params, key, inputs in rows:
        index.setdefault(params, []).append((key, inputs))
    return index


def write(
    key: str, kind: str, params: str, inputs: Mapping[str, str], parts: Mapping[str, Any]
) -> None:
    """Store an artifact whole, unless its key is there already."""
    with database.writing() as connection:
        if connection.execute("FROM data.artifacts WHERE key = ?", [key]).fetchall():
            return
        tables = _result_tables(connection)
        [(number,)] = connection.execute("SELECT nextval('data.artifact_ids')").fetchall()
        layout: dict[str, Any] = {}
        buffer = io.BytesIO()
        for name, value in parts.items():
            start = buffer.tell()
            if isinstance(value, pd.DataFrame) and name in tables:
                connection.register("incoming", pa.Table.from_pandas(value, preserve_index=False))
                connection.execute(
                    f"INSERT INTO result.{name} BY NAME SELECT ? AS artifact, * FROM incoming",
                    [number],
                )
                layout[name] = ["rows", list(value.columns)]
            elif isinstance(value, pd.DataFrame):
                buffer.write(value.to_parquet())
                layout[name] = ["parquet", [start, buffer.tell()]]
            elif isinstance(value, np.ndarray):
                np.save(buffer, value, allow_pickle=False)
                layout[name] = ["npy", [start, buffer.tell()]]
            else:
                buffer.write(to_json(value).encode())
                layout[name] = ["json", [start, buffer.tell()]]
        size = buffer.tell()
        offsets = np.append(np.arange(0, size, _CHUNK), size)
        chunks = pa.LargeBinaryArray.from_buffers(
            pa.large_binary(),
            len(offsets) - 1,
            [None, pa.py_buffer(offsets), pa.py_buffer(buffer.getbuffer())],
        )
        connection.register("incoming", pa.table({"bytes": chunks}))
        connection.execute("INSERT INTO data.chunks SELECT ?, bytes FROM incoming", [number])
        connection.execute(
            "INSERT INTO data.artifacts VALUES (?, ?, ?, ?, MAP(?, ?), ?, ?, now())",
            [number, key, kind, params, [*inputs], [*inputs.values()], json.dumps(layout), size],
        )


def read(key: str) -> dict[str, Any]:
    """An artifact's parts."""
    return dict(_read(key))


def _size(parts: Mapping[str, Any]) -> int:
    return 1000 + sum(
        value.memory_usage(deep=True).sum()
        if isinstance(value, pd.DataFrame)
        else getattr(value, "nbytes", 0)
        for value in parts.values()
    )


@remembered(_MEMORY, size=_size)
def _read(key: str) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    with database.reading() as connection:
        found = connection.execute(
            "SELECT id, layout, bytes FROM data.artifacts WHERE key = ?", [key]
        ).fetchall()
        if not found:
            raise StoreError("A result was deleted, with its study, while in use. Try again.")
        [(number, layout, size)] = found
        # A scan keeps the order of insertion.
        chunks = connection.sql(f"SELECT bytes FROM data.chunks WHERE artifact = {number:d}")
        content, end = np.empty(size, np.uint8), 0
        for batch in chunks.to_arrow_reader(1 << 14):
            piece = np.frombuffer(_joined(batch["bytes"]), np.uint8)
            content[end : end + len(piece)], end = piece, end + len(piece)
        for name, (encoding, where) in json.loads(layout).items():
            if encoding != "rows":
                parts[name] = _decode(encoding, content[where[0] : where[1]].data)
            elif name in _result_tables(connection):
                rows = connection.sql(
                    f"FROM result.{name} WHERE artifact = {number:d} ORDER BY rowid"
                )
                parts[name] = paged(rows.to_arrow_table().select(where).to_pandas())
    return parts


def _joined(chunks: pa.Array) -> pa.Buffer:
    chunks = chunks.cast(pa.large_binary())
    return chunks.buffers()[2][: chunks.total_values_length]


def _decode(encoding: str, content: memoryview) -> Any:
    if encoding == "json":
        return json.loads(bytes(content))
    if encoding == "parquet":
        return paged(pd.read_parquet(pa.BufferReader(content)))
    array = paged(np.load(pa.BufferReader(content), allow_pickle=False))
    array.flags.writeable = False
    return array


def _result_tables(connection: database.Connection) -> set[str]:
    rows = connection.execute("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'result'")
    return {name for (name,) in rows.fetchall() if name.isidentifier()}


def sweep(connection: database.Connection) -> None:
    """Delete the artifacts that no stored study can use any more."""
    connection.execute(
        "DELETE FROM data.artifacts WHERE id NOT IN (SELECT id FROM data.usable_artifacts)"
    )
    for table in ["data.chunks", *(f"result.{name}" for name in _result_tables(connection))]:
        connection.execute(
            f"DELETE FROM {table} WHERE artifact NOT IN (SELECT id FROM data.artifacts)"
        )

"""Studies as rows. A table is stored once under its digest, however many studies have it."""

import json
from functools import lru_cache

import pandas as pd
import pyarrow as pa

from protlens.compute.checksums import to_json
from protlens.compute.remembering import remembered
from protlens.errors import InputError, StoreError
from protlens.store import artifact_rows, database
from protlens.store.memory import paged
from protlens.study import TABLES, Info, Study, conform

_MEMORY = 600 << 20  # bytes of tables kept in a process


def names() -> list[str]:
    """The stored studies, oldest first."""
    return list(_index(database.stamp()))


def load(name: str) -> Study | None:
    """The stored study, or None. Its tables are read when they are asked for."""
    if (found := _index(database.stamp()).get(name)) is None:
        return None
    info, digests, _ = found
    return Study(name, info, digests, lambda table: _table(table, digests[table]).copy(deep=False))


def edition(name: str) -> str | None:
    """The edition that a built-in study was stored as; None if there is no such study."""
    found = _index(database.stamp()).get(name)
    return found[2] if found else None


def save(study: Study, replace: bool = False, edition: str = "") -> None:
    """Store a study whole. Replacing one keeps the artifacts that its change does not touch.

    A new ``edition`` of a built-in study, which its user did not ask for, keeps them all.
    """
    tables = {name: study.table(name) for name in TABLES}
    with database.writing() as connection:
        earlier = connection.execute(
            "SELECT created FROM data.studies WHERE study = ?", [study.name]
        ).fetchone()
        if edition:
            connection.execute(
                "INSERT INTO data.editions SELECT study, digests FROM data.studies WHERE study = ?",
                [study.name],
            )
        replaced = _remove(connection, study.name)
        if replaced and not replace:
            raise InputError(
                f"A study called '{study.name}' exists. Choose another name, or use --replace."
            )
        known = dict(connection.execute("SELECT digest, name FROM data.tables").fetchall())
        for name, rows in tables.items():
            if (digest := study.digests[name]) not in known:
                connection.execute("INSERT INTO data.tables VALUES (?, ?)", [digest, name])
                if len(rows):
                    connection.register("incoming", pa.Table.from_pandas(rows))
                    connection.execute(
                        f"INSERT INTO data.{name} BY NAME SELECT ? AS digest, * FROM incoming",
                        [digest],
                    )
        connection.execute(
            "INSERT INTO data.studies VALUES (?, ?, MAP(?, ?), coalesce(?, now()), ?)",
            [
                *(study.name, to_json(study.info), [*study.digests], [*study.digests.values()]),
                *(earlier[0] if earlier and edition else None, edition),
            ],
        )
        if replaced:
            _sweep(connection)


def delete(name: str) -> None:
    """Delete a study, with the data and artifacts that no other study shares."""
    with database.writing() as connection:
        if not _remove(connection, name):
            raise InputError(f"There is no study called '{name}'. See `protlens studies`.")
        connection.execute("DELETE FROM data.editions WHERE study = ?", [name])
        _sweep(connection)


def _remove(connection: database.Connection, name: str) -> bool:
    deleted = connection.execute("DELETE FROM data.studies WHERE study = ? RETURNING 1", [name])
    return bool(deleted.fetchall())


def _sweep(connection: database.Connection) -> None:
    for name in ["tables", *TABLES]:
        connection.execute(
            f"DELETE FROM data.{name} "
            "WHERE digest NOT IN (SELECT unnest(map_values(digests)) FROM data.studies)"
        )
    connection.execute(
        "DELETE FROM data.sequence_vectors "
        "WHERE md5 NOT IN (SELECT md5(sequence) FROM data.sequences)"
    )
    artifact_rows.sweep(connection)


@lru_cache(maxsize=4)
def _index(stamp: object) -> dict[str, tuple[Info, dict[str, str], str]]:
    with database.reading() as connection:
        rows = connection.execute(
            "SELECT study, info, digests, edition FROM data.studies ORDER BY created"
        ).fetchall()
    return {name: (Info(**json.loads(info)), digests, of) for name, info, digests, of in rows}


@remembered(_MEMORY, size=lambda table: table.memory_usage(deep=True).sum())
def _table(name: str, digest: str) -> pd.DataFrame:
    with database.reading() as connection:
        if not connection.execute("FROM data.tables WHERE digest = ?", [digest]).fetchall():
            raise StoreError("The study was replaced or deleted while in use. Try again.")
        # A scan keeps the order of insertion.
        rows = connection.sql(
            f"SELECT * EXCLUDE (digest) FROM data.{name} WHERE digest = $1", params=[digest]
        ).to_arrow_reader(1 << 20)
        batches = [_compact(batch) if name == "edges" else batch for batch in rows]
    return paged(conform(name, pa.Table.from_batches(batches).to_pandas() if batches else None))


def _compact(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Text as categories, a batch at a time: a whole network as text can take gigabytes."""
    columns = [c if pa.types.is_floating(c.type) else c.dictionary_encode() for c in batch.columns]
    return pa.record_batch(columns, batch.schema.names)

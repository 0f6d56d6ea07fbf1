"""Short-lived connections to the database file.

DuckDB lets in either one writing process or any number of reading ones. So nothing keeps the file
open: each read or write connects, works and closes. A writer holds a turnstile while it waits, and
readers pass through that turnstile to connect, so that a busy dashboard cannot starve a job.
"""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import platformdirs
from filelock import FileLock

from protlens import settings
from protlens.compute.checksums import digest
from protlens.compute.progress import report
from protlens.errors import StoreError
from protlens.formats import files
from protlens.store import revisions

if TYPE_CHECKING:
    import pandas as pd

Connection = duckdb.DuckDBPyConnection
PATIENCE = 30.0  # seconds to wait for another program to close the file

_OF_THE_FILE = (
    OSError,
    duckdb.IOException,
    duckdb.FatalException,
    duckdb.SerializationException,
    duckdb.TransactionException,
)
# How DuckDB says that another program has the file. On Windows, the second sentence is the
# system's and may be translated, and the third is there if DuckDB can tell which program it is.
_HELD = ("Could not set lock", "being used by another process", "File is already open in")
_FULL = ("No space left", "not enough space", "quota", "File too large")

_checked: dict[tuple[Path, int], Path] = {}  # a database, and the file to open for it


def path() -> Path:
    """The database file in this home, which may not exist yet."""
    return settings.home() / "protlens.duckdb"


def stamp() -> tuple[Any, ...]:
    """A value that changes whenever the database does: a key for caches."""
    stat = ready().stat()
    return (str(path()), stat.st_ino, stat.st_mtime_ns, path().with_suffix(".duckdb.wal").exists())


def writable() -> bool:
    """False where the home folder is served read-only."""
    return os.access(settings.home(), os.W_OK) or not settings.home().exists()


def exclusive(name: str) -> AbstractContextManager[Any]:
    """A lock among all threads and processes on this home, freed even if its holder is killed."""
    if not writable():
        raise StoreError(
            f"{settings.home()} is read-only, and this needs to write. Run `protlens build` before "
            "making it read-only, or set PROTLENS_HOME to a writable folder."
        )
    return FileLock(settings.home() / "locks" / name)


def turnstile() -> AbstractContextManager[Any]:
    """Hold this while connecting."""
    return exclusive("turnstile") if writable() else nullcontext()


@contextmanager
def reading() -> Iterator[Connection]:
    """A read-only connection. Do not compute, or open another, inside the block."""
    file = ready()
    with _plain_errors():
        with turnstile():
            connection = connect(file, read_only=True)
        with connection:
            yield connection


@contextmanager
def writing() -> Iterator[Connection]:
    """A connection in one transaction: all of the block is stored, or none of it."""
    file = ready()
    with _plain_errors(), exclusive("turnstile"), _transaction(file) as connection:
        yield connection


def compact() -> None:
    """Write the database afresh. DuckDB reuses the space of deleted rows, but never returns it."""
    file = ready()
    with _plain_errors(), exclusive("turnstile"), files.whole(file) as draft:
        connect(file, read_only=False).close()  # once those who are reading it have left
        copy(file, draft)


def copy(source: Path, target: Path, readable_by: str | None = None) -> None:
    """Copy a database's tables, views and comments to a new file, perhaps for an older DuckDB."""
    names = ["'" + str(file).replace("'", "''") + "'" for file in (source, target)]
    options = f"(STORAGE_VERSION '{readable_by}')" if readable_by else ""
    with duckdb.connect() as copier:
        copier.execute(
            f"ATTACH {names[0]} AS source (READ_ONLY); ATTACH {names[1]} AS copy {options}; "
            "COPY FROM DATABASE source TO copy"
        )


def query(sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    """The result of one of the product's own queries. A user's SQL never comes here."""
    with reading() as connection:
        return connection.execute(sql, parameters).df()


def ready() -> Path:
    """The database file, created or migrated to this release's format if need be."""
    file = path()
    if file.exists() and (file, file.stat().st_ino) in _checked:
        return _checked[file, file.stat().st_ino]
    migrations = _migrations()
    with _plain_errors(), turnstile():
        if not file.exists():
            # Built aside, so that a kill cannot leave half a database under the real name.
            draft = file.with_suffix(".new")
            draft.unlink(missing_ok=True)
            draft.with_suffix(".new.wal").unlink(missing_ok=True)
            _migrate(draft, migrations, 0)
            file.with_suffix(".duckdb.wal").unlink(missing_ok=True)
            draft.replace(file)
        version, views = _format(file)
        current = file
        if version < len(migrations) or views != _views():
            if writable():
                _migrate(file, migrations, version)
            else:
                current = _migrated_copy(file, migrations, version)
    _checked[file, file.stat().st_ino] = current
    return current


def _migrated_copy(file: Path, migrations: Sequence[Path], version: int) -> Path:
    """An earlier release's read-only database, in this release's format, in the user's cache."""
    folder = platformdirs.user_cache_path("protlens", ensure_exists=True)
    home, state = digest(str(file)), digest([file.stat().st_mtime_ns, _views()])
    copy = folder / f"{home}-{state}.duckdb"
    with FileLock(folder / home):
        if not copy.exists():
            for earlier in folder.glob(f"{home}-*"):
                earlier.unlink()
            with files.whole(copy) as draft:
                draft.touch(0o600)
                shutil.copyfile(file, draft)
                _migrate(draft, migrations, version)
    return copy


def verify(file: Path) -> None:
    """Raise a ``StoreError`` unless the file is a database that this release can read, whole."""
    with _plain_errors():
        _format(file)
        # DuckDB checks a block against its checksum when it reads it.
        with connect(file, read_only=True, memory_limit="200MB", threads=1) as connection:
            tables = connection.execute("SELECT schema_name, table_name FROM duckdb_tables()")
            for names in tables.fetchall():
                table = ".".join('"' + name.replace('"', '""') + '"' for name in names)
                connection.execute(f"SELECT max(hash(COLUMNS(*))) FROM {table}").fetchall()


def _format(file: Path) -> tuple[int, str]:
    """The format version of a database of ours, and the text of its views."""
    with connect(file, read_only=True) as connection:
        try:
            [(version, views)] = connection.sql("SELECT version, views FROM data.format").fetchall()
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise StoreError(
                f"{file} is not a ProtLens database. Move it, or set PROTLENS_HOME elsewhere."
            ) from error
    if version > (newest := len(_migrations())):
        raise StoreError(
            f"{file} has format {version}, from a newer ProtLens; this one reads up to "
            f"{newest}. Upgrade ProtLens, or set PROTLENS_HOME to another folder."
        )
    return version, views


def connect(file: Path, read_only: bool, **config: Any) -> Connection:
    """Connect, waiting up to ``PATIENCE`` for whoever has the file open."""
    started = time.monotonic()
    if read_only and settings.public():  # each thread of a query takes tens of megabytes
        config = {"threads": 1} | config
    while True:
        try:
            return duckdb.connect(file, read_only=read_only, config=config)
        except (duckdb.IOException, duckdb.ConnectionException) as error:
            if isinstance(error, duckdb.IOException) and not any(s in str(error) for s in _HELD):
                raise
            waited = time.monotonic() - started
            if waited > PATIENCE:
                raise StoreError(
                    f"Another program, such as a DuckDB shell, keeps {file} open. Close it and try "
                    "again; finished work is kept. `protlens snapshot` makes a copy to keep open."
                ) from error
            if waited > 2:
                report("Waiting for another program to close the database")
            time.sleep(0.01 if waited < 2 else 0.25)


def _migrations() -> list[Path]:
    return sorted((settings.RESOURCES / "sql" / "migrations").glob("*.sql"))


def _views() -> str:
    return revisions.view() + (settings.RESOURCES / "sql" / "views.sql").read_text(encoding="utf-8")


def _migrate(file: Path, migrations: Sequence[Path], version: int) -> None:
    with _transaction(file) as connection:
        for migration in migrations[version:]:
            connection.execute(migration.read_text(encoding="utf-8"))
        connection.execute(_views())
        connection.execute(
            "UPDATE data.format SET version = ?, views = ?", [len(migrations), _views()]
        )


@contextmanager
def _transaction(file: Path) -> Iterator[Connection]:
    with connect(file, read_only=False) as connection:
        connection.begin()
        yield connection
        connection.commit()


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.Error) as error:
        cause = str(error).partition("\n")[0]
        if not isinstance(error, _OF_THE_FILE) and "Corrupt" not in cause:
            raise
        if any(sign in cause for sign in _FULL):
            remedy = "The disk is full. Free some space and try again; finished work is kept."
        elif isinstance(error, OSError) or "Permission denied" in cause:
            remedy = "Set PROTLENS_HOME to a folder that you can write to."
        elif "Cannot open file" in cause:  # for a reason in the system's own language
            remedy = "Close any program that has it open, and check that you may write to it."
        else:
            remedy = "It seems damaged. Restore a copy, or move it away to start afresh."
        raise StoreError(f"Cannot use the database {path()} ({cause}). {remedy}") from error

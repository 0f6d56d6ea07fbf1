"""A copy of the database to keep open in another program, or to start a hosted demo from."""

import tempfile
from pathlib import Path

from protlens.errors import InputError, StoreError
from protlens.store import database

# Older than this release's own, so that the DuckDB of an R or pandas installation can read it.
_READABLE_BY = "v1.4.0"


def write(target: Path, replace: bool = False) -> None:
    """Copy everything, views and comments included. The file appears whole or not at all."""
    import duckdb

    source = database.ready()
    if target.exists() and target.samefile(source):
        raise InputError(f"{target} is the database itself. Choose another file.")
    if target.exists() and not replace:
        raise InputError(f"{target} exists. Choose another file, or pass --replace.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".snapshot-") as folder:
            draft = Path(folder) / "draft.duckdb"
            # The open reader keeps writers out, and only a connection of its own can write a copy.
            with database.reading(), duckdb.connect() as copier:
                copier.execute(
                    f"""
                    ATTACH {_quoted(source)} AS source (READ_ONLY);
                    ATTACH {_quoted(draft)} AS copy (STORAGE_VERSION '{_READABLE_BY}');
                    COPY FROM DATABASE source TO copy;
                    """
                )
            draft.replace(target)
    except OSError as error:
        raise StoreError(f"Cannot write {target} ({error.strerror}).") from error


def _quoted(file: Path) -> str:
    return "'" + str(file).replace("'", "''") + "'"

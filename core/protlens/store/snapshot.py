"""A copy of the database to keep open in another program, or to start a hosted demo from."""

from pathlib import Path

from protlens import files
from protlens.errors import InputError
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
    # The open reader keeps writers out, and only a connection of its own can write a copy.
    with files.whole(target) as draft, database.reading(), duckdb.connect() as copier:
        copier.execute(
            f"""
            ATTACH {_quoted(source)} AS source (READ_ONLY);
            ATTACH {_quoted(draft)} AS copy (STORAGE_VERSION '{_READABLE_BY}');
            COPY FROM DATABASE source TO copy;
            """
        )


def _quoted(file: Path) -> str:
    return "'" + str(file).replace("'", "''") + "'"

"""Reading the proteins that a user types or uploads. They stay in this session alone."""

from itertools import islice
from typing import BinaryIO

from pages.ui.session import is_visitor
from protlens.errors import InputError
from protlens.formats import queries


def newer(state: dict, typed: str, file: BinaryIO | None) -> str | BinaryIO:
    """The file or the text, whichever was given last. ``state`` remembers the earlier ones."""
    identity = getattr(file, "file_id", None)
    earlier_file, earlier_text = state.get("submitted", (None, ""))
    state["submitted"] = identity, typed
    retyped = typed.strip() and (typed != earlier_text or state.get("source") == typed)
    return file if file and (identity != earlier_file or not retyped) else typed


def read(
    source: str | BinaryIO, reading: queries.Reading, command: str, most: int = 0
) -> list[queries.Record]:
    """The records of the text or the file. Past the page's limit, ``command`` is recommended."""
    limit = most or (1_000 if is_visitor() else 50_000)
    if isinstance(source, str):
        stream = queries.read_text(source, reading)
    else:
        source.seek(0)
        stream = queries.read(source, reading)
    records = list(islice(stream, limit + 1))
    if len(records) > limit:
        raise InputError(f"This page takes {limit:,} proteins. For more, use `protlens {command}`.")
    return records

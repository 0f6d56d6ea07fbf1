"""A table written, a part at a time, in the format that its file's name says."""

import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from protlens.errors import InputError
from protlens.formats import files, spreadsheet, workbook

Write = Callable[[pd.DataFrame], object]

_SEPARATORS = {".csv": ",", **dict.fromkeys(["", ".tsv", ".tab", ".txt", ".out"], "\t")}


def check(path: Path) -> None:
    """Refuse a name that promises a format which is not written."""
    if path.suffix.lower() != ".xlsx" and suffix(path) not in _SEPARATORS:
        raise InputError(
            f"Cannot write {path.name} in the format that its name says. End it in .tsv, .csv or "
            ".xlsx; the first two may be followed by .gz."
        )


@contextmanager
def table(path: Path | None, header: bool = True) -> Iterator[Write]:
    """A function that appends rows to the file, which appears once whole, or else prints them."""
    if path and path.suffix.lower() == ".xlsx":
        with files.whole(path) as draft, workbook.writing(draft) as write:
            yield write
        return
    if path:
        check(path)
    with text(path) as stream:
        yield _delimited(stream, _SEPARATORS[suffix(path) if path else ""], header)


@contextmanager
def text(path: Path | None) -> Iterator[TextIO]:
    """A stream to the file, which appears once whole, or else to standard output."""
    if path is None:
        yield sys.stdout
        return
    if path.suffix.lower() == ".xlsx":
        raise InputError(f"This format is plain text, and cannot be written as {path.name}.")
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with files.whole(path) as draft, opener(draft, "wt", encoding="utf-8", newline="") as stream:
        yield stream


def suffix(path: Path) -> str:
    """The one that names the file's format, in lower case and before any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _delimited(stream: TextIO, separator: str, header: bool) -> Write:
    parts = count(int(not header))
    return lambda rows: stream.write(spreadsheet.to_csv(rows, separator, header=not next(parts)))

"""xlsx workbooks. A sheet is read as tab-separated text, in which a row keeps its number."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from protlens.compute.deferred import deferred
from protlens.errors import InputError
from protlens.formats import limits
from protlens.formats.source import Block, quoted

openpyxl = deferred("openpyxl")

SIGNATURE = b"PK\x03\x04"
OLD_SIGNATURE = b"\xd0\xcf\x11\xe0"
BREAK = "\u2028"  # stands for a line break within a cell
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")  # which XML cannot hold
_CELL = 32_767
_ROWS = 1 << 20  # the most that a sheet can have


def read(content: bytes, file: str, sheet: str | None, choice: bool) -> tuple[Block, list[str]]:
    """The named sheet, or else the only one that is more than prose, and a note that says which."""
    try:
        sheets = _sheets(content, file)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(
            f"{file} is a zip file, but no readable xlsx workbook. Unpack it, or save it again; "
            "an exported study is imported with --archive."
        ) from error
    tables = [name for name, lines in sheets.items() if not _is_prose(lines)]
    tables = tables or [name for name, lines in sheets.items() if any(lines)] or [*sheets][:1]
    if sheet is not None:
        tables = [name for name in sheets if name.strip().lower() == sheet.strip().lower()]
    if len(tables) != 1:
        remedy = "Choose one with --sheet" if choice else "Save the one that you mean by itself"
        raise InputError(f"{file} has the sheets {', '.join(map(quoted, sheets))}. {remedy}.")
    lines = sheets[tables[0]] or [""]
    if max(map(len, lines)) > limits.LINE:
        raise InputError(f"{file} has a row longer than the limit of {limits.LINE:,} characters.")
    others = [name for name, rows in sheets.items() if name != tables[0] and any(rows)]
    note = f"The sheet {quoted(tables[0])} is read, and not {', '.join(map(quoted, others))}."
    return Block(1, len(lines), "\n".join(lines) + "\n"), [note] * bool(others)


def _is_prose(lines: list[str]) -> bool:
    """Whether a sheet is empty, or a cover: one column, mostly of sentences."""
    filled = [line.strip() for line in lines if line]
    sentences = sum(" " in line for line in filled)
    return not any("\t" in line for line in filled) and 2 * sentences >= len(filled)


def _sheets(content: bytes, file: str) -> dict[str, list[str]]:
    if (
        sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
        > limits.WORKBOOK
    ):
        raise InputError(
            f"{file} is past the limit of {limits.WORKBOOK >> 20} MB unpacked. Save it as CSV."
        )
    sheets = {}
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
        for page in openpyxl.load_workbook(io.BytesIO(content), True, data_only=True).worksheets:
            page.reset_dimensions()  # which many programs state wrongly
            rows = zip(range(_ROWS), page.iter_rows(values_only=True), strict=False)
            sheets[page.title] = ["\t".join(map(_text, row)).rstrip("\t") for _, row in rows]
    return sheets


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = BREAK.join(" ".join(line.split()) for line in str(value).strip().splitlines())
    return '"{}"'.format(text.replace('"', '""')) if '"' in text else text


@contextmanager
def writing(path: Path | BinaryIO) -> Iterator[Callable[[pd.DataFrame], None]]:
    """A function that appends a frame's rows to a new workbook. Text is never a formula there."""
    book = openpyxl.Workbook(write_only=True)
    page, written = book.create_sheet("ProtLens"), 0

    def cell(value: Any) -> Any:
        if not isinstance(value, str) or not value:
            return None if pd.isna(value) or value == "" else value
        if len(value) > _CELL:  # openpyxl would cut it short
            raise InputError(
                f"A cell holds {_CELL:,} characters, and one has more. Write .tsv instead."
            )
        text = openpyxl.cell.WriteOnlyCell(page, _CONTROL.sub(" ", value))
        text.data_type = "s"
        return text

    def write(rows: pd.DataFrame) -> None:
        nonlocal written
        listed = [rows.columns] * (not written) + list(rows.itertuples(index=False))
        if (written := written + len(listed)) > _ROWS:
            raise InputError(
                f"A sheet holds {_ROWS:,} rows, and there are more. Write .tsv instead."
            )
        for row in listed:
            page.append(list(map(cell, row)))

    try:
        yield write
    finally:
        book.save(path)  # which also removes openpyxl's own temporary file

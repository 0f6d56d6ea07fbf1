"""A sheet of an xlsx workbook as tab-separated text, with a line for each of its rows."""

import io
import warnings
import zipfile
from datetime import date
from typing import Any

from protlens.errors import InputError
from protlens.formats import limits
from protlens.formats.source import Block

SIGNATURE = b"PK\x03\x04"
OLD_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ROWS = 1 << 20  # the most that a sheet can have


def read(content: bytes, file: str, sheet: str | None = None) -> Block:
    """The named sheet, or else the only one that holds a table of any size."""
    try:
        sheets = _sheets(content, file)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(
            f"{file} is a zip file, but no readable xlsx workbook. Unpack it, or save it again; "
            "an exported study is imported with --archive."
        ) from error
    sizes = {name: sum("\t" in line for line in lines) for name, lines in sheets.items()}
    largest = max(sizes.values(), default=0)
    tables = [name for name, size in sizes.items() if size == largest or size > max(largest / 4, 5)]
    if sheet is not None:
        tables = [name for name in sheets if name.lower() == sheet.lower()]
    if len(tables) != 1:
        raise InputError(f"{file} has the sheets {', '.join(sheets)}. Choose one with --sheet.")
    lines = sheets[tables[0]] or [""]
    return Block(1, len(lines), "\n".join(lines) + "\n")


def _sheets(content: bytes, file: str) -> dict[str, list[str]]:
    import openpyxl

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
    text = " ".join(str(value).split())
    return '"{}"'.format(text.replace('"', '""')) if '"' in text else text

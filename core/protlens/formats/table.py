"""Delimited text as people save it: any usual separator, titles, comments, blank rows, spaces."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from protlens.compute.threads import overlapped
from protlens.errors import InputError
from protlens.formats import limits
from protlens.formats.source import Block, error_at, quoted

BLOCK = 8 << 20  # characters parsed at a time
MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "null"})
_TEXT = pa.large_string()  # what pandas holds, so that it need not convert
_SAMPLE = 200  # rows from which the layout is judged
_TITLE = 30  # rows that may stand above a header
_CELL_LINES = 50  # lines that a quoted cell may span


class Row(NamedTuple):
    """A row's cells, and the line of the file on which it starts, counted from 1."""

    line: int
    cells: list[str]  # stripped, and without the empty ones at the end

    def cell(self, column: int) -> str:
        """The text in a column, counted from 0; empty past the row's end."""
        return self.cells[column] if column < len(self.cells) else ""


class Chunk(NamedTuple):
    """Some rows as columns: their lines, then the text and the numbers that were asked for."""

    lines: NDArray[np.int64]
    text: list[pa.ChunkedArray]
    numbers: list[NDArray[np.float32]]  # NaN where missing


def key(heading: str) -> str:
    """A heading whatever its case and punctuation: ``Entry Name`` is ``entryname``."""
    return re.sub(r"[\W_]+", "", heading.lower())


def number(cell: str) -> float | None:
    """The cell's value, or None if it is no number. A comma is a decimal point.

    >>> number("0,5"), number("1e3"), number("TP53")
    (0.5, 1000.0, None)
    """
    try:
        return None if "_" in cell else float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


class Table:
    """Look at ``sample``, settle the header, then take ``rows`` or ``chunks``, once."""

    def __init__(self, file: str, blocks: Iterator[Block], quote: str = '"', comment: str = "#!`"):
        self.file = file
        self.header: list[str] = []
        self.titles: dict[int, str] = {}  # the lines above the table, by number
        self.comments: dict[int, str] = {}  # those passed so far; ``chunks`` keeps none
        # Where this is set, each row's cells as they stand in the file, until they are taken out.
        self.written: dict[int, list[str]] | None = None
        self._joined = False
        self._quote, self._marks = quote, comment
        # A spreadsheet's error values begin as comments do. Markdown rules a line below its header.
        self._comment = re.compile(rf"[{comment}](?!N/A|[A-Z/0]+[!?])|\|[-:| ]+$").match
        blocks = self._whole_cells(blocks)
        self._first = next(blocks, Block(1, 1, "\n"))
        self._blocks: Iterable[Block] = blocks
        self._start = self._first.line
        lines = self._first.text.split("\n", 20 * _SAMPLE)[:-1]
        filled = (line for line in lines if line.strip() and not self._comment(line))
        self.separator = self._separator(list(islice(filled, _SAMPLE)))
        wide = len(self._first.text) > 2000 * self._first.lines
        rows = self._parse(self._first.line, lines)
        self.sample = list(islice(rows, _TITLE + 10 if wide else _SAMPLE))
        if not self.sample:
            raise InputError(f"{file} is empty.")
        width = self.width
        first_full = next(row.line for row in self.sample if len(row.cells) == width)
        # STRING and others write their header as a comment.
        self._commented = [
            Row(number, self._uncommented(number, line))
            for number, line in enumerate(lines, self._first.line)
            if number < first_full and self._comment(line)
        ]

    @property
    def keys(self) -> list[str]:
        """The ``key`` of each heading. Empty without a header."""
        return [key(heading) for heading in self.header]

    @property
    def width(self) -> int:
        """The usual number of cells in a row."""
        widths = Counter(len(row.cells) for row in self.sample)
        return max(widths, key=lambda width: (widths[width], width))

    def column(self, *patterns: str) -> int | None:
        """The first column whose key matches the first pattern that any matches."""
        found = (i for p in patterns for i, k in enumerate(self.keys) if re.fullmatch(p, k))
        return next(found, None)

    def values(self, column: int) -> list[str]:
        """The sample's filled cells in a column."""
        return [cell for row in self.sample if (cell := row.cell(column))]

    def top(self) -> list[Row]:
        """The rows that could be the header: the first few, then a comment as wide as the table."""
        widest = max(len(row.cells) for row in self.sample)
        commented = [row for row in self._commented[-1:] if self.width <= len(row.cells) <= widest]
        return [*self.sample[:_TITLE], *commented]

    def find_header(self, is_header: Callable[[list[str]], object]) -> bool:
        """Begin below the first row near the top whose keys pass. It may be a comment."""
        for row in self.top():
            if len(row.cells) > 1 and is_header([key(cell) for cell in row.cells]):
                self.take_header(row)
                return True
        return False

    def take_header(self, row: Row) -> None:
        """Make this row the header, and begin below it."""
        self.header = row.cells
        self._pass_over(row.line)
        self._start = row.line + 1 + sum(cell.count("\n") for cell in row.cells)
        self.start_at(self._start)

    def skip_title(self, is_title: Callable[[Row], object]) -> None:
        """Begin at the first row near the top that is no title."""
        self.start_at(next((row.line for row in self.sample[:_TITLE] if not is_title(row)), 0))

    def start_at(self, line: int) -> None:
        """Begin at this line. Those above it are kept as ``titles`` or ``comments``."""
        self._pass_over(line)
        self._start = max(self._start, line)
        self._commented = []
        self.sample = [row for row in self.sample if row.line >= line]
        if not self.sample:
            raise InputError(f"{self.file} has a header and no rows below it.")

    def join_cells(self) -> None:
        """Read each row as one cell: what looked like a separator is part of it."""
        self._joined = True
        self.sample = [Row(row.line, self._cells(row.cells)) for row in self.sample]

    def keep(self) -> None:
        """Hold the text in memory, so that it can be read more than once."""
        self._blocks = list(self._blocks)

    def rows(self) -> Iterator[Row]:
        """Every row, of whatever length."""
        for block in self._body():
            yield from self._parse(block.line, block.text[:-1].split("\n"), self.comments)

    def chunks(self, text: Sequence[int], numbers: Sequence[int] = ()) -> Iterator[Chunk]:
        """Some columns of every row, at Arrow's speed wherever the rows are regular."""
        parsed = overlapped(lambda block: self._chunk(block, text, numbers), self._body())
        return (chunk for chunk in parsed if len(chunk.lines))

    def frame(self, **columns: int | None) -> pd.DataFrame:
        """``line`` and the given columns as text. A column that the file lacks is empty."""
        present = {name: column for name, column in columns.items() if column is not None}
        parts = [
            pa.table([chunk.lines, *chunk.text], ["line", *present])
            for chunk in self.chunks(list(present.values()))
        ]
        if not parts:
            raise InputError(f"{self.file} has no rows with anything in the columns that matter.")
        frame = pa.concat_tables(parts).to_pandas()
        return frame.assign(**dict.fromkeys(columns.keys() - present.keys(), ""))

    def error(self, line: int, message: str) -> InputError:
        """An error to raise, whose message begins with the file and the line."""
        return error_at(self.file, int(line), message)

    def _pass_over(self, line: int) -> None:
        above = self._first.text.split("\n", max(line - self._first.line, 0))[:-1]
        for number, text in enumerate(above, self._first.line):
            if number >= self._start and (text := text.strip(f"{self.separator} \t")):
                (self.comments if self._comment(text) else self.titles)[number] = text

    def _uncommented(self, number: int, line: str) -> list[str]:
        first, *rest = line.split(self.separator)
        below = [row.cells[0].isdecimal() for row in self.sample if row.line > number]
        numbered = 2 * sum(below) > len(below)
        if first.strip() == "#" and numbered and self.separator != " ":  # the row numbers' heading
            return self._cells(["", *(cell.strip('"') for cell in rest)])
        return self._cells(line.lstrip(f"{self._marks} \t").split(self.separator))

    def _separator(self, lines: list[str]) -> str:
        quote, text = self._quote, "\n".join(line[:2000] for line in lines)
        cell = rf"(?<![^\s,;|]){quote}(?:[^{quote}]|{quote}{quote})++{quote}(?![^\s,;|])"
        lines = re.sub(cell, "_", text).split("\n")
        votes = Counter(map(self._vote, lines))
        chosen = max("\t,; |", key=votes.__getitem__)
        if chosen != ";":
            return chosen

        def regularity(separator: str) -> int:
            counts = Counter(line.count(separator) for line in lines if separator in line)
            return max(counts.values(), default=0)

        # A protein group may stand in the first of the columns that commas separate.
        return max(";,", key=regularity)

    def _vote(self, line: str) -> str:
        if "\t" in line:
            return "\t"
        line = line.strip()
        if found := re.search("[,;]", line):
            return found[0]
        return "|" if "|" in line and not re.match(r"\w\w\w?\|\w+\|", line) else " " * (" " in line)

    def _whole_cells(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """The blocks, each joined to the next if it may end within a quoted cell."""
        size = 0
        for block in blocks:
            while (
                self._quote in block.text
                and block.text.count(self._quote) % 2
                and len(block.text) < 3 * BLOCK  # or else the quote is a stray one
                and (more := next(blocks, None))
            ):
                block = Block(block.line, block.lines + more.lines, block.text + more.text)
            size += len(block.text)
            if block.line + block.lines > limits.ROWS + 1 or size > limits.FILE:
                raise InputError(
                    f"{self.file} is past the limit of {limits.ROWS:,} rows or "
                    f"{limits.FILE >> 30} GB unpacked. Cut it down to your organism's rows."
                )
            yield block

    def _body(self) -> Iterator[Block]:
        skipped = self._start - self._first.line
        rest = self._first.text.split("\n", skipped)[-1]
        return chain([Block(self._start, self._first.lines - skipped, rest)], self._blocks)

    def _cells(self, raw: list[str]) -> list[str]:
        cells = list(map(str.strip, raw))
        if self.separator == " ":
            cells = list(filter(None, cells))
        while cells and not cells[-1]:
            cells.pop()
        return [self.separator.join(cells)] if self._joined and cells else cells

    def _parse(
        self, first: int, lines: list[str], comments: dict[int, str] | None = None
    ) -> Iterator[Row]:
        resume = 0
        for index, line in enumerate(lines):
            if index < resume:
                continue
            if self._comment(line):
                if comments is not None:
                    comments[first + index] = line
                continue
            if self._quote in line:
                raw, used = self._unquote(first + index, lines[index : index + _CELL_LINES])
                resume = index + used
            else:
                raw = line.split(self.separator)
            if cells := self._cells(raw):
                if self.written is not None and self.separator != " " and not self._joined:
                    self.written[first + index] = raw
                yield Row(first + index, cells)

    def _unquote(self, line: int, lines: list[str]) -> tuple[list[str], int]:
        """The cells of the row that starts these lines, and how many of them it takes."""
        plain = lines[0].split(self.separator)
        unpaired = lines[0].count(self._quote) % 2 == 1
        ditto = all(cell.strip() == self._quote for cell in plain if self._quote in cell)
        if ditto and not unpaired:
            return plain, 1
        reader = csv.reader(
            (f"{text}\n" for text in (lines if unpaired else lines[:1])),
            delimiter=self.separator,
            quotechar=self._quote,
            escapechar="\\" if self._quote == "'" else None,
            skipinitialspace=True,
            strict=unpaired,
        )
        try:
            cells = next(reader)
        except csv.Error as error:
            fault = f"a quoted cell does not close ({error})."
        else:
            if not self._swallows_rows(lines[: reader.line_num], len(cells)):
                return cells, reader.line_num
            fault = (
                f"a quote opens here and closes on line {line + reader.line_num - 1}, with what "
                "look like rows between. Remove the two quotes, or the line breaks."
            )
        if ditto or self.separator == "\t":  # databases write tab-separated text without quoting
            return plain, 1
        raise self.error(line, fault)

    def _swallows_rows(self, lines: list[str], cells: int) -> bool:
        """Whether the lines of one row, held together by two quotes, are each a row by itself."""
        stray = len(lines) > 1 and sum(line.count(self._quote) for line in lines) == 2
        filled = [line for line in lines if line.strip()]
        whole = sum(line.count(self.separator) >= max(cells - 2, 1) for line in filled)
        ends = all(line.count(self.separator) >= cells - 1 for line in (lines[0], lines[-1]))
        return stray and ends and whole > 0.8 * len(filled)

    def _chunk(self, block: Block, text: Sequence[int], numbers: Sequence[int]) -> Chunk:
        body, lines = block.text, np.arange(block.line, block.line + block.lines)
        commented = any(mark in body and f"\n{mark}" in f"\n{body}" for mark in self._marks)
        if not commented and (chunk := self._regular(body, lines, text, numbers)):
            return chunk
        split = body[:-1].split("\n")
        kept = [i for i, row in enumerate(split) if row.strip() and not self._comment(row)]
        tidy = "".join(f"{split[i].strip(' ')}\n" for i in kept)
        return self._regular(tidy, lines[kept], text, numbers) or self._irregular(
            list(self._parse(block.line, split)), text, numbers
        )

    def _regular(
        self, body: str, lines: NDArray[np.int64], text: Sequence[int], numbers: Sequence[int]
    ) -> Chunk | None:
        """The columns, if every line is one row of the same, sufficient, length."""
        spaced = self.separator == " "
        if self._quote in body and ("\\" in body or (not spaced and f" {self._quote}" in body)):
            return None
        types = {f"f{i}": pa.float32() for i in numbers} | {f"f{i}": _TEXT for i in text}
        first = body[: body.find("\n")]
        if spaced and first.split(" ") != first.split():
            return None
        try:
            parsed = pyarrow.csv.read_csv(
                pa.BufferReader(body.encode()),
                pyarrow.csv.ReadOptions(
                    autogenerate_column_names=True,
                    block_size=max(1 << 20, min(2000 * len(first), len(body) // 2 + len(first))),
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator, quote_char=self._quote),
                pyarrow.csv.ConvertOptions(
                    column_types=types, include_columns=list(types), check_utf8=False
                ),
            )
        except pa.ArrowInvalid, pa.ArrowKeyError:
            return None
        if len(parsed) != len(lines) or (self.header and self._overlong(first)):
            return None
        columns = [parsed[f"f{i}"] for i in text]
        columns = columns if spaced else list(map(pc.utf8_trim_whitespace, columns))
        if columns and pc.min(pc.binary_length(columns[0])).as_py() == 0:
            return None  # perhaps a row of separators only
        return Chunk(lines, columns, [parsed[f"f{i}"].to_numpy() for i in numbers])

    def _overlong(self, line: str) -> bool:
        row = next(self._parse(0, [line]), None) if line.count(self._quote) % 2 == 0 else None
        return row is not None and len(row.cells) > len(self.header)

    def _irregular(self, rows: list[Row], text: Sequence[int], numbers: Sequence[int]) -> Chunk:
        width = len(self.header) or (numbers and max(self.width, *numbers) + 1) or math.inf
        for row in rows:
            if len(row.cells) > width:
                raise self.error(
                    row.line,
                    f"{len(row.cells)} cells where {width} are expected. A cell that holds the "
                    f"separator {self.separator!r} needs quotes.",
                )
        values = [[self._number(row, column) for row in rows] for column in numbers]
        with np.errstate(over="ignore"):
            return Chunk(
                np.array([row.line for row in rows], np.int64),
                [pa.chunked_array([[row.cell(i) for row in rows]], _TEXT) for i in text],
                [np.array(column, np.float32) for column in values],
            )

    def _number(self, row: Row, column: int) -> float:
        cell = row.cell(column)
        if (value := number(cell)) is None and cell.lower() not in MISSING:
            raise self.error(row.line, f"{quoted(cell)} in column {column + 1} is not a number.")
        return math.nan if value is None else value


def explode(frame: pd.DataFrame, column: str, separators: str) -> pd.DataFrame:
    """A row for each item of a column's lists. ``separators`` is a regular expression."""
    lists = pc.split_pattern_regex(pa.array(frame[column], pa.large_string()), separators)
    items = pc.utf8_trim_whitespace(pc.list_flatten(lists)).to_pandas()
    rows = frame.drop(columns=column).iloc[pc.list_parent_indices(lists).to_numpy()]
    rows = rows.reset_index(drop=True).assign(**{column: items})
    return rows[rows[column] != ""]

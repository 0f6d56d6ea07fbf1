"""Results to standard output, progress and warnings to standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from protlens import spreadsheet
from protlens.progress import listening

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def progress() -> Iterator[None]:
    """Show the block's progress: a bar on a terminal, otherwise a line every few seconds."""
    if not sys.stderr.isatty():
        last = time.monotonic()

        def line(message: str, fraction: float) -> None:
            nonlocal last
            if time.monotonic() - last > 3:
                last = time.monotonic()
                print(f"{fraction:4.0%} {message}", file=sys.stderr)

        with listening(line):
            yield
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        with listening(
            lambda text, done: bar.update(task, description=escape(text), completed=done)
        ):
            yield


def note(text: str) -> None:
    print(text, file=sys.stderr)


def show(table: "pd.DataFrame") -> None:
    """Print a table: aligned on a terminal, TSV when piped."""
    if sys.stdout.isatty():
        aligned(table.columns, table.round(4).astype(object).fillna("").itertuples(index=False))
    else:
        sys.stdout.write(spreadsheet.to_csv(table, "\t"))


def aligned(header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    view = Table(*(Column(Text(str(name)), overflow="fold") for name in header), box=None)
    for row in rows:
        view.add_row(*(Text(str(cell)) for cell in row))
    Console().print(view)

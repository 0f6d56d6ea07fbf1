"""``protlens sql``"""

import sys
from typing import Annotated

import typer

from protlens.cli import console
from protlens.errors import InputError
from protlens.settings import BUNDLED

_ON_A_TERMINAL = 1000  # rows


def command(
    query: Annotated[str, typer.Argument(help="The SQL, or - to read it from standard input.")],
    seconds: Annotated[float, typer.Option(min=0.1, help="The limit on time.")] = 25,
    megabytes: Annotated[int, typer.Option(min=200, help="The limit on memory.")] = 2000,
    rows: Annotated[int, typer.Option(min=1, help="The limit on rows.")] = 1_000_000,
) -> None:
    """Run a read-only query. Prints a table, or TSV when piped. Try "SHOW TABLES"."""
    from protlens.store import sandbox

    terminal = sys.stdout.isatty()
    limits = sandbox.Limits(seconds, megabytes, min(rows, _ON_A_TERMINAL) if terminal else rows)
    text = sys.stdin.buffer.read().decode("utf-8-sig") if query == "-" else query
    with console.progress():
        output, cut = sandbox.tsv(text, limits, BUNDLED)
    if terminal:
        _show(output.decode())
        if cut:
            console.note(f"These are the first {limits.rows:,} rows. Pipe for more.")
    elif cut:
        raise InputError(f"The result has more than {rows:,} rows. Narrow it, or raise --rows.")
    else:
        sys.stdout.buffer.write(output)


def _show(text: str) -> None:
    import csv
    import io

    csv.field_size_limit(len(text) + 1)
    header, *body = csv.reader(io.StringIO(text), delimiter="\t")
    console.aligned(header, body)

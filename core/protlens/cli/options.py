"""What the commands that read a list of proteins have in common."""

import sys
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

import typer

from protlens.errors import InputError

IdColumn = Annotated[
    str | None, typer.Option(help="The heading, or the number, of a table's column of ids.")
]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet.")]
Proteins = Annotated[Path, typer.Argument(help="Sequences, ids or a table. '-' is standard input.")]
Organism = Annotated[
    Literal["human", "mouse"] | None,
    typer.Option(help="Whose gene names they are. [default: by the ids]", case_sensitive=False),
]
TopologyMethod = Annotated[
    Literal["esm", "fast"] | None,
    typer.Option(
        help="For the topology. [default: esm, or fast where ESM-2 cannot be had]",
        case_sensitive=False,
    ),
]


def source(file: Path) -> Path | BinaryIO:
    """The file, or standard input for '-'."""
    return sys.stdin.buffer if str(file) == "-" else file


def spare(out: Path | None, *inputs: Path | None) -> None:
    """Refuse to write over an input."""
    if out and out.exists() and any(f and f.exists() and out.samefile(f) for f in inputs):
        raise InputError(f"--out would overwrite the input {out}. Choose another name.")

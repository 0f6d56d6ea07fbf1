"""``protlens annotate``"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from protlens.cli import options

_FORMATS = {".gff3": "gff3", ".gff": "gff3", ".gaf": "gaf", ".html": "html", ".htm": "html"}


def command(
    file: options.Proteins,
    out: Annotated[
        Path | None, typer.Option(help="Write here: .tsv, .csv, .xlsx, .html, .gff3, .gaf or .gz.")
    ] = None,
    form: Annotated[
        Literal["tsv", "html", "gff3", "gaf"] | None,
        typer.Option("--format", help="[default: by --out's name, or tsv]", case_sensitive=False),
    ] = None,
    organism: options.Organism = None,
    method: options.TopologyMethod = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Print your table with each protein's exposure, topology, location, GO terms and domains."""
    from protlens.annotation import exporting
    from protlens.api.annotating import Stream
    from protlens.formats import writing

    options.spare(out, file)
    chosen = form or _FORMATS.get(writing.suffix(out) if out else "", "tsv")
    stream = Stream(options.source(file), organism, method, id_column, sheet)
    if chosen == "tsv":
        workbook = bool(out and out.suffix.lower() == ".xlsx")
        with writing.table(out) as write:
            for answers in stream:
                write(exporting.table(answers, stream.reading, workbook))
        return
    name = "Standard input" if str(file) == "-" else file.name
    with writing.text(out) as text:
        text.writelines(exporting.text(chosen, name, stream, stream.reading, stream.species))

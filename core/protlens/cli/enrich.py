"""``protlens enrich``"""

from pathlib import Path
from typing import Annotated

import typer

from protlens.cli import options


def command(
    file: options.Proteins,
    background: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="All that could have been hits. [default: the proteome]"),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write here: .tsv, .csv, .xlsx or .gz.")] = None,
    organism: options.Organism = None,
    predicted: Annotated[
        bool, typer.Option("--predicted", help="Count predictions as well as what is known.")
    ] = False,
    every: Annotated[
        bool, typer.Option("--all", help="Every term that the list has, with none folded.")
    ] = False,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Print the GO terms, pathways, domains, locations and types that a list has more of."""
    from protlens.api import annotating
    from protlens.formats import writing

    options.spare(out, file, background)
    with writing.table(out) as write:
        write(
            annotating.enriched(
                options.source(file), background, organism, predicted, every, id_column, sheet
            )
        )

"""``protlens predict``"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from protlens.cli import options
from protlens.settings import DEFAULT_METHOD


def command(
    study: Annotated[str, typer.Argument(help="See `protlens studies`.")],
    file: Annotated[
        Path, typer.Argument(help="Sequences, ids, a table or domains. '-' is standard input.")
    ],
    method: Annotated[
        str, typer.Option(help="fusion, fusion-esm, paper, prior, rakel-forest and others.")
    ] = DEFAULT_METHOD,
    out: Annotated[Path | None, typer.Option(help="Write here: .tsv, .csv, .xlsx or .gz.")] = None,
    domains: Annotated[
        Path | None, typer.Option(help="InterProScan's TSV for the sequences in FILE.")
    ] = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
    lookup: Annotated[
        bool,
        typer.Option(
            "--lookup", help="Ask UniProt for unknown accessions and InterPro for domains."
        ),
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the reasons for each call.")
    ] = False,
    form: Annotated[
        Literal["tsv", "terms", "cafa"],
        typer.Option(
            "--format",
            help="With an ontology: a row a term with its reason, or CAFA's three columns.",
            case_sensitive=False,
        ),
    ] = "tsv",
) -> None:
    """Print a TSV row for each input: labels, confidence, evidence and every probability."""
    from protlens.api import predicting
    from protlens.formats import writing

    options.spare(out, file, domains)
    queries = options.source(file)
    with writing.table(out, header=form != "cafa") as write:
        for rows in predicting.tables(
            study, queries, method, domains, id_column, sheet, lookup, explain, form
        ):
            write(rows)

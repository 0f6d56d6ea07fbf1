"""What ``import`` and ``fetch`` share: their common options, the report and the saving."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from protlens.compute import console

if TYPE_CHECKING:
    from protlens.importing.report import Report

Name = Annotated[str, typer.Argument(metavar="STUDY", help="A name for the new study.")]
MinScore = Annotated[
    float, typer.Option(help="Drop edges that weigh less: 0 to 1, or STRING's 0 to 1000.")
]
Ontology = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="An OBO file whose terms are the labels; or, with --derive function, a newer GO.",
    ),
]
MinExamples = Annotated[int, typer.Option(min=0, help="Drop labels that have fewer proteins.")]
Title = Annotated[str, typer.Option(help="What the dashboard calls the study.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace a study of this name.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the report and save nothing.")]
Problems = Annotated[
    Path | None,
    typer.Option(
        "--report", metavar="FILE", help="List every row that was not used: .tsv, .csv or .xlsx."
    ),
]


def finish(
    name: str, draft: Callable[[], Report], replace: bool, dry_run: bool, problems: Path | None
) -> None:
    """Make the draft and print its report. Save the study unless this is a dry run."""
    from protlens.api import studies

    report = studies.finish(name, draft, replace, dry_run, problems)
    encoding = sys.stdout.encoding or "utf-8"
    print(report.text().encode(encoding, "replace").decode(encoding))
    saved = f"Saved '{name}'. Next: protlens evaluate {name}"
    console.note(f"\n{'Nothing was saved.' if dry_run else saved}")

"""``protlens reproduce``"""

from pathlib import Path
from typing import Annotated

import typer

from protlens.cli import tables
from protlens.compute import console
from protlens.errors import InputError


def command(
    paper: Annotated[str, typer.Argument(help="mouse or membrane")],
    full: Annotated[
        bool, typer.Option("--full", help="Every IFS point, or the whole grid and 20 repeats.")
    ] = False,
    study: Annotated[
        str | None, typer.Option(help="Any study with the evidence. [default: the paper's]")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder for the files. [default: PAPER-paper-on-STUDY]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the fits on this Dask scheduler.")
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only say how long a full run would take.")
    ] = False,
) -> None:
    """Compute a paper's tables and figures. An interrupted run resumes."""
    from protlens import catalog
    from protlens.compute import parallel
    from protlens.figures import paper_files
    from protlens.papers import reproduce

    protocol = reproduce.find(paper)
    with console.progress(), parallel.workers(scheduler):
        chosen = catalog.open_study(study or protocol.STUDY)
        if chosen.has_ontology:
            raise InputError("The papers' methods cannot predict an ontology's terms.")
        steps = protocol.step_count(chosen)
        if estimate:
            print(reproduce.estimate(chosen, paper))
            return
        out = out or Path(f"{paper.lower()}-paper-on-{chosen.name}{'-full' * full}")
        paper_files.prepare(out)
        if full and reproduce.steps_done(chosen, paper, full) < steps:
            console.note(reproduce.announce(chosen, paper))
        reproduce.run(chosen, paper, full)
    report = protocol.report(chosen, full)
    paper_files.write(report, protocol.TITLE, chosen.info, out)
    for exhibit in report.exhibits:
        if exhibit.number.startswith("Table"):
            print(f"# {exhibit.number}. {exhibit.title}. {exhibit.note}".strip())
            tables.show(exhibit.rows.round(4))
            print()
    print("# Which of the paper's conclusions hold here")
    tables.show(report.conclusions)
    console.note(f"Tables and figures are in {out}. Open {out / 'report.html'}.")

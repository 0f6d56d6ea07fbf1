"""``protlens topology``"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from protlens.cli import options
from protlens.errors import InputError

_FORMATS = {".3line": "3line", ".gff3": "gff3", ".gff": "gff3"}


def command(
    file: options.Proteins,
    method: options.TopologyMethod = None,
    form: Annotated[
        Literal["tsv", "3line", "gff3"] | None,
        typer.Option("--format", help="[default: by --out's name, or tsv]", case_sensitive=False),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write here: .tsv, .csv, .xlsx, .3line, .gff3 or .gz.")
    ] = None,
    organism: options.Organism = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="A row for each residue instead.")
    ] = False,
) -> None:
    """Print each protein's signal peptide, membrane segments, sides and GPI anchor."""
    from protlens.api import topology
    from protlens.compute import console
    from protlens.formats import writing
    from protlens.prediction import topologies
    from protlens.topology import files

    options.spare(out, file)
    form = form or _FORMATS.get(writing.suffix(out) if out else "", "tsv")  # type: ignore[assignment]
    if probabilities and form != "tsv":
        raise InputError(f"--probabilities is a table, and cannot be written as {form}.")
    queries = options.source(file)
    batches = topology.answers(queries, method, organism, id_column, sheet, probabilities)
    if form == "tsv":
        with writing.table(out) as write:
            for batch in batches:
                write((topologies.by_residue if probabilities else topologies.by_protein)(batch))
        return
    with writing.text(out) as stream:
        header, gff3 = files.GFF3_HEADER * (form == "gff3"), files.Gff3()
        for batch in batches:
            stream.write(header)
            header = ""
            for chain, found in batch:
                if not found:
                    console.note(f"Left out {chain.id}. {' '.join(chain.notes)}")
                elif form == "gff3":
                    stream.write(gff3.entry(chain.id, found))
                else:
                    stream.write(files.three_lines(chain.id, chain.sequence, found))

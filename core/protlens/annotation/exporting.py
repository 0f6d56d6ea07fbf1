"""The answers in each format that the command writes and the page offers."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import pandas as pd

from protlens.annotation import files, tables
from protlens.annotation.answers import Answers
from protlens.annotation.enrichment import Comparison
from protlens.compute.deferred import deferred
from protlens.formats.queries import Reading
from protlens.identifiers.species import Species

if TYPE_CHECKING:
    from protlens.annotation import report
else:
    report = deferred("protlens.annotation.report")


def table(answers: Answers, reading: Reading, workbook: bool = False) -> pd.DataFrame:
    """The user's columns, then the answers. In a ``workbook``, numbers are numbers."""
    own = tables.own_columns(answers, reading)
    return tables.beside(tables.with_numbers(own, reading) if workbook else own, answers.table)


def text(
    form: str,
    name: str,
    batches: Iterable[Answers],
    reading: Reading,
    species: Species,
    comparison: Comparison | None = None,
) -> Iterator[str]:
    """The pieces of an ``html``, ``gff3`` or ``gaf`` file."""
    if form == "html":
        return report.html(name, batches, reading, species, comparison)
    return {"gff3": files.gff3, "gaf": files.gaf}[form](iter(batches))

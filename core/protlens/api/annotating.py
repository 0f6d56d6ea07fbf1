"""``protlens.annotate`` and ``protlens.enrich``, and the streams that the commands write."""

from collections.abc import Iterator
from functools import cache
from itertools import batched, chain
from typing import TYPE_CHECKING, Any

import pandas as pd

from protlens import catalog
from protlens.annotation import enrichment, tables
from protlens.annotation.answers import STUDIES, Annotator, Answers
from protlens.annotation.enrichment import Comparison
from protlens.api import inputs
from protlens.api.errors import naming_arguments
from protlens.compute import console, progress
from protlens.compute.deferred import deferred
from protlens.errors import InputError
from protlens.formats.queries import Reading
from protlens.identifiers.resolver import listed
from protlens.identifiers.species import Species
from protlens.prediction import chains
from protlens.prediction.predictor import is_prepared
from protlens.prediction.untrained import BATCH
from protlens.topology.segments import ESM, METHODS

if TYPE_CHECKING:
    from protlens.api import topology
else:
    topology = deferred("protlens.api.topology")


@naming_arguments
def annotate(
    table: Any,
    *,
    organism: str | None = None,
    method: str | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Your table, with all that ProtLens can say beside each row.

    Args:
        table: Whatever ``predict`` takes. A DataFrame keeps its columns, their types and its index.
            A file's cells come back as text, as they were written.
        organism: ``human`` or ``mouse``, for gene names. Without it, the ids decide.
        method: ``esm`` or ``fast``, for the topology. Without it, ``esm`` where ESM-2 can be had.
        id_column: A table's column of ids, where it is not the one that resolves best.
        sheet: A workbook's sheet, where it has several.

    Returns:
        The columns of ``protlens annotate``. The predictors are trained on first use.
    """
    stream = Stream(table, organism, method, id_column, sheet)
    parts = [(tables.own_columns(one, stream.reading), one.table) for one in stream]
    own, added = (pd.concat(some, ignore_index=True) for some in zip(*parts, strict=True))
    if isinstance(table, pd.DataFrame):
        return tables.beside(table, added)
    return inputs.indexed_like(table, tables.beside(own, added))


class Stream:
    """The answers for a user's input, a batch at a time, so that memory is constant."""

    def __init__(
        self,
        queries: Any,
        organism: str | None,
        method: str | None,
        id_column: str | None,
        sheet: str | None,
    ) -> None:
        self.reading = Reading(chains.recognise, id_column, sheet, whole=True)
        self._queries, self._method = queries, method and inputs.choice("--method", method, METHODS)
        self._batches = batched(inputs.records(queries, self.reading), BATCH, strict=False)
        self._first = next(self._batches, ())  # a bad file fails before any training
        self.species = inputs.species(organism, self._first)

    def __iter__(self) -> Iterator[Answers]:
        total, done, missed = len(self._first), 0, 0
        if total == BATCH:
            reading = Reading(chains.recognise, self.reading.id_column, self.reading.sheet)
            total = inputs.count(self._queries, reading)
        with console.progress():
            studies = {name: catalog.open_study(study) for name, study in STUDIES.items()}
            if not all(map(is_prepared, studies.values())):
                console.note("The predictors are trained first, once. That takes a few minutes.")
            predictor = cache(lambda: topology.predictor_for(self._method))
            annotator = Annotator(self.species, studies, predictor, self._method or ESM)
            for records in chain([self._first], self._batches):
                ends = [count / total if total else 0 for count in (done, done + len(records))]
                with progress.step(f"Annotating row {done + 1:,} onwards", *ends):
                    answers = annotator.answer(records)
                yield answers
                done += len(records)
                missed += sum(not one.sequence for one in answers.chains)
        for note in self.reading.notes:
            console.note(note)
        if missed:
            console.note(f"{missed:,} of {done:,} rows got no answer. The note column says why.")


@naming_arguments
def enrich(
    queries: Any,
    *,
    background: Any = None,
    organism: str | None = None,
    predicted: bool = False,
    all: bool = False,
    id_column: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """The GO terms, pathways, domains, locations and membrane types that a list has more of.

    Args:
        queries: Whatever ``predict`` takes. Each gene counts once.
        background: The same, of all that could have been on the list. Without it, the proteome.
        organism: ``human`` or ``mouse``, for gene names. Without it, the ids decide.
        predicted: Count predicted terms, locations and membrane types as well as the known ones.
        all: Give every term that the list has, significant or not, and fold none into another.
        id_column: A table's column of ids, where it is not the one that resolves best.
        sheet: A workbook's sheet, where it has several.

    Returns:
        The columns of ``protlens enrich``, the most significant first. ``attrs["background"]``
        says what was tested against what.
    """
    return enriched(queries, background, organism, predicted, all, id_column, sheet)


def enriched(
    queries: Any,
    background: Any,
    organism: str | None,
    predicted: bool,
    every: bool,
    id_column: str | None,
    sheet: str | None,
) -> pd.DataFrame:
    """``enrich``, with errors that name the command's options."""
    records = list(inputs.records(queries, reading := Reading(chains.recognise, id_column, sheet)))
    for note in reading.notes:
        console.note(note)
    species = inputs.species(organism, records)
    comparison = Comparison(species, _genes(records, species, "list"))
    if background is not None:
        others = list(inputs.records(background, Reading(chains.recognise)))
        pool = _genes(others, species, "background")
        comparison = Comparison(species, comparison.genes, pool, "your background")
    sets = enrichment.known_sets(species)
    if predicted:
        with console.progress():
            studies = {name: catalog.open_study(study) for name, study in STUDIES.items()}
            sets = enrichment.with_predicted(species, studies)
    rows = comparison.enriched(sets, every)
    rows.attrs["background"] = comparison.statement(predicted)
    console.note(rows.attrs["background"] + " Nothing is over-represented." * rows.empty)
    return rows


def _genes(records: list[Any], species: Species, what: str) -> set[str]:
    found = chains.of_records(records, species)
    if not (genes := enrichment.genes_in(found, species)):
        raise InputError(
            f"The {what} names no {species.name} gene. Give human or mouse ids, and choose the "
            "species with --organism."
        )
    if lost := [one.id for one in found if one.species is not species]:
        console.note(
            f"{len(lost):,} of the {what}'s {len(found):,} rows are no one {species.name} gene, "
            f"and are left out: {listed(lost)}."
        )
    return genes

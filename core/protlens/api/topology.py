"""``protlens.predict_topology``, and the stream of answers that the command writes."""

from collections.abc import Iterator
from itertools import batched, chain
from typing import Any

import pandas as pd

from protlens.api import inputs
from protlens.api.errors import naming_arguments
from protlens.compute import console, progress
from protlens.errors import ProtLensError
from protlens.formats.queries import Reading
from protlens.prediction import chains, topologies
from protlens.prediction.topologies import Answer
from protlens.topology.predictor import TopologyPredictor
from protlens.topology.segments import ESM, FAST, METHODS

_BATCH = 1000


@naming_arguments
def predict_topology(
    queries: Any,
    *,
    method: str | None = None,
    organism: str | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    probabilities: bool = False,
) -> pd.DataFrame:
    """Signal peptide, membrane segments, sides and GPI anchor: a row for each query, in order.

    Args:
        queries: Whatever ``predict`` takes. Ids are those of human or mouse proteins.
        method: ``esm`` or ``fast``. Without it, ``esm`` where ESM-2 can be had.
        organism: ``human`` or ``mouse``, for gene names. Without it, the ids decide.
        id_column: A table's column of ids, where it is not the one that resolves best.
        sheet: A workbook's sheet, where it has several.
        probabilities: Return a row for each residue instead, with the probability of each place.

    Returns:
        The columns of ``protlens topology``. A row without an answer has the reason in ``note``.
    """
    table = topologies.by_residue if probabilities else topologies.by_protein
    parts = answers(queries, method, organism, id_column, sheet, probabilities)
    rows = pd.concat(map(table, parts), ignore_index=True)
    return rows if probabilities else inputs.indexed_like(queries, rows)


def predictor_for(method: str | None) -> TopologyPredictor:
    """The method's predictor. Without a method, the best that can be had."""
    if method is not None:
        return TopologyPredictor(inputs.choice("--method", method, METHODS))
    try:
        return TopologyPredictor(ESM)
    except ProtLensError as error:
        console.note(f"Using the fast method. {error}")
        return TopologyPredictor(FAST)


def answers(
    queries: Any,
    method: str | None,
    organism: str | None,
    id_column: str | None,
    sheet: str | None,
    probabilities: bool,
) -> Iterator[list[Answer]]:
    """Each record's chain and topology, a batch at a time, so that memory is constant."""
    reading = Reading(chains.recognise, id_column, sheet)
    batches = batched(inputs.records(queries, reading), _BATCH, strict=False)
    first = next(batches, ())  # a bad file fails before any download
    for note in reading.notes:
        console.note(note)
    species = inputs.species(organism, first)
    total = len(first) if len(first) < _BATCH else inputs.count(queries, reading)
    done = missed = 0
    with console.progress():
        predictor = predictor_for(method)
        for records in chain([first], batches):
            found = chains.of_records(records, species)
            ends = [share / total if total else 0 for share in (done, done + len(found))]
            with progress.step("Predicting topologies", *ends):
                sequences = [one.sequence for one in found if one.sequence]
                read = (
                    predictor.predict(sequences, True)
                    if probabilities
                    else predictor.look_up(sequences)
                )
                predicted = iter(read)
            yield [(one, next(predicted) if one.sequence else None) for one in found]
            done, missed = done + len(found), missed + len(found) - len(sequences)
    if missed:
        console.note(f"{missed:,} of {done:,} got no topology.")

"""``protlens.predict``, and the stream of tables that the command prints."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import pandas as pd

from protlens import catalog, methods
from protlens.api import inputs
from protlens.api.errors import naming_arguments
from protlens.compute import console, progress
from protlens.compute.deferred import deferred
from protlens.errors import InputError
from protlens.formats.queries import Reading, Record
from protlens.identifiers.resolver import resolver_of
from protlens.identifiers.species import species_of
from protlens.prediction import table, term_tables
from protlens.prediction.matching import with_domains
from protlens.prediction.predictor import BATCH, predictor_of, prepare, read_ahead
from protlens.prediction.terms import term_predictor_of
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.prediction import explanation, term_reasons
else:
    term_reasons = deferred("protlens.prediction.term_reasons")
    explanation = deferred("protlens.prediction.explanation")

TABLE, TERMS, CAFA = FORMATS = ("tsv", "terms", "cafa")


@naming_arguments
def predict(
    study: str,
    queries: Any,
    *,
    method: str = methods.DEFAULT,
    domains: Any = None,
    id_column: str | None = None,
    sheet: str | None = None,
    lookup: bool = False,
    explain: bool = False,
    format: str = TABLE,
) -> pd.DataFrame:
    """Labels, confidence and every probability: a row for each query, in order.

    Args:
        study: The name of the study whose predictor answers. It is trained on first use.
        queries: A path, a list of ids or sequences, a mapping of names to sequences, Biopython
            records, or a DataFrame with a column or an index of ids. The answer keeps the index of
            a DataFrame or a Series.
        method: ``fusion``, ``fusion-esm``, ``paper``, ``prior`` or an experiment's name.
        domains: InterProScan's TSV for the sequences in ``queries``.
        id_column: A table's column of ids, where it is not the one that resolves best.
        sheet: A workbook's sheet, where it has several.
        lookup: Ask UniProt for unknown accessions, and InterPro for domains.
        explain: Add columns with the reasons for each call.
        format: For a study with an ontology, ``terms`` gives a row for each term that is shown,
            with its reason, and ``cafa`` gives every score from 0.01.

    Returns:
        The columns of ``protlens predict``. An input without a label has the reason in ``note``.
    """
    parts = tables(study, queries, method, domains, id_column, sheet, lookup, explain, format)
    rows = pd.concat(parts, ignore_index=True)
    return inputs.indexed_like(queries, rows) if format == TABLE else rows


def tables(
    study: str,
    queries: Any,
    method: str,
    domains: Any,
    id_column: str | None,
    sheet: str | None,
    lookup: bool,
    explain: bool,
    form: str = TABLE,
) -> Iterator[pd.DataFrame]:
    """``predict``'s rows, a batch at a time, so that memory is constant."""
    with console.progress():
        opened = catalog.open_study(study)
    if form not in FORMATS or (form != TABLE and not opened.has_ontology):
        raise InputError(
            f"--format takes {TABLE} or, for a study with an ontology, {TERMS} or {CAFA}."
        )
    method = methods.as_run(opened, method)
    with ThreadPoolExecutor(2) as ahead:  # DuckDB and Arrow read while Python makes the resolver
        ahead.submit(read_ahead, opened, method)
        if species := species_of(opened.info.taxon, "", []):
            ahead.submit(species.other.load)
        reading = Reading(resolver_of(opened).recognise, id_column, sheet)
        records = inputs.records(queries, reading)
        first = list(islice(records, BATCH + 1))  # a bad file fails before any training
    for note in reading.notes:
        console.note(note)
    records = chain(first, records)
    if domains is not None:
        records = with_domains(records, inputs.records(domains, Reading()))
    with console.progress():
        prepare(opened, method)
    total = len(first)
    if total > BATCH:
        # Counting is a small part of the work for sequences, but not for ids.
        total = inputs.count(queries, reading) if any(one.sequence for one in first) else 0
    done = unlabelled = 0
    if opened.has_ontology:
        batches = _of_terms(opened, method, records, lookup, explain, form)
    else:
        batches = _of_labels(opened, method, records, lookup, explain)
    with console.progress():
        for rows, count, silent in batches:
            yield rows
            done, unlabelled = done + count, unlabelled + silent
            progress.report(f"Predicted {done:,} proteins", done / total if total else 0)
    if unlabelled:
        why = "The note column says why." if form == TABLE else f"--format {TABLE} says why."
        console.note(f"{unlabelled:,} of {done:,} got no label. {why}")


Batch = tuple[pd.DataFrame, int, int]  # its rows, its proteins, and those without an answer


def _of_labels(
    study: Study, method: str, records: Iterator[Record], lookup: bool, explain: bool
) -> Iterator[Batch]:
    predictor = predictor_of(study, method)
    answers, first = predictor.predict(records, lookup), True
    while (batch := list(islice(answers, BATCH))) or first:
        rows, first = table.full(batch, study.label_names), False
        if explain:
            rows = pd.concat([rows, explanation.table(study, predictor.method, batch)], axis=1)
        yield rows, len(batch), sum(one.probability is None and not one.known for one in batch)


def _of_terms(
    study: Study, method: str, records: Iterator[Record], lookup: bool, explain: bool, form: str
) -> Iterator[Batch]:
    predictor = term_predictor_of(study, method)
    for calls in predictor.predict(records, lookup):
        count = len(calls.matches)
        if form == CAFA:
            silent = (calls.scores.count_nonzero(1) + calls.known.count_nonzero(1) == 0).sum()
            yield term_tables.cafa(predictor, calls), count, silent
            continue
        terms = term_tables.shown(predictor, calls)
        if explain or form == TERMS:
            terms["reason"] = term_reasons.reasons(predictor, calls.evidence, terms)
        if form == TERMS:
            rows = term_tables.by_term(calls, terms)
        else:
            rows = term_tables.by_protein(predictor, calls, terms)
        yield rows, count, count - terms["row"].nunique()

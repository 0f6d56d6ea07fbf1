"""``protlens predict``"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from protlens import files
from protlens.cli import console
from protlens.errors import InputError


def command(
    study: Annotated[str, typer.Argument(help="See `protlens studies`.")],
    file: Annotated[
        Path, typer.Argument(help="FASTA, ids, or domains; may be gzipped. '-' is standard input.")
    ],
    method: Annotated[
        str, typer.Option(help="fusion, fusion-esm, paper, prior, rakel-forest and others.")
    ] = "fusion",
    out: Annotated[Path | None, typer.Option(help="Write here, not to standard output.")] = None,
    domains: Annotated[
        Path | None, typer.Option(help="InterProScan's TSV for the sequences in FILE.")
    ] = None,
    lookup: Annotated[
        bool,
        typer.Option(
            "--lookup", help="Ask UniProt for unknown accessions and InterPro for domains."
        ),
    ] = False,
) -> None:
    """Print a TSV row for each input: labels, confidence, evidence and every probability."""
    from itertools import chain, islice

    from protlens import catalog, progress, spreadsheet
    from protlens.formats import queries
    from protlens.prediction import table
    from protlens.prediction.matching import with_domains
    from protlens.prediction.predictor import BATCH, Predictor, prepare

    if out and out.exists() and any(f and f.exists() and out.samefile(f) for f in (file, domains)):
        raise InputError(f"--out would overwrite the input {out}. Choose another name.")
    piped = str(file) == "-"
    records = queries.read(sys.stdin.buffer if piped else file)
    first = list(islice(records, BATCH + 1))  # a bad file fails before any training
    records = chain(first, records)
    if domains:
        records = with_domains(records, queries.read(domains))
    done = unlabelled = 0
    with _output(out) as stream:
        with console.progress():
            opened = catalog.open_study(study)
            predictor = Predictor(opened, method)
            prepare(opened, predictor.name)
        # Counting is a thousandth of the work, but a pipe can be read only once.
        total = len(first)
        if total > BATCH:
            total = sum(1 for _ in queries.read(file)) if file.is_file() else 0
        with console.progress():
            answers = predictor.predict(records, lookup)
            while batch := list(islice(answers, BATCH)):
                rows = table.full(batch, opened.label_names)
                stream.write(spreadsheet.to_csv(rows, "\t", header=not done))
                done += len(batch)
                unlabelled += sum(answer.probability is None for answer in batch)
                progress.report(f"Predicted {done:,} proteins", done / total if total else 0)
    if unlabelled:
        console.note(f"{unlabelled:,} of {done:,} got no label. The note column says why.")


@contextmanager
def _output(path: Path | None) -> Iterator[TextIO]:
    """A file that takes its name only once it is whole, or else standard output."""
    if path is None:
        yield sys.stdout
        return
    with files.whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream

"""``protlens evaluate``"""

import json
from typing import Annotated, Literal

import typer

from protlens.cli import tables
from protlens.compute import console
from protlens.settings import DEFAULT_METHOD, MAX_SEED


def command(
    study: Annotated[str, typer.Argument(help="See `protlens studies`.")],
    method: Annotated[
        str, typer.Option(help="fusion, fusion-esm, paper, prior, rakel-forest and others.")
    ] = DEFAULT_METHOD,
    folds: Annotated[
        Literal["random", "family", "time"] | None,
        typer.Option(
            help="'family' holds out whole families, and 'time' the newer annotations. "
            "[default: time where the study has them, or random]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Fixes the folds.")] = 0,
    against: Annotated[
        str | None, typer.Option(help="Add the paired difference from this method.")
    ] = None,
    by: Annotated[
        Literal["label", "evidence", "confidence"] | None,
        typer.Option(help="Break the scores down."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a method by 10-fold cross-validation, with 95% bootstrap intervals."""
    from protlens.api import evaluating

    scores = evaluating.scores(study, method, folds, seed, against, by)
    if as_json:
        print(json.dumps(scores.summary(), indent=2))
        return
    for note in scores.notes():
        console.note(note)
    tables.show(scores.table().round(4))

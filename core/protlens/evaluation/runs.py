"""A run: one method cross-validated on one study, with its scores and their uncertainty."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens import methods
from protlens.arrays import Labels
from protlens.compute.progress import step
from protlens.errors import InputError
from protlens.evaluation import bootstrap, term_runs
from protlens.evaluation.scored import scored
from protlens.methods import folds as folding
from protlens.methods.base import Calls
from protlens.methods.folds import FAMILY, RANDOM
from protlens.models import metrics
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

_CURVE_POINTS = 100


def long_form(study: Study, accessions: pd.Index, answers: Calls, fold: NDArray) -> pd.DataFrame:
    """Rows of the ``predictions`` result table. ``fold`` is −1 for a protein in none."""
    labels = len(study.label_names)
    return pd.DataFrame(
        {
            "accession": accessions.repeat(labels),
            "label": pd.Index(study.label_names)[np.tile(np.arange(labels), len(accessions))],
            "probability": answers.probability.ravel(),
            "predicted": answers.predicted.ravel(),
            "fold": pd.Series(fold.repeat(labels), dtype="Int16").where(lambda f: f >= 0),
        }
    )


@artifact
def run(study: Study, method: str = methods.DEFAULT, folds: str = RANDOM, seed: int = 0) -> Parts:
    """Pooled out-of-fold ``predictions``, and ``metrics`` overall and for each label.

    A protein that is not scored has a prediction, but no fold. An ontology's are not kept.
    """
    if len(study.benchmark) < folding.COUNT:
        raise InputError(
            f"'{study.name}' has too few labelled proteins for {folding.COUNT} folds. Import more."
        )
    if study.has_ontology:
        parts = term_runs.term_run(study, method, folds, seed)
        return {"metrics": parts["scores"], "resampled": parts["resampled"]}
    chosen = methods.resolve(method)
    with step("Assigning folds", 0, 0.3 if folds == FAMILY else 0):
        fold = folding.assign(study, folds, seed)
    with step(f"Cross-validating {method}", 0.3 if folds == FAMILY else 0, 0.97):
        answers = chosen.cross_validate(study, folds, seed)
    rows = scored(study)
    truth, counted = study.truth[rows], answers.take(rows)
    resampled = _resampled(truth, counted, bootstrap.weights(study, folds, rows))
    # The bootstrap is kept so that two runs can be compared without repeating it.
    return {
        "metrics": _scores(study.label_names, truth, counted, resampled),
        "predictions": long_form(study, study.benchmark, answers, np.where(rows, fold, -1)),
        "resampled": resampled,
    }


def calls(study: Study, method: str, folds: str = RANDOM, seed: int = 0) -> Calls:
    """A run's predictions as matrices, for every benchmark protein."""
    rows = run(study, method, folds, seed)["predictions"]
    shape = (-1, len(study.label_names))
    return Calls(*(rows[c].to_numpy().reshape(shape) for c in ("probability", "predicted")))


def overall(study: Study, method: str, folds: str = RANDOM, seed: int = 0) -> pd.DataFrame:
    """``value``, ``low`` and ``high`` of a run's overall scores, by metric."""
    table = run(study, method, folds, seed)["metrics"]
    return table[table["label"].isna()].drop(columns="label").set_index("metric")


def compare(study: Study, a: str, b: str, folds: str = RANDOM, seed: int = 0) -> pd.DataFrame:
    """Method ``a`` less method ``b``, with the 95% interval of a paired bootstrap.

    ``better`` says which that favours, since for a loss it is the lower.
    """
    gap = run(study, a, folds, seed)["resampled"] - run(study, b, folds, seed)["resampled"]
    paired = bootstrap.intervals(gap).rename(columns={"value": "difference"})
    return paired.assign(better=verdicts(paired, a, b))


def curves(
    study: Study, method: str, folds: str = RANDOM, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The precision-recall and the calibration curve of each label that has examples, or of
    each aspect of an ontology."""
    if study.has_ontology:
        parts = term_runs.term_run(study, method, folds, seed)
        return parts["ranking"], parts["calibration"]
    rows = scored(study)
    known, probability = study.truth[rows], calls(study, method, folds, seed).probability[rows]
    ranking, calibration = [], []
    for label, truth, score in zip(study.label_names, known.T, probability.T, strict=True):
        if not truth.any():
            continue
        positives = np.sort(score[truth])[::-1]
        cuts = np.unique(positives[np.linspace(0, len(positives) - 1, _CURVE_POINTS, dtype=int)])
        found, called = ((s >= cuts[::-1, None]).sum(1) for s in (positives, score))
        curve = {"label": label, "recall": found / len(positives), "precision": found / called}
        ranking.append(pd.DataFrame(curve))
        stated, observed, count = metrics.calibration(truth, score)
        curve = {"label": label, "predicted": stated, "observed": observed, "proteins": count}
        calibration.append(pd.DataFrame(curve))
    return pd.concat(ranking, ignore_index=True), pd.concat(calibration, ignore_index=True)


def _resampled(truth: Labels, answers: Calls, weights: NDArray) -> pd.DataFrame:
    """The scores, then a row for each resample."""
    scores = metrics.weighted_scores(truth, answers.probability, answers.predicted, weights)
    specific = truth.mean(0) <= metrics.COMMON_LABEL
    # Where a protein has about one label, a common label is a class like any other.
    if truth.sum(1).mean() > metrics.SEVERAL_LABELS and specific.any() and not specific.all():
        probability, predicted = answers.probability[:, specific], answers.predicted[:, specific]
        rest = metrics.weighted_scores(truth[:, specific], probability, predicted, weights)
        scores |= {f"{name}_specific": rest[name] for name in metrics.SPECIFIC}
    resampled = pd.DataFrame(scores)
    return resampled.assign(**resampled.filter(like="average_precision").apply(bootstrap.centred))


def _scores(
    names: list[str], truth: Labels, answers: Calls, resampled: pd.DataFrame
) -> pd.DataFrame:
    each = metrics.label_scores(truth, answers.probability, answers.predicted)
    labels = pd.DataFrame(each | {"label": names}).query("support > 0")
    calibration = {"metric": ["calibration_error"], "value": labels["calibration_error"].mean()}
    parts = [
        bootstrap.intervals(resampled),
        pd.DataFrame(calibration),
        labels.melt("label", var_name="metric"),
    ]
    return pd.concat(parts, ignore_index=True)[["metric", "label", "value", "low", "high"]]


def verdicts(paired: pd.DataFrame, first: str, second: str) -> list[str]:
    """Which of two methods is better by each metric, from intervals of first minus second."""
    higher, lower = paired["low"] > 0, paired["high"] < 0
    flipped = paired["metric"].map(metrics.lower_is_better).astype(bool)
    wins = [np.where(flipped, lower, higher), np.where(flipped, higher, lower)]
    return np.select(wins, [first, second], "too close to call").tolist()

"""Stored scores, arranged for reading."""

import numpy as np
import pandas as pd

from protlens.models.metrics import SEVERAL_LABELS, lower_is_better
from protlens.ontology.graph import ontology_of
from protlens.study import Study

_BY_LABEL = ["support", "precision", "recall", "f1", "average_precision", "calibration_error"]


def headline_metric(study: Study) -> str:
    """The metric to show first: exact match for about one label a protein, or else accuracy."""
    if study.has_ontology:
        ontology = ontology_of(study)
        aspect = ontology.aspect[ontology.ids.get_indexer(study.label_names)].min()
        return f"fmax_{ontology.aspects[aspect].lower()}"
    return "exact_match" if study.truth.sum(axis=1).mean() < SEVERAL_LABELS else "accuracy"


def ranking(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A row a run and a column a metric, from ``reports.scores``. Outdated runs come last."""
    wide = scores.pivot(
        index=["method", "folds", "seed", "outdated"], columns="metric", values="value"
    )
    order = [True, False, lower_is_better(metric)]
    return wide.reset_index().sort_values(
        ["outdated", "folds", metric], ascending=order, kind="stable"
    )


def run_names(rows: pd.DataFrame) -> pd.Series:
    """Each row's method, with its seed unless that is the default, and whether it is outdated."""
    seeds = [f", seed {seed}" if seed else "" for seed in rows["seed"]]
    return rows["method"] + seeds + np.where(rows["outdated"], " (outdated)", "")


def contrasted(first: str, second: str) -> dict[str, str]:
    """Two methods' names, with an ellipsis for the options that both have.

    >>> list(contrasted("paper:k=3,trees=50", "paper:k=5,trees=50").values())
    ['paper:…,k=3', 'paper:…,k=5']
    """
    options = {one: one.partition(":")[2].split(",") for one in (first, second)}
    shared = set(options[first]) & set(options[second]) - {""}
    return {
        one: f"{one.partition(':')[0]}:{','.join(['…', *(o for o in own if o not in shared)])}"
        if shared
        else one
        for one, own in options.items()
    }


def named(study: Study, metrics: pd.DataFrame) -> pd.DataFrame:
    """A run's ``metrics``, with each of an ontology's terms by its name and id."""
    if not study.has_ontology:
        return metrics
    names = ontology_of(study).terms.set_index("term")["name"]
    return metrics.assign(label=metrics["label"].map(names) + " (" + metrics["label"] + ")")


def label_scores(metrics: pd.DataFrame, study: Study) -> pd.DataFrame:
    """A row a label from a run's ``metrics``, the commonest first. Without examples, no scores."""
    wide = metrics.dropna(subset="label").pivot(index="label", columns="metric", values="value")
    wanted = (None, _BY_LABEL[:4]) if study.has_ontology else (study.label_names, _BY_LABEL)
    wide = (
        wide.reindex(wanted[0], columns=wanted[1]).fillna({"support": 0}).astype({"support": int})
    )
    return wide.sort_values("support", ascending=False, kind="stable").reset_index()

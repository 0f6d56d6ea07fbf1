"""Scores on a page, each with its meaning and its interval."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import display, run_menu, work
from pages.ui.display import title
from pages.ui.run_menu import of_run
from protlens.evaluation import runs
from protlens.explore import leaderboard
from protlens.figures import scores as figures
from protlens.methods import BASELINE, DEFAULT, HOMOLOGUES, WITH_ESM
from protlens.methods.experiments.naming import PRESET
from protlens.methods.folds import FAMILY, RANDOM, TIME
from protlens.models.metrics import GLOSSARY, described, lower_is_better
from protlens.store import reports
from protlens.store.reports import Run
from protlens.study import Study

OVERALL = [
    "exact_match",
    "accuracy",
    "micro_f1",
    "macro_f1",
    "macro_average_precision",
    "hamming_loss",
    "integrated_score",
    "calibration_error",
]
PLAINLY = {
    "exact_match": "**Exact match.** The share called exactly right",
    "accuracy": "**Accuracy.** The overlap of predicted and known labels",
}
FOLDS = {
    RANDOM: "Each protein is predicted by a model that never saw it, but may have seen its "
    "relatives.",
    FAMILY: "Each protein is predicted by a model that saw none of its sequence family: the "
    "harder test, and the one to go by for a protein unlike any known.",
    TIME: "The model is trained on the earlier annotations, and tested on the proteins that have "
    "since got their first in an aspect.",
}
_METHODS = {
    DEFAULT: "**fusion** is the default predictor. It combines all the evidence on a protein.",
    WITH_ESM: "**fusion-esm** adds a protein language model to the default predictor.",
    PRESET: "**paper** is the published method: RAkEL on random forests.",
    HOMOLOGUES: "**homologues** is the vote of a protein's homologues alone.",
    BASELINE: "**prior** gives every protein the commonest labels: the score to beat.",
}


def listed(metrics: Iterable[str]) -> list[str]:
    """Those of a study's metrics that are shown, in order."""
    metrics = list(dict.fromkeys(metrics))
    by_aspect = [m for kind in ("fmax", "smin", "aupr") for m in metrics if m.startswith(kind)]
    return [*by_aspect, *(metric for metric in OVERALL if metric in metrics)]


def directed(metric: str) -> str:
    """The title beside a difference, whose sign alone would mislead for a loss."""
    return title(metric) + " (lower is better)" * lower_is_better(metric)


def meanings(metrics: Iterable[str]) -> str:
    """Markdown that defines each of these metrics."""
    return " ".join("**{}.** {}".format(*described(metric)) for metric in metrics)


def methods(some: list[Run]) -> str:
    """What the named methods among these are."""
    named = dict.fromkeys(run.method for run in some)
    return " ".join(_METHODS[method] for method in named if method in _METHODS)


def headline(stored: pd.DataFrame, run: Run, metric: str, label: str) -> None:
    """One score as a percentage, if the run is stored."""
    if metric in (rows := of_run(stored, run)).index:
        value, low, high = rows.loc[metric, ["value", "low", "high"]]
        how = _METHODS[BASELINE] if run.method == BASELINE else FOLDS[run.folds]
        meaning = f"{described(metric)[1]} {how} 95% interval: {low:.1%} to {high:.1%}."
        if rows.loc[metric, "outdated"]:
            label, meaning = f"{label} (outdated)", f"{meaning} {run_menu.OUTDATED}"
        st.metric(label, f"{value:.0%}", help=meaning, width="content")


def cards(overall: pd.DataFrame) -> None:
    """A card a metric, from rows indexed by metric."""
    shown = listed(overall.index)
    with st.grid(4 if len(shown) % 4 == 0 else 6, min_column_width=150):
        for metric, row in overall.loc[shown].dropna(subset="value").iterrows():
            with st.container(border=True, gap=None, height="stretch"):
                label = title(metric).replace("average precision", "AP")
                st.metric(label, f"{row['value']:.3f}", help=meanings([metric]))
                if pd.notna(row["low"]):
                    st.caption(f"95%: {row['low']:.3f} to {row['high']:.3f}")


def side_by_side(study: Study, run: Run, rival: Run) -> None:
    """Two runs' scores with their paired differences, and their F1 on each label."""
    for one in (run, rival):
        run_menu.require(study, one)
    called = leaderboard.contrasted(run.method, rival.method)
    shared: dict[str, Any] = {"folds": run.folds, "seed": run.seed}
    paired = work.need(runs.compare, study, a=run.method, b=rival.method, **shared)
    stored = reports.scores(study.name)
    rows = paired.assign(
        first=paired["metric"].map(of_run(stored, run)["value"]),
        second=paired["metric"].map(of_run(stored, rival)["value"]),
        better=paired["better"].replace(called),
        metric=paired["metric"].map(directed),
    )
    display.table(
        rows[["metric", "first", "second", "difference", "low", "high", "better"]],
        f"{study.name}-differences",
        headers={"first": called[run.method], "second": called[rival.method]},
    )
    st.caption(
        "Both are scored on the same resampled proteins (a paired bootstrap). One is better only "
        "if the 95% interval of the difference leaves out zero.",
        help=meanings(paired["metric"]).replace(" **", "\n\n**"),
    )
    scored = {
        one.method: leaderboard.named(
            study, work.need(runs.run, study, method=one.method, **shared)["metrics"]
        )
        for one in (run, rival)
    }
    series = {
        called[method]: own[own["metric"] == "f1"].rename(columns={"label": "name"})
        for method, own in scored.items()
    }
    names = (
        leaderboard.label_scores(scored[run.method], study)
        .query("support > 0")["label"]
        .head(display.MOST_LABELS)
    )
    with st.card("F1 by label", caption=GLOSSARY["f1"][1], height="content"):
        display.chart(figures.intervals(series, names.tolist(), "F1"), "F1 of both on each label")

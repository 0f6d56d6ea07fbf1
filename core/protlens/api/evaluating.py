"""``protlens.evaluate``, and the scores that the command prints."""

import json
from dataclasses import dataclass
from typing import Any

import pandas as pd

from protlens import catalog, methods
from protlens.api.errors import naming_arguments
from protlens.compute import console
from protlens.errors import InputError
from protlens.evaluation import mixes, runs, term_runs
from protlens.evaluation.scored import left_out, scored
from protlens.methods import folds as folding
from protlens.settings import MAX_SEED
from protlens.study import Study

_BREAKDOWNS = (None, "label", "evidence", "confidence")


@naming_arguments
def evaluate(
    study: str,
    *,
    method: str = methods.DEFAULT,
    folds: str | None = None,
    seed: int = 0,
    against: str | None = None,
    by: str | None = None,
) -> pd.DataFrame:
    """A method's scores in 10-fold cross-validation, which is run unless it is stored.

    Args:
        study: The study's name.
        method: ``fusion``, ``fusion-esm``, ``paper``, ``prior`` or an experiment's name.
        folds: ``random``, ``family`` to hold out whole sequence families, or ``time``, which is the
            default where a study has earlier annotations to train on.
        seed: Fixes the folds.
        against: Another method, whose paired difference is added.
        by: ``label``, ``evidence`` or ``confidence``, for a row each in place of a row a metric.

    Returns:
        ``metric``, ``value``, and the ``low`` and ``high`` ends of its 95% bootstrap interval.
        With an ontology, the scores are by aspect, beside those of two baselines.
        ``attrs`` holds what ``protlens evaluate --json`` prints.
    """
    found = scores(study, method, folds, seed, against, by)
    rows = found.table()
    rows.attrs = found.summary()
    return rows


@dataclass(frozen=True)
class Scores:
    """One run's scores, with the tables that were asked for besides."""

    study: Study
    run: dict[str, Any]  # method, folds, seed
    proteins: int
    overall: pd.DataFrame
    extra: dict[str, pd.DataFrame]  # 'against', 'baselines', and one breakdown such as 'by_label'

    def table(self) -> pd.DataFrame:
        """The breakdown if there is one, and otherwise a row a metric."""
        for name in self.extra.keys() - {"against", "baselines"}:
            return self.extra[name].copy()
        rows = self.overall.reset_index()
        if "baselines" in self.extra:
            rows = rows.merge(self.extra["baselines"], how="left")
        if "against" not in self.extra:
            return rows
        ends = {"low": "difference_low", "high": "difference_high"}
        return rows.merge(self.extra["against"].rename(columns=ends), how="left")

    def summary(self) -> dict[str, Any]:
        """Everything, as JSON can hold it."""
        info = self.study.info
        return {
            "study": self.study.name,
            **self.run,
            "proteins": self.proteins,
            **self.overall["value"],
            "intervals": self.overall[["low", "high"]].dropna().T.to_dict("list"),
            **{name: json.loads(t.to_json(orient="records")) for name, t in self.extra.items()},
            "label_source": f"{info.label_source} {info.caveats}".strip(),
        }

    def notes(self) -> list[str]:
        """What the scores are of, for a reader."""
        heading = "{study}: {proteins:,} proteins, {method}, {folds} folds, seed {seed}"
        about = self.summary()
        lines = [
            heading.format_map(about),
            left_out(self.study),
            f"Labels: {about['label_source']}",
        ]
        return list(filter(None, lines))


def scores(
    study: str, method: str, folds: str | None, seed: int, against: str | None, by: str | None
) -> Scores:
    """Compute or read all that ``evaluate`` gives."""
    if by not in _BREAKDOWNS:
        raise InputError(
            f"Scores cannot be broken down by '{by}'. Choose label, evidence or confidence."
        )
    if not (pd.api.types.is_integer(seed) and 0 <= seed <= MAX_SEED):
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}.")
    with console.progress():
        opened = catalog.open_study(study)
        method, seed = methods.as_run(opened, method), int(seed)
        folds = folds or folding.available(opened)[0]
        if opened.has_ontology and by in ("evidence", "confidence"):
            raise InputError("The scores of an ontology's terms can be broken down by label alone.")
        overall, extra = runs.overall(opened, method, folds, seed), {}
        proteins = int(scored(opened).sum())
        if opened.has_ontology:
            proteins = term_runs.term_run(opened, method, folds, seed)["scored"]
            extra["baselines"] = term_runs.baselines(opened, folds, seed)
        if against:
            other = methods.as_run(opened, against)
            extra["against"] = runs.compare(opened, method, other, folds, seed)
        if by == "label":
            rows = runs.run(opened, method, folds, seed)["metrics"].dropna(subset="label")
            wide = rows.pivot_table("value", "label", "metric", sort=False)
            extra["by_label"] = (
                wide.astype({"support": int}).reset_index().rename_axis(columns=None)
            )
        elif by:
            parts = mixes.reliability_scores(opened, method, folds, seed)
            extra[f"by_{by}"] = parts["mixes" if by == "evidence" else "levels"]
    return Scores(
        opened, {"method": method, "folds": folds, "seed": seed}, proteins, overall, extra
    )

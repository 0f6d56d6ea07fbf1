import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, average_precision_score
from typer.testing import CliRunner

from benchmarks import development
from protlens import catalog, summary
from protlens.cli import cli
from protlens.evaluation import mixes, runs
from protlens.evaluation import scored as module
from protlens.evaluation.scored import left_out, scored
from protlens.prediction.predictor import Predictor
from protlens.store import database, studies
from protlens.study import split_benchmark
from tests.synthetic import small_study, small_tables


@pytest.fixture
def study():
    """Proteins that no other test has, since results are cached by content."""
    studies.save(small_study(**small_tables(proteins=204)))
    return studies.load("small")


@pytest.fixture
def half(study, monkeypatch):
    """The small study takes human-membrane's place. Some of its families are left out whole."""
    rows = np.random.default_rng(0).random(len(study.benchmark)) < 0.5
    rows[:12] = False
    monkeypatch.setattr(module, "_human_membrane", lambda: pd.Series(rows, study.benchmark))
    return rows


@pytest.mark.parametrize(("method", "folds"), [("fusion", "family"), ("prior", "random")])
def test_no_score_counts_a_protein_that_helped_to_tune(study, half, method, folds):
    truth, calls = study.truth[half], runs.calls(study, method, folds).take(half)
    scores = runs.overall(study, method, folds)["value"]
    assert scores["exact_match"] == pytest.approx(accuracy_score(truth, calls.predicted))
    assert scores["macro_average_precision"] == pytest.approx(
        average_precision_score(truth, calls.probability)
    )
    support = runs.run(study, method, folds)["metrics"].query("metric == 'support'")
    assert support["value"].tolist() == truth.sum(0).tolist()
    calibration = runs.curves(study, method, folds)[1]
    assert set(calibration.groupby("label")["proteins"].sum()) == {half.sum()}
    assert mixes.track_record(study, method, folds)["mixes"]["proteins"].max() == half.sum()
    in_sql = database.query("SELECT DISTINCT accession FROM fold_predictions ORDER BY ALL")
    assert in_sql["accession"].tolist() == study.benchmark[half].tolist()


def test_the_counts_shown_are_of_the_scored_proteins(study, half):
    arguments = ["evaluate", "small", "--method", "prior"]
    printed = CliRunner().invoke(cli, [*arguments, "--json"]).stdout
    assert json.loads(printed)["proteins"] == half.sum()
    assert f"Another {(~half).sum()} are trained on" in CliRunner().invoke(cli, arguments).stderr
    assert summary.label_counts(study)["scored"].sum() == study.truth[half].sum()


def test_a_protein_that_is_not_scored_still_gets_its_out_of_fold_call(study, half):
    answer = Predictor(study).of_protein(study.benchmark[0])
    assert answer.out_of_fold and not half[0]
    assert answer.probability == pytest.approx(runs.calls(study, "fusion").probability[0])


def test_only_human_membrane_and_its_copies_leave_proteins_out(bundled_home):
    human = catalog.open_study("human-membrane")
    copy = development.changed(human)
    copy.name = "mine"
    assert scored(human).sum() == scored(copy).sum() == 7362
    some = development.changed(human, benchmark=split_benchmark(human.benchmark[:100].tolist()))
    for other in (some, catalog.open_study("mouse-function")):
        assert scored(other).all() and not left_out(other)


def test_no_built_in_study_scores_a_development_protein(bundled_home, shared, monkeypatch):
    monkeypatch.setenv("PROTLENS_MIRROR", str(shared / "reference"))
    tuned_on = development.tuned_on()
    for name in ("human-membrane", "impt", "mouse-function"):
        study = catalog.open_study(name)
        assert (scored(study) == ~study.benchmark.isin(tuned_on)).all()

import json

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, average_precision_score
from typer.testing import CliRunner

from benchmarks import development
from protlens import catalog
from protlens.cli import cli
from protlens.evaluation import mixes, runs
from protlens.evaluation.scored import left_out, scored
from protlens.explore import summary
from protlens.prediction.predictor import Predictor
from protlens.store import database, studies
from tests.synthetic import small_study, small_tables


@pytest.fixture
def half():
    """Which of the small study's proteins are scored. Some families are left out whole."""
    rows = np.random.default_rng(0).random(184) < 0.5
    rows[:12] = False
    return rows


@pytest.fixture
def study(half):
    tables = small_tables(proteins=204)
    studies.save(small_study(**tables, tuning=tables["proteins"][:184][~half]))
    return studies.load("small")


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
    assert mixes.reliability_scores(study, method, folds)["mixes"]["proteins"].max() == half.sum()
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


def test_of_the_bundled_studies_only_human_membrane_leaves_proteins_out(bundled_home):
    human, mouse = map(catalog.open_study, ["human-membrane", "mouse-function"])
    assert scored(human).sum() == scored(development.changed(human)).sum() == 7354
    assert scored(mouse).all() and not left_out(mouse)


def test_no_built_in_study_scores_a_development_protein(bundled_home, shared, monkeypatch):
    monkeypatch.setenv("PROTLENS_MIRROR", str(shared / "reference"))
    tuned_on = development.tuned_on()
    for name in ("human-membrane", "impt", "mouse-function"):
        study = catalog.open_study(name)
        seen = development.with_successors(tuned_on) if name == "human-membrane" else tuned_on
        assert not (scored(study) & study.benchmark.isin(seen)).any()
        assert (~scored(study) & ~study.benchmark.isin(seen)).sum() <= 20

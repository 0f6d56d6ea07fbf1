import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as oracle
from sklearn.calibration import calibration_curve

from protlens.models import metrics


@st.composite
def answers(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = draw(st.integers(2, 40)), draw(st.integers(2, 5))
    truth = rng.random(shape) < 0.3
    truth[0] = True
    # Few distinct values, so that there are ties, and none on the edge of a tenth.
    return truth, rng.integers(10, size=shape) / 10 + 0.03, rng.random(shape) < 0.3


@settings(max_examples=25, derandomize=True, deadline=None)
@given(answers())
def test_weighted_scores_equal_scikit_learns(case):
    truth, probability, predicted = case
    weights = np.array([np.ones(len(truth)), 1 + np.arange(len(truth)) % 3])
    scores = metrics.weighted_scores(*case, weights)
    for row, w in enumerate(weights):
        exact = oracle.accuracy_score(truth, predicted, sample_weight=w)
        accuracy = oracle.jaccard_score(
            truth, predicted, average="samples", zero_division=1, sample_weight=w
        )
        loss = oracle.hamming_loss(truth, predicted, sample_weight=w)
        ranking = oracle.average_precision_score(truth, probability, sample_weight=w)
        expected = [exact, accuracy, loss, exact * accuracy * (1 - loss), ranking]
        if truth.any(0).all():
            kinds = ("micro", "macro")
            expected += [
                oracle.f1_score(truth, predicted, average=k, sample_weight=w) for k in kinds
            ]
        assert [values[row] for values in scores.values()][: len(expected)] == pytest.approx(
            expected
        )
    plain = metrics.set_scores(truth, predicted)
    assert plain == pytest.approx({name: scores[name][0] for name in plain})


@settings(max_examples=25, derandomize=True, deadline=None)
@given(answers())
def test_label_scores_equal_scikit_learns(case):
    truth, probability, predicted = case
    scores = metrics.label_scores(*case)
    expected = oracle.precision_recall_fscore_support(truth, predicted, zero_division=0)
    for name, values in zip(("precision", "recall", "f1", "support"), expected, strict=True):
        assert scores[name] == pytest.approx(values)
    ranking = oracle.average_precision_score(truth, probability, average=None)
    assert scores["average_precision"] == pytest.approx(ranking)
    observed, stated = calibration_curve(truth[:, 0], probability[:, 0], n_bins=10)
    ours = metrics.calibration(truth[:, 0], probability[:, 0])
    np.testing.assert_allclose(ours[:2], [stated, observed])


def test_a_label_that_a_resample_has_no_example_of_still_counts():
    truth = np.array([[1, 0], [0, 0], [0, 1]], bool)
    probability = np.array([[0.9, 0.9], [0.1, 0.1], [0.1, 0.5]])
    scores = metrics.weighted_scores(truth, probability, truth, np.array([[1, 1, 1], [2, 1, 0]]))
    assert scores["macro_average_precision"].tolist() == [0.75, 0.75]

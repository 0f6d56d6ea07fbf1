import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import mutual_info_score

from protlens.errors import InputError
from protlens.selection import mrmr


def problem(seed, proteins=200, features=12):
    rng = np.random.default_rng(seed)
    Y = rng.random((proteins, 4)) < 0.3
    X = Y @ rng.normal(size=(4, features)) + rng.normal(size=(proteins, features))
    X[:, 1] = X[:, 0] + 0.2 * rng.normal(size=proteins)
    return X.astype(np.float32), Y


def peng(X, Y):
    """The definition, on real copies."""
    rows, label = np.nonzero(Y)
    X = X[rows].astype(float)
    states = ((X.mean(0) + X.std(0) < X).astype(int) - (X.mean(0) - X.std(0) > X)).T
    relevance = [mutual_info_score(state, label) for state in states]
    pairs = np.array([[mutual_info_score(a, b) for a in states] for b in states])
    chosen, scores = [], []
    for _ in states:
        score = relevance - (pairs[chosen].mean(axis=0) if chosen else np.zeros(len(states)))
        score[chosen] = -np.inf
        chosen.append(score.argmax())
        scores.append(score.max() / np.log(2))
    return chosen, scores


@pytest.mark.parametrize("seed", range(3))
def test_mid_follows_the_definition(seed):
    (order, scores), (chosen, expected) = mrmr.rank(*problem(seed)), peng(*problem(seed))
    assert order.tolist() == chosen
    np.testing.assert_allclose(scores, expected, atol=1e-10)


def test_fcq_is_mrmr_selection_on_the_copies_and_leaves_warnings_on():
    X, Y = problem(3)
    filters = list(warnings.filters)
    order, _ = mrmr.rank(X, Y, "fcq")
    assert warnings.filters == filters
    from mrmr import mrmr_classif

    rows, label = np.nonzero(Y)
    copies = pd.DataFrame(X[rows].astype(float)), pd.Series(label)
    assert order.tolist() == mrmr_classif(*copies, 12, n_jobs=1, show_progress=False)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.floats(0.02, 1), st.sampled_from([-5, 0, 5]))
def test_sparse_input_and_a_count_change_nothing(seed, density, shift):
    X, Y = problem(seed, 60)
    X = (X + shift) * (np.random.default_rng(seed).random(X.shape) < density)
    order, scores = mrmr.rank(X, Y)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mrmr, "_ALL_PAIRS", 0)
        some, their_scores = mrmr.rank(csr_array(X), Y, count=7)
    assert sorted(order) == list(range(12)) and some.tolist() == order[:7].tolist()
    np.testing.assert_allclose(their_scores, scores[:7], atol=1e-10)


@pytest.mark.parametrize("criterion", mrmr.CRITERIA)
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_a_balanced_binary_feature_counts_and_a_constant_does_not(criterion, form):
    Y = np.eye(2, dtype=bool)[np.arange(40) % 2]
    order, scores = mrmr.rank(form(np.column_stack([np.full(40, 0.3), Y[:, 0]])), Y, criterion)
    assert order.tolist() == [1, 0] and scores[0] > 0.99 and scores[1] == pytest.approx(0)


@pytest.mark.parametrize("criterion", mrmr.CRITERIA)
def test_nothing_to_tell_apart_keeps_the_order(criterion):
    Y = np.eye(2, dtype=bool)[np.arange(10) % 2]
    assert mrmr.rank(np.zeros((10, 3)), Y, criterion)[0].tolist() == [0, 1, 2]
    assert mrmr.rank(np.zeros((10, 0)), Y, criterion)[0].tolist() == []


def test_bad_input_gets_a_clear_error():
    X, Y = problem(0)
    with pytest.raises(InputError, match="mid or fcq"):
        mrmr.rank(X, Y, "miq")
    with pytest.raises(InputError, match="labelled"):
        mrmr.rank(X, Y & False)
    with pytest.raises(InputError, match="Boruta"):
        mrmr.rank(csr_array((200, 20_000)), Y, "fcq")

import numpy as np
import pytest
from scipy.sparse import csr_array

from protlens.selection.boruta import select


def problem():
    """Five of eighty 0/1 features go with a label each."""
    rng = np.random.default_rng(0)
    Y = rng.random((900, 5)) < 0.2
    X = rng.random((900, 80)) < 0.04
    X[:, 10:15] = rng.random((900, 5)) < np.where(Y, 0.4, 0.01)
    return X.astype(np.float32), Y


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_it_keeps_the_informative_features_and_little_else(form):
    X, Y = problem()
    kept = select(form(X), Y, 0)
    assert set(range(10, 15)) <= set(kept) and len(kept) <= 6
    assert kept.tolist() == select(form(X), Y, 0).tolist()


def test_shuffled_labels_keep_next_to_nothing():
    X, Y = problem()
    assert len(select(csr_array(X), np.random.default_rng(1).permutation(Y), 0)) <= 2


def test_without_variation_nothing_is_kept():
    X, Y = problem()
    assert not len(select(csr_array(X * 0), Y)) and not len(select(X, Y[:, :1]))

import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

from protlens.features.profiles import unit_rows
from protlens.models import ridge

rng = np.random.default_rng(0)
LABELS = rng.random((90, 3)) < 0.3
TRAINING = np.array([np.arange(90) % 5 != fold for fold in range(-1, 5)])


def centred(rows):
    return LABELS[rows] - LABELS[rows].mean(0)


@pytest.mark.parametrize("width", [20, 60])  # fewer and more than twice the left-out proteins
def test_every_solver_equals_scikit_learns_ridge(width):
    features = unit_rows(sparse.random_array((90, width), density=0.1, rng=0, dtype="f4").tocsr())
    oracle = Ridge(1.0, fit_intercept=False)
    expected = [oracle.fit(features.toarray()[r], centred(r)).coef_.T for r in TRAINING]
    np.testing.assert_allclose(ridge.fit_sparse(features, LABELS, TRAINING, 1), expected, atol=1e-4)
    dense = ridge.fit_dense(features.toarray(), LABELS, TRAINING, 1)
    np.testing.assert_allclose(dense, expected, atol=1e-4)


def test_with_every_protein_a_landmark_it_is_exact_kernel_ridge():
    points = rng.normal(size=(90, 8)).astype("f4") / 3
    kernel = ridge.gaussian(points, points)
    fits = ridge.fit_kernel(kernel, kernel, LABELS, TRAINING, 0.5)
    for rows, weights in zip(TRAINING, fits, strict=True):
        oracle = KernelRidge(0.5, kernel="rbf", gamma=1).fit(points[rows], centred(rows))
        np.testing.assert_allclose(kernel @ weights, oracle.predict(points), atol=5e-3)


def test_a_large_family_of_twins_is_left_out_without_trace():
    points = np.random.default_rng(1).normal(size=(1000, 8)).astype("f4") / 3
    points[:480] = 5
    labels, kept = points[:, :2] > 0, np.arange(1000) >= 480
    kernel = ridge.gaussian(points, points)
    [weights] = ridge.fit_kernel(kernel, kernel, labels, kept[None], 0.15)
    oracle = KernelRidge(0.15, kernel="rbf", gamma=1)
    oracle.fit(points[kept], labels[kept] - labels[kept].mean(0))
    np.testing.assert_allclose(kernel @ weights, oracle.predict(points), atol=2e-2)

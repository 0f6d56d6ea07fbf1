import numpy as np
import pytest
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from protlens.errors import InputError
from protlens.models import svm
from protlens.models.matrix import Matrix
from protlens.models.svm import SVM


def problem(density=1.0, width=25):
    """Classes of very unequal sizes, down to one sample."""
    rng = np.random.default_rng(0)
    X = rng.random((700, width)) * (rng.random((700, width)) < density)
    y = ((X - X.mean(0)) @ rng.normal(size=(width, 9)) * np.linspace(0.3, 1, 9)).argmax(1)
    y[:2] = 9, 10
    return X.astype(np.float32), y


@pytest.mark.parametrize("density", [1, 0.09])
@pytest.mark.parametrize(
    "ours", [SVM(), SVM(C=3, exponent=2), SVM(exponent=3), SVM("rbf", 4, gamma=0.3)], ids=str
)
def test_agrees_with_libsvm(ours, density):
    X, y = problem(density)
    gamma = ours.gamma if ours.kernel == "rbf" else 1
    oracle = SVC(kernel=ours.kernel, C=ours.C, degree=ours.exponent, gamma=gamma)
    expected = make_pipeline(MinMaxScaler(), oracle).fit(X[:400], y[:400]).predict(X[400:])
    ours.fit(sparse.csr_array(X[:400]), y[:400])
    assert ours.converged_
    assert (ours.predict(X[400:]) == expected).mean() >= 0.99


def test_keeps_its_precision_when_every_inner_product_is_large():
    rng = np.random.default_rng(0)
    hidden = rng.standard_t(3, size=(900, 8))
    X = (hidden @ rng.normal(size=(8, 300))).astype(np.float32)
    y = hidden[:, 0] * hidden[:, 1] + rng.normal(size=900) > 0
    oracle = make_pipeline(MinMaxScaler(), SVC(kernel="poly", degree=2, gamma=1))
    expected = oracle.fit(X[:500], y[:500]).predict(X[500:])
    assert (SVM(exponent=2).fit(X[:500], y[:500]).predict(X[500:]) == expected).mean() >= 0.98


def test_a_prefixs_gram_matrix_is_right_whichever_came_before():
    X, _ = problem(width=400)
    shared = Matrix(X)
    for width in (130, 390, 256, 40):
        gram = SVM()._gram(shared.prefix(width))
        np.testing.assert_array_equal(gram, SVM()._gram(Matrix(X).prefix(width)))
        scaled = MinMaxScaler().fit_transform(X[:, :width])
        scaled -= scaled.mean(axis=0)
        np.testing.assert_allclose(gram, scaled @ scaled.T, atol=1e-3)


def test_refuses_more_proteins_than_a_gram_matrix_should_hold(monkeypatch):
    monkeypatch.setattr(svm, "MAX_GRAM_ROWS", 100)
    with pytest.raises(InputError, match="at most 100 proteins"):
        SVM().fit(*problem())

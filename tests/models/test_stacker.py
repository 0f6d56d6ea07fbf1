from itertools import product

import numpy as np
from scipy.special import expit, softmax

from protlens.models import stacker

rng = np.random.default_rng(0)


def fitted(features, labels):
    return stacker.fit(features.astype("f4"), labels, np.ones(len(labels), "f4"))


def test_probabilities_equal_a_sum_over_every_labelset():
    features = rng.normal(size=(7, 600, 2)).astype("f4")
    model = fitted(features, rng.random((600, 7)) < expit(features[:, :, 0].T - 1))
    every = np.array(list(product([0, 1], repeat=7)), "f4")
    lift = [[*model.lift[(model.labelsets == s).all(1)], 1][0] for s in every]
    logit = model.contributions(features).sum(2).T + model.bias
    expected = softmax(logit @ every.T + np.log(lift), axis=1) @ every
    np.testing.assert_allclose(model.predict(features)[0], expected, atol=1e-4)


def test_it_recovers_the_true_probabilities():
    features = rng.normal(size=(8, 4000, 3))
    true = expit(features @ [1.5, -0.5, 0] - 1).T
    probability, _ = fitted(features, rng.random(true.shape) < true).predict(features.astype("f4"))
    assert np.abs(probability - true).mean() < 0.02


def test_exclusive_labels_get_one_call_and_an_absent_label_none():
    features = rng.normal(size=(5, 900, 1))
    winner = (2 * features[:4, :, 0] + rng.gumbel(size=(4, 900))).argmax(0)
    probability, called = fitted(features, np.eye(5, dtype=bool)[winner]).predict(
        features.astype("f4")
    )
    assert (called.sum(1) == 1).all()
    assert np.abs(probability.sum(1) - 1).mean() < 0.02
    assert probability[:, 4].max() < 0.01

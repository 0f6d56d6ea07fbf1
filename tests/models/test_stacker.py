from itertools import product

import numpy as np
import pytest
from scipy.special import expit, softmax

from protlens.models import stacker

rng = np.random.default_rng(0)


def fitted(features, labels):
    return stacker.fit(features.astype("f4"), labels, np.ones(len(labels), "f4"))


def distribution(model, features):
    every = np.array(list(product([0, 1], repeat=len(features))), "f4")
    lift = [[*model.lift[(model.labelsets == s).all(1)], 1][0] for s in every]
    logit = model.contributions(features).sum(2).T + model.bias
    return every, softmax(logit @ every.T + np.log(lift), axis=1)


def test_probabilities_equal_a_sum_over_every_labelset():
    features = rng.normal(size=(7, 600, 2)).astype("f4")
    model = fitted(features, rng.random((600, 7)) < expit(features[:, :, 0].T - 1))
    every, chance = distribution(model, features)
    np.testing.assert_allclose(model.predict(features)[0], chance @ every, atol=1e-4)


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


@pytest.mark.parametrize("rarity", [0, 2])
def test_calls_are_nearly_the_best_of_every_labelset(rarity):
    random = np.random.default_rng(rarity)
    features = random.normal(size=(8, 1500, 1)).astype("f4")
    together = random.normal(size=(1500, 1))
    labels = random.random((1500, 8)) < expit(features[:, :, 0].T + together - rarity)
    labels[:, 0] |= ~labels.any(1) & (rarity == 0)
    model = fitted(features, labels)
    every, chance = distribution(model, features)
    both = every @ every.T
    either = every.sum(1) + every.sum(1)[:, None] - both
    worth = chance @ ((both + 1e-9) / (either + 1e-9) + np.eye(len(every)))
    probability, called = model.predict(features)

    def merit(calls):
        return worth[np.arange(len(calls)), calls @ 2 ** np.arange(8)[::-1]].mean()

    assert not model.closed
    assert called.any(1).all() == (rarity == 0)
    assert merit(called) > 0.99 * worth.max(1).mean()
    assert merit(called) > max(merit(probability > cut) for cut in np.linspace(0.1, 0.9, 17))

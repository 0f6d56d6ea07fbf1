"""The second level of fusion: experts' scores into calibrated probabilities and a labelset."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Labels = NDArray[np.bool_]

_PENALTY = 10.0
_ITERATIONS = 20
_PSEUDOCOUNT = 1.0
_CERTAIN = 14.0  # log-odds
_LABELSETS = 128  # the commonest ones, whose frequency is modelled one by one
_CUTS = np.array(
    [0.5, 0.475, 0.525, 0.45, 0.55, 0.425, 0.6, 0.4, 0.35, 0.3]
)  # ties go to the first


def _sigmoid(logit: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logit)


@dataclass(frozen=True)
class Stacker:
    """A logistic regression for each label, corrected for the labels that go together.

    Features are labels × proteins × inputs, where an input means the same for every label.
    """

    centre: Floats
    weights: Floats
    bias: Floats
    labelsets: Floats
    lift: Floats  # how much commoner each labelset, then any other, is than independence implies
    cut: Floats
    never_empty: Labels

    def contributions(self, features: Floats) -> Floats:
        """What each input adds to a label's log-odds, against an average protein."""
        return (features - self.centre[:, None]) * self.weights[:, None]

    def probability(self, features: Floats) -> Floats:
        logit = (self.contributions(features).sum(2) + self.bias[:, None]).T
        return _joint(logit, self.labelsets, self.lift)

    def decide(self, probability: Floats) -> Labels:
        return _decide(probability, float(self.cut), bool(self.never_empty))


def fit(features: Floats, labels: Labels, weight: Floats) -> Stacker:
    """Fit to scores that were made without the proteins that they score."""
    share = weight / max(weight.sum(), 1e-9)
    centre = share @ features
    scaled = features - centre[:, None]
    scale = np.sqrt(share @ np.square(scaled)) + 1e-3
    scaled /= scale[:, None]
    weights, bias = _logistic(scaled, labels, weight)
    logit = (scaled @ weights[:, :, None])[:, :, 0].T + bias

    packed = np.packbits(labels, axis=1)
    keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}")[:, 0]
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(which, weight)
    common = np.argsort(-counts, kind="stable")[:_LABELSETS]
    labelsets = labels[first[common]].astype(np.float32)
    observed = np.append(counts[common], max(weight.sum() - counts[common].sum(), 0))
    lift = np.ones(len(observed), np.float32)
    chance = _chance(logit, labelsets)
    for _ in range(3):  # iterative proportional fitting
        expected = (weight / (chance @ lift)) @ chance * lift
        smoothing = _PSEUDOCOUNT * lift.clip(max=1)
        lift *= (observed + smoothing) / (expected + smoothing)

    probability = _joint(logit, labelsets, lift)
    never_empty = bool(share @ labels.any(1) > 0.95)

    def merit(cut: float) -> float:
        """Accuracy plus exact match."""
        predicted = _decide(probability, cut, never_empty)
        both, either = (predicted & labels).sum(1), (predicted | labels).sum(1)
        return share @ ((both + 1e-9) / (either + 1e-9) + (both == either))

    cut = np.array(max(_CUTS, key=merit))
    return Stacker(centre, weights / scale, bias, labelsets, lift, cut, np.array(never_empty))


def _logistic(features: Floats, labels: Labels, weight: Floats) -> tuple[Floats, Floats]:
    """Penalised logistic regression for each label, by Newton's method."""
    count, _, inputs = features.shape
    penalty = np.append(np.full(inputs, _PENALTY), 0.01)
    weights = np.zeros((count, inputs + 1), np.float32)
    for label, w in enumerate(weights):
        target = labels[:, label].astype(np.float32)
        if not target.any():
            w[-1] = -_CERTAIN
            continue
        design = np.hstack([features[label], np.ones((len(labels), 1), np.float32)])
        for _ in range(_ITERATIONS):
            p = _sigmoid(design @ w)
            slope = (weight * (target - p)) @ design - penalty * w
            rooted = design * np.sqrt(weight * p * (1 - p))[:, None]
            change = np.linalg.solve(rooted.T @ rooted + np.diag(penalty), slope)
            largest = np.abs(change).max()
            w += change / max(1, largest / 2)  # a full step overshoots where the curve is flat
            if largest < 0.02:
                break
    return weights[:, :-1], weights[:, -1]


def _chance(logit: Floats, labelsets: Floats) -> Floats:
    """Under independence, the probability of each labelset, then of any other."""
    logit = logit.clip(-_CERTAIN, _CERTAIN)
    listed = np.exp((logit @ labelsets.T - np.logaddexp(0, logit).sum(1, keepdims=True)).clip(-60))
    return np.hstack([listed, np.maximum(1 - listed.sum(1, keepdims=True), 1e-6)])


def _joint(logit: Floats, labelsets: Floats, lift: Floats) -> Floats:
    """Each label's probability once every labelset is weighted by its lift."""
    chance = _chance(logit, labelsets)
    listed = chance[:, :-1]
    other = (_sigmoid(logit) - listed @ labelsets).clip(0, chance[:, -1:])
    return (((listed * lift[:-1]) @ labelsets + lift[-1] * other) / (chance @ lift)[:, None]).clip(
        0, 1
    )


def _decide(probability: Floats, cut: float, never_empty: bool) -> Labels:
    predicted = probability > cut
    if never_empty:
        predicted[np.arange(len(probability)), probability.argmax(1)] = True
    return predicted

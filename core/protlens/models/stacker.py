"""The second level of fusion: experts' scores into calibrated probabilities and a labelset."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from protlens import arrays
from protlens.arrays import Floats, Labels
from protlens.compute.deferred import deferred

optimize = deferred("scipy.optimize")

_SHARED_PENALTY = 2.0
_OWN_PENALTY = 128.0  # on a label's departure from the shared weights
_BIAS_PENALTY = 1.0
_LIFT_PENALTY = 0.125
_ITERATIONS = 60
_CERTAIN = 20.0  # log-odds
_LABELSETS = 64  # the commonest ones, whose frequency is modelled one by one
# Where proteins have this few labels, the best labelset seldom has a rare one.
_FEW = 2.0
# A label this rare is then also called from this part of its best F1, near where that is reached
# (Lipton et al. 2014), but from no less than this probability.
_RARE, _PART_OF_F1, _LEAST = 0.1, 0.4, 0.2


@dataclass(frozen=True)
class Stacker:
    """A distribution over labelsets: independent logistic labels, reweighted by ``lift``.

    Features are labels × proteins × inputs, where an input means the same for every label.
    """

    centre: Floats
    limits: Floats  # each input's least and greatest value that is taken as it is
    weights: Floats
    bias: Floats
    labelsets: Floats
    lift: Floats  # how much commoner each labelset is than independence implies; any other, 1
    closed: Labels  # nearly all proteins have one of a few labelsets, so the likeliest is the call
    never_empty: Labels
    floor: Floats  # each label's probability from which it is called, whatever the labelset

    def contributions(self, features: Floats) -> Floats:
        """What each input adds to a label's log-odds, against an average protein."""
        return (features.clip(*self.limits) - self.centre[:, None]) * self.weights[:, None]

    def predict(self, features: Floats) -> tuple[Floats, Labels]:
        """Each label's probability, and the labels called."""
        probability, logit, listed, log_total = self._marginal(features)
        if self.closed:
            return probability, self.labelsets[listed.argmax(0)] > 0
        best = self._best(probability, logit.T, listed.T, log_total)
        return probability, best | (probability >= self.floor)

    def _marginal(self, features: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        logit = self.contributions(features).sum(2) + self.bias[:, None]
        marginal, listed, log_total = _posterior(logit, self.labelsets, self.lift)
        return marginal.T.clip(0, 1), logit, listed, log_total

    def _best(
        self, probability: Floats, logit: Floats, listed: Floats, log_total: Floats
    ) -> Labels:
        """Of the listed labelsets and each protein's k likeliest labels, the one with the highest
        expected accuracy plus exact match. The accuracy is taken as a ratio of expectations."""
        count = probability.shape[1]
        order = np.argsort(-probability, axis=1, kind="stable")
        rank, sizes = order.argsort(1), self.labelsets.sum(1)

        def leading(values: Floats) -> Floats:
            return np.pad(np.take_along_axis(values, order, 1), ((0, 0), (1, 0))).cumsum(1)

        chance = np.exp(leading(logit.clip(-_CERTAIN, _CERTAIN)) - log_total[:, None])
        # A listed labelset that is also the k likeliest has the least sum of ranks, and its lift.
        rows, same = np.nonzero(rank @ self.labelsets.T == sizes * (sizes - 1) / 2)
        chance[rows, sizes[same].astype(int)] = listed[rows, same]
        exact, size = np.hstack([chance, listed]), np.r_[: count + 1, sizes]
        right = np.hstack([leading(probability), probability @ self.labelsets.T])
        accuracy = right / (size + probability.sum(1, keepdims=True) - right + 1e-9)
        empty = -1 if self.never_empty else 2 * exact
        best = np.where(size > 0, accuracy + exact, empty).argmax(1)[:, None]
        chosen = self.labelsets[(best[:, 0] - count - 1).clip(0)] > 0
        return np.where(best > count, chosen, rank < best)


def fit(features: Floats, labels: Labels, weight: Floats) -> Stacker:
    """Fit to scores that were made without the proteins that they score."""
    share = weight / weight.sum()
    distinct, which = arrays.labelsets(labels)
    frequency = np.bincount(which, share)
    common = np.argsort(-frequency, kind="stable")[:_LABELSETS]
    labelsets = distinct[common].astype(np.float32)
    model = _maximise(features, labels, weight, labelsets, frequency[common] * weight.sum())
    closed = frequency[common].sum() > 0.99 and len(frequency) <= 4 * labels.shape[1]
    never_empty = share @ labels.any(1) > 0.95
    if not closed and share @ labels.sum(1) <= _FEW:
        model = replace(model, floor=_floors(model._marginal(features)[0], labels, share))
    return replace(model, closed=np.array(closed), never_empty=np.array(never_empty))


def _floors(probability: Floats, labels: Labels, share: Floats) -> Floats:
    order, frequency = np.argsort(-probability, axis=0), share @ labels
    found = (np.take_along_axis(labels, order, 0) * share[order]).cumsum(0)
    best = (2 * found / (share[order].cumsum(0) + frequency)).max(0)
    return np.where(frequency < _RARE, (_PART_OF_F1 * best).clip(_LEAST), np.inf).astype("f4")


def _maximise(
    features: Floats, labels: Labels, weight: Floats, labelsets: Floats, counts: NDArray
) -> Stacker:
    """Penalised maximum likelihood. Labels share weights, so that rare ones learn from the rest."""
    (count, _, inputs), total = features.shape, weight.sum()
    centre = weight @ features / total
    scaled = features - centre[:, None]
    scale = np.sqrt((weight @ np.square(scaled)).mean(0) / total) + 1e-3
    scaled /= scale
    target = np.ascontiguousarray(labels.T, np.float32)
    positives = target @ weight
    usual = np.log((positives + 1e-4) / (total - positives + 1e-4))
    sizes = [inputs, count * inputs, count, len(labelsets)]
    penalty = np.repeat([_SHARED_PENALTY, _OWN_PENALTY, _BIAS_PENALTY, _LIFT_PENALTY], sizes)
    # Each parameter is searched in units of its rough curvature, which saves most iterations.
    spread = 0.3 * positives * (1 - positives / total)
    curvature = [np.full(inputs, spread.sum()), spread.repeat(inputs), spread, 0.3 * counts]
    unit = 1 / np.sqrt(np.concatenate(curvature) + penalty + 1)

    def unpacked(point: NDArray) -> tuple[Floats, Floats, Floats]:
        shared, own, bias, lift = np.split((point * unit).astype(np.float32), np.cumsum(sizes)[:-1])
        return shared + own.reshape(count, inputs), bias + usual, lift.clip(-_CERTAIN, _CERTAIN)

    def loss(point: NDArray) -> tuple[float, NDArray]:
        weights, bias, log_lift = unpacked(point)
        logit = (scaled @ weights[:, :, None])[:, :, 0] + bias[:, None]
        marginal, listed, log_total = _posterior(logit, labelsets, np.exp(log_lift))
        surprise = log_total - (logit.clip(-_CERTAIN, _CERTAIN) * target).sum(0)
        error = (marginal - target) * weight
        own = (error[:, None] @ scaled)[:, 0]
        slope = np.concatenate([own.sum(0), own.ravel(), error.sum(1), listed @ weight - counts])
        value = surprise.astype(float) @ weight - counts @ log_lift
        return value + penalty @ (point * unit) ** 2 / 2, (slope + penalty * point * unit) * unit

    options = {"maxiter": _ITERATIONS, "maxcor": 20, "ftol": 1e-5}
    found = optimize.minimize(
        loss, np.zeros(len(unit)), jac=True, method="L-BFGS-B", options=options
    )
    weights, bias, log_lift = unpacked(found.x)
    undecided = np.array(False), np.array(False), np.full(count, np.inf, np.float32)
    # What describes the protein, and not a label, is not extrapolated past the training proteins.
    descriptive = (features == features[0]).all((0, 1))
    seen = np.array([features[0].min(0), features[0].max(0)])
    limits = np.where(descriptive, seen, np.array([[-np.inf], [np.inf]], np.float32))
    weights /= scale
    return Stacker(centre, limits, weights, bias, labelsets, np.exp(log_lift), *undecided)


def _posterior(logit: Floats, labelsets: Floats, lift: Floats) -> tuple[Floats, Floats, Floats]:
    """For labels × proteins log-odds: the probabilities of each label and of each listed labelset,
    and the logarithm of the normalising constant."""
    logit = logit.clip(-_CERTAIN, _CERTAIN)
    odds = np.exp(logit)
    independent = np.log1p(odds).sum(0)
    listed = np.exp((labelsets @ logit - independent).clip(-60))
    other = np.maximum(1 - listed.sum(0), 0)
    in_other = np.clip(odds / (1 + odds) - labelsets.T @ listed, 0, other)
    listed *= lift[:, None]
    total = listed.sum(0) + other
    listed /= total
    return labelsets.T @ listed + in_other / total, listed, independent + np.log(total)

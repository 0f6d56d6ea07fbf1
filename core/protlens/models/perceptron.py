"""A small neural network that turns a row of inputs into one probability."""

import warnings
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from protlens.arrays import Floats, Labels
from protlens.compute.deferred import deferred

networks = deferred("sklearn.neural_network")

_HIDDEN = (96, 32)
_BATCH = 512
_RATES = (4e-3, 4e-3, 2e-3, 2e-3, 1e-3, 3e-4)  # one for each pass
_STEPS = 400  # in one pass at least, so that a small study is learnt too
_ROWS = 4096  # at once, which stay in cache


def fit(inputs: Floats, truth: Labels, weight: Floats, seed: int = 0) -> dict[str, NDArray]:
    """The network's parts, fitted by weighted cross-entropy."""
    centre, scale = inputs.mean(0, float), inputs.std(0, float) + 1e-3
    parts = {"centre": centre.astype(np.float32), "scale": scale.astype(np.float32)}
    parts["limits"] = np.array([inputs.min(0), inputs.max(0)])
    rows = np.arange(max(len(inputs), _STEPS * _BATCH // 4)) % len(inputs)
    scaled = _scaled(parts, inputs[rows] if len(rows) > len(inputs) else inputs)
    network = networks.MLPClassifier(
        _HIDDEN, alpha=max(1e-2, 3e3 / len(inputs)), batch_size=_BATCH, random_state=seed
    )
    for rate in _RATES:
        network.learning_rate_init = rate
        vars(network).pop("_optimizer", None)  # which would keep the earlier rate
        with warnings.catch_warnings(action="ignore"):
            network.partial_fit(scaled, truth[rows], (weight / weight.mean())[rows], [False, True])
    for layer, both in enumerate(zip(network.coefs_, network.intercepts_, strict=True)):
        parts[f"weights{layer}"], parts[f"bias{layer}"] = both
    return parts


def predict(parts: Mapping[str, NDArray], inputs: Floats) -> Floats:
    """Each row's probability. No input is taken past the range that training saw."""
    logits = np.empty(len(inputs), np.float32)
    for start in range(0, len(inputs), _ROWS):
        values = _scaled(parts, inputs[start : start + _ROWS])
        for layer in range(len(_HIDDEN) + 1):
            values = (values.clip(0) if layer else values) @ parts[f"weights{layer}"]
            values += parts[f"bias{layer}"]
        logits[start : start + _ROWS] = values[:, 0]
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def _scaled(parts: Mapping[str, NDArray], inputs: Floats) -> Floats:
    values = inputs.clip(*parts["limits"])
    values -= parts["centre"]
    values /= parts["scale"]
    return values

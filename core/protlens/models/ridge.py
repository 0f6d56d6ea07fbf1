"""Ridge regression of a label matrix, for many overlapping training sets at once.

``training`` has a row for each fit, saying which proteins it may see. No solver holds a
proteins × proteins matrix. Weights come back as fits × features × labels, for labels centred on
each fit's own mean.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from protlens.arrays import Floats
from protlens.compute.deferred import deferred
from protlens.compute.threads import spread

linalg = deferred("scipy.linalg")

_ITERATIONS = 16  # fixed, so that no fit's labels decide when another stops
_COLUMNS = 64  # right-hand sides solved together: few enough to stay in cache


def _centred(labels: NDArray[np.bool_], rows: NDArray[np.bool_]) -> Floats:
    mean = labels[rows].sum(0) / max(int(rows.sum()), 1)
    return ((labels - mean) * rows[:, None]).astype(np.float32)


def fit_dense(
    features: Floats, labels: NDArray[np.bool_], training: NDArray[np.bool_], penalty: float
) -> Floats:
    """By Cholesky, in features or in left-out proteins, whichever is the smaller problem."""
    few_left_out = 2 * (~training).sum(1).max() < features.shape[1]
    return (_by_downdate if few_left_out else _by_grams)(features, labels, training, penalty)


def _by_downdate(
    features: Floats, labels: NDArray[np.bool_], training: NDArray[np.bool_], penalty: float
) -> Floats:
    """Factor once for all proteins, then take each fit's left-out ones back out, by Woodbury."""
    gram = features.T @ features + penalty * np.eye(features.shape[1], dtype=np.float32)
    root, white = _whitened(features, gram)
    weights = []
    for rows in training:
        moment, out = white.T @ _centred(labels, rows), white[~rows]
        rest = linalg.cho_factor(np.eye(len(out), dtype=np.float32) - out @ out.T)
        weights.append(moment + out.T @ linalg.cho_solve(rest, out @ moment))
    return _unwhitened(root, weights)


def _whitened(features: Floats, gram: Floats) -> tuple[Floats, Floats]:
    """The Cholesky root of ``gram``, and the features divided by it."""
    root = linalg.cholesky(gram, lower=True)
    return root, linalg.solve_triangular(root, features.T, lower=True, check_finite=False).T


def _unwhitened(root: Floats, weights: Sequence[Floats]) -> Floats:
    """Each fit's weights on features that were divided by ``root``, as weights on the features."""
    solved = linalg.solve_triangular(root, np.hstack(weights), "T", lower=True, check_finite=False)
    return np.stack(np.hsplit(solved, len(weights)))


def _by_grams(
    features: Floats, labels: NDArray[np.bool_], training: NDArray[np.bool_], penalty: float
) -> Floats:
    """Proteins that are in the same fits share one Gram matrix."""
    patterns, group = np.unique(training, axis=1, return_inverse=True)
    grams = [(block := features[group == g]).T @ block for g in range(patterns.shape[1])]
    whole = sum(grams, penalty * np.eye(features.shape[1], dtype=np.float32))
    weights = []
    for rows, pattern in zip(training, patterns, strict=True):
        gram = whole.copy()
        for left_out in np.flatnonzero(~pattern):
            gram -= grams[left_out]
        factor = linalg.cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
        weights.append(linalg.cho_solve(factor, features.T @ _centred(labels, rows), False, False))
    return np.stack(weights)


def fit_sparse(
    features: sparse.csr_array,
    labels: NDArray[np.bool_],
    training: NDArray[np.bool_],
    penalty: float,
) -> Floats:
    """By conjugate gradients on the dual, each label of each fit with its own step sizes."""
    transposed = features.T.tocsr()
    fits, count = len(training), labels.shape[1]
    targets = np.hstack([_centred(labels, rows) for rows in training])
    weights = np.empty((features.shape[1], fits * count), np.float32)

    def solve(columns: NDArray[np.int64]) -> None:
        residual = np.ascontiguousarray(targets[:, columns])
        mask = np.ascontiguousarray(training[columns // count].T, np.float32)
        dual, direction = np.zeros_like(residual), residual.copy()
        size = np.einsum("ij,ij->j", residual, residual)
        for _ in range(_ITERATIONS):
            image = mask * (features @ (transposed @ direction)) + penalty * direction
            rate = size / (np.einsum("ij,ij->j", direction, image) + 1e-20)
            dual += rate * direction
            residual -= rate * image
            size, previous = np.einsum("ij,ij->j", residual, residual), size
            direction = residual + size / (previous + 1e-20) * direction
        weights[:, columns] = transposed @ dual

    every = np.arange(fits * count)
    spread(solve, np.array_split(every, -(-len(every) // _COLUMNS)))
    return weights.reshape(-1, fits, count).transpose(1, 0, 2)


def gaussian(points: Floats, landmarks: Floats) -> Floats:
    """The kernel exp(−distance²) between each point and each landmark."""
    kernel = points @ (2 * landmarks.T)
    kernel -= np.square(points).sum(1)[:, None]
    kernel -= np.square(landmarks).sum(1)
    return np.exp(kernel, out=kernel)


def fit_kernel(
    kernel: Floats,
    among_landmarks: Floats,
    labels: NDArray[np.bool_],
    training: NDArray[np.bool_],
    penalty: float,
) -> Floats:
    """Kernel ridge in Nyström's low-rank form, on a kernel of proteins × landmarks."""
    jitter = 1e-3 * np.eye(len(among_landmarks), dtype=np.float32)  # twins would be singular
    root, features = _whitened(kernel, among_landmarks + jitter)
    return _unwhitened(root, list(fit_dense(features, labels, training, penalty)))


def fit_many(features: Floats, labels: sparse.csr_array, penalty: float) -> tuple[Floats, Floats]:
    """One fit to thousands of sparse labels: the weights, and each protein's leverage h.

    A protein's score from the fit that leaves it out is (score − h × label) / (1 − h).
    """
    gram = features.T @ features + penalty * np.eye(features.shape[1], dtype=np.float32)
    inverse = linalg.inv(gram.astype(float), assume_a="pos").astype(np.float32)
    blocks = np.array_split(features, len(features) // 4096 + 1)
    leverage = np.concatenate([np.einsum("pf,pf->p", block @ inverse, block) for block in blocks])
    return inverse @ (labels.T.astype(np.float32) @ features).T, leverage.clip(0, 0.99)


def whitening(among_landmarks: Floats) -> Floats:
    """What a kernel of proteins × landmarks is multiplied by, to give Nyström's features."""
    identity = np.eye(len(among_landmarks))
    root = linalg.cholesky(among_landmarks + 1e-3 * identity, lower=True)
    return linalg.solve_triangular(root, identity, lower=True).T.astype(np.float32)

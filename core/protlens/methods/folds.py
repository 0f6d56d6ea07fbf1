"""Cross-validation folds. They depend on the study and the seed alone, so methods share them."""

import numpy as np
from numpy.typing import NDArray

from protlens.errors import InputError
from protlens.homology.families import families
from protlens.study import Study

COUNT = 10
RANDOM, FAMILY = KINDS = ("random", "family")
TIME = "time"  # no folds: trained on the earlier annotations, and tested on those added since


def random_folds(proteins: int, seed: int, count: int = COUNT) -> NDArray[np.int64]:
    """Each protein's fold: of equal sizes and not stratified, as in both papers."""
    return np.random.default_rng(seed).permutation(proteins) % count


def group_folds(groups: NDArray[np.integer], seed: int, count: int = COUNT) -> NDArray[np.int64]:
    """Folds of near-equal sizes that split no group.

    >>> group_folds(np.array([7, 7, 7, 8, 8, 9]), seed=0, count=2).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    filled, fold = np.zeros(count, int), np.empty(len(sizes), np.int64)
    for index in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold[index] = filled.argmin()
        filled[fold[index]] += sizes[index]
    return fold[group]


def available(study: Study) -> tuple[str, ...]:
    """The kinds of fold that the study can have, its default first. Families need sequences."""
    return (TIME,) * study.has("earlier") + (KINDS if study.has("sequences") else (RANDOM,))


def assign(study: Study, kind: str, seed: int) -> NDArray[np.int64]:
    """The fold of each benchmark protein. With few proteins or families, some folds are empty."""
    if kind == RANDOM:
        return random_folds(len(study.benchmark), seed)
    if kind != FAMILY:
        kinds = " or ".join(available(study))
        raise InputError(f"'{study.name}' has no '{kind}' folds. Choose {kinds}.")
    return group_folds(families(study)["family"], seed)

"""A feature matrix with what classifiers derive from it, and the threads that they share."""

import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import cache
from threading import RLock
from typing import Any, Self, TypeVar

import joblib
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

T = TypeVar("T")
Rows = NDArray[np.integer]
MAX_GRAM_ROWS = 20_000  # an SVM holds two Gram matrices, which at this size take 3.2 GB
_SPARSE = 0.1  # the share of non-zero values below which sparse code is the faster


class Memo:
    """Values computed once each, however many threads ask."""

    def __init__(self) -> None:
        self.lock = RLock()
        self.values: dict[Hashable, Any] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self.lock:
            if key not in self.values:
                self.values[key] = compute()
            return self.values[key]


class Matrix:
    """Proteins × features, of which classifiers use the first ``width``.

    Bins and Gram matrices hold no labels, so one serves every fold and every member of an
    ensemble. ``shared`` also serves every prefix; ``own`` goes when this prefix does.
    """

    def __init__(self, values: Any) -> None:
        # By content, not by type, so that the same numbers always give the same model.
        filled = values.count_nonzero() if sparse.issparse(values) else np.count_nonzero(values)
        if filled < _SPARSE * values.shape[0] * values.shape[1]:
            self.values = sparse.csr_array(values, dtype=np.float32, copy=True)
            self.values.sum_duplicates()
            self.values.eliminate_zeros()
        else:
            self.values = np.ascontiguousarray(dense(values), np.float32)
        self.width: int = values.shape[1]
        self.shared, self.own = Memo(), Memo()

    def __len__(self) -> int:
        return self.values.shape[0]

    @property
    def narrowed(self) -> bool:
        return self.width < self.values.shape[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix, (self.values,), {"width": self.width}

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def prefix(self, width: int | None = None) -> Self:
        narrow = copy(self)
        narrow.width, narrow.own = width or self.width, Memo()
        return narrow


def dense(values: Any) -> NDArray[Any]:
    return values.toarray() if sparse.issparse(values) else np.asarray(values)


def spread(function: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    """Map a function that releases the GIL over all cores. It must not call ``spread`` itself."""
    if cores() == 1:
        return list(map(function, items))
    return list(_pool().map(function, items))


def batches(count: int, most: int = 1 << 30) -> list[range]:
    """``range(count)`` in a few parts for each core, none longer than ``most``."""
    size = min(max(-(-count // (4 * cores() if cores() > 1 else 1)), 1), most)
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


@cache
def cores() -> int:
    return joblib.cpu_count()


@cache
def _pool() -> ThreadPoolExecutor:
    # One for the process: fits that run side by side then never hold more threads than cores.
    return ThreadPoolExecutor(cores())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)

"""Kernels that release the GIL, spread over all cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from protlens.progress import report

T = TypeVar("T")


def in_batches(work: Callable[[int, int], T], total: int, size: int, message: str) -> Sequence[T]:
    """``work(start, stop)`` for each batch of ``range(total)``, in order, reporting progress.

    The batches are the same on any number of cores, and so are the results.
    """
    if total <= size:
        return [work(0, total)]
    from joblib import cpu_count

    starts = range(0, total, size)
    results: list[T] = []
    pool = ThreadPoolExecutor(cpu_count())
    try:
        for result in pool.map(lambda start: work(start, min(start + size, total)), starts):
            results.append(result)
            report(message, len(results) / len(starts))
    finally:
        pool.shutdown(cancel_futures=True)
    return results

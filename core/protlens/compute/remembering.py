"""What a process keeps for its next caller."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached, keys


def remembered[F: Callable[..., Any]](
    most: int,
    key: Callable[..., Hashable] = keys.hashkey,
    size: Callable[[Any], float] | None = None,
) -> Callable[[F], F]:
    """Keep the latest results: so many, or so much by their ``size``.

    Callers who ask at the same time, as a server's first visitors do, wait for the one result.
    """
    return cached(LRUCache(most, size), key, condition=Condition())  # type: ignore[return-value]

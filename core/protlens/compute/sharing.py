"""Work on a batch of proteins that several predictors ask for, done once and then forgotten."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_done: ContextVar[dict[Hashable, Any] | None] = ContextVar("done", default=None)


@contextmanager
def sharing() -> Iterator[None]:
    """Results are kept until the outermost such block ends, so none outlives its user's request."""
    token = _done.set({} if _done.get() is None else _done.get())
    try:
        yield
    finally:
        _done.reset(token)


def once[T](key: Hashable, compute: Callable[[], T]) -> T:
    """``compute()``, or what it gave for this key earlier in the block."""
    if (done := _done.get()) is None:
        return compute()
    if key not in done:
        done[key] = compute()
    return done[key]


def once_each[T: Hashable](
    kind: Hashable, compute: Callable[[list[T]], Any], items: Sequence[T]
) -> list[Any]:
    """A result for each item. ``compute`` is given those that have none of this kind yet."""
    known: dict[T, Any] = once(kind, dict)
    if missing := [item for item in dict.fromkeys(items) if item not in known]:
        known.update(zip(missing, compute(missing), strict=True))
    return [known[item] for item in items]

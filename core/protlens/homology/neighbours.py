"""A table of hits as fixed-width arrays, and the homologue that a query may borrow from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

HITS = 10  # kept for each query
RELATIVES = 30  # and where they vote on thousands of terms
# Above the twilight zone, over most of both chains: the domains are then nearly always the same.
DONOR_IDENTITY = 0.35
DONOR_COVERAGE = 0.6


@dataclass(frozen=True)
class Neighbours:
    """Queries × hits, best first. Where there is no hit, the identity is 0."""

    target: NDArray[np.int64]
    identity: NDArray[np.float32]
    coverage: NDArray[np.float32]

    @classmethod
    def of(cls, hits: pd.DataFrame | None, queries: int) -> Neighbours:
        """From ``Index.search``'s table, with at most ``HITS`` for each of so many queries."""
        target = np.zeros((queries, HITS), np.int64)
        identity, coverage = np.zeros((2, queries, HITS), np.float32)
        if hits is not None:
            place = hits["query"].to_numpy(), hits.groupby("query").cumcount().to_numpy()
            target[place] = hits["target"]
            identity[place], coverage[place] = hits["identity"], hits["coverage"]
        return cls(target, identity, coverage)

    def take(self, rows: NDArray[np.int64]) -> Neighbours:
        """The hits of these queries."""
        return Neighbours(self.target[rows], self.identity[rows], self.coverage[rows])

    def only(self, kept: NDArray[np.bool_]) -> Neighbours:
        """With an identity of 0 wherever ``kept``, which is queries × hits, is false."""
        return Neighbours(self.target, self.identity * kept, self.coverage)

    def donor(self) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each query's best close homologue and its identity, which is 0 where there is none."""
        close = (self.identity >= DONOR_IDENTITY) & (self.coverage >= DONOR_COVERAGE)
        best = np.arange(len(close)), close.argmax(1)
        return self.target[best], self.identity[best] * close[best]

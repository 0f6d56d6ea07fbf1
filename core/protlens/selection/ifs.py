"""Incremental feature selection: how many features to take from the top of a ranking.

A curve maps a number of features to its scores. ``Measure`` gives the curve at some numbers.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from protlens.progress import track

Curve = dict[int, Mapping[str, float]]
Measure = Callable[[Sequence[int]], Curve]
METRICS = ("accuracy", "exact_match")
_COARSE = 12  # points, spaced evenly in the logarithm, as a curve is steep only at its start
_REFINEMENTS = 2


def optimum(curve: Curve, metric: str) -> int:
    """The number of features with the best score; of equals, the fewest."""
    return max(sorted(curve), key=lambda count: curve[count][metric])


def efficient(curve: Curve, metric: str, tolerance: float) -> int:
    """The fewest features that score within the tolerance of the best."""
    floor = curve[optimum(curve, metric)][metric] - tolerance
    return min(count for count in curve if curve[count][metric] >= floor)


def explore(
    measure: Measure, total: int, tolerance: float | None, metrics: Iterable[str] = METRICS
) -> Curve:
    """Measure a few prefixes, then halve the gaps beside the picks. No tolerance: optimum only."""
    curve: Curve = {}
    wanted = set(np.geomspace(1, total, _COARSE).round().astype(int).tolist())
    for _ in track(range(1 + _REFINEMENTS), "Searching for the number of features"):
        curve |= measure(sorted(wanted - set(curve)))
        counts = sorted(curve)
        gaps = set()  # gap i lies below counts[i]
        for metric in metrics:
            best = counts.index(optimum(curve, metric))
            gaps |= {best, best + 1}
            if tolerance is not None:
                gaps.add(counts.index(efficient(curve, metric, tolerance)))
        wanted = {(counts[i - 1] + counts[i]) // 2 for i in gaps if 0 < i < len(counts)}
    return curve


def confirm(measure: Measure, estimates: Curve, tolerance: float | None) -> Curve:
    """Measure the estimated picks, and longer prefixes until an efficient one really is."""
    confirmed = measure(sorted({optimum(estimates, metric) for metric in METRICS}))
    while tolerance is not None:
        wanted = set()
        for metric in METRICS:
            between = range(
                efficient(estimates, metric, tolerance), efficient(confirmed, metric, tolerance)
            )
            if untried := [c for c in between if c in estimates and c not in confirmed]:
                wanted.add(untried[0])
        if not wanted:
            break
        confirmed |= measure(sorted(wanted))
    return confirmed

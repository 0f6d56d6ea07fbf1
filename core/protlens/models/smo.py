"""One-against-one support vector machines on a Gram matrix, by sequential minimal optimisation.

A label powerset makes tens of thousands of small two-class problems. With the Gram matrix sorted
by class, each one reads two stretches of every row, and needs no copy or cache of its own.
The working set is chosen by second-order information (Fan, Chen and Lin 2005), as in LIBSVM.
"""

import numpy as np

from protlens.compute.compiled import kernel
from protlens.compute.simd import WIDTH, fill, find, highest, if_greater, load, store
from protlens.models.trees import Array

TOLERANCE = 2e-3  # the violation at which to stop: Weka's 0.001 on either side
STEPS = 300  # for each sample, after which a problem counts as not converging


@kernel
def gather(gram: Array, rows: Array, start: int, stop: int, out: Array) -> None:
    """Rows ``start`` to ``stop`` of ``gram[rows][:, rows]``."""
    for i in range(start, stop):
        source, target = gram[rows[i]], out[i]
        for j in range(len(rows)):
            target[j] = source[np.uint64(rows[j])]
        target[len(rows) :] = 0


@kernel
def solve(gram: Array, diagonal: Array, bounds: Array, pairs: Array, C: float) -> tuple[Array, ...]:
    """Each pair's number of support vectors and bias, the vectors' rows and coefficients, and
    whether each pair converged.

    Class c is ``bounds[c]`` to ``bounds[c + 1]``. Rows of the Gram matrix and its diagonal end in
    WIDTH zeros. A coefficient is positive for the first class of a pair.
    """
    room = bounds[-1] + 2 * WIDTH
    column = np.empty(room, np.int64)
    coefficient, upper, lower = np.empty(room), np.empty(room), np.empty(room)
    gradient = np.empty(room, np.float32)
    # 0 where a coefficient can move that way, and minus infinity where it cannot.
    may_rise, may_fall = np.empty(room, np.float32), np.empty(room, np.float32)
    converged = np.zeros(len(pairs), np.bool_)
    chunk_of = np.empty(WIDTH, np.float32)
    counts, biases = np.zeros(len(pairs), np.int32), np.empty(len(pairs), np.float32)
    support, weights = [np.int32(0)][:0], [np.float32(0)][:0]
    for pair in range(len(pairs)):
        size = 0
        for side in range(2):
            start, end = bounds[pairs[pair, side]], bounds[pairs[pair, side] + 1]
            for k in range(start, start + (end - start + WIDTH - 1) // WIDTH * WIDTH):
                limit = C * (1 - 2 * side) * (k < end)  # padding can move neither way
                column[size], coefficient[size], gradient[size] = k, 0, 1 - 2 * side
                upper[size], lower[size] = max(limit, 0), min(limit, 0)
                may_rise[size] = 0 if limit > 0 else -np.inf
                may_fall[size] = 0 if limit < 0 else -np.inf
                size += 1
        row_i = row_j = 0
        step, top = 0.0, np.float32(0)
        for _ in range(STEPS * (size + 200)):
            best, chunk = fill(-np.inf), fill(0)
            for k in range(0, size, WIDTH):
                change = load(gram, row_i + column[k]) - load(gram, row_j + column[k])
                slope = load(gradient, k) - change * step
                store(gradient, k, slope)
                slope = slope + load(may_rise, k)
                chunk = if_greater(slope, best, k, chunk)
                best = if_greater(slope, best, slope, best)
            top = highest(best)
            store(chunk_of, 0, chunk)
            element = find(best, top) % WIDTH
            i = np.int64(chunk_of[element]) + element
            row_i = column[i] * gram.shape[1]
            own = diagonal[column[i]]

            best = fill(0)
            for k in range(0, size, WIDTH):
                gap = top - load(gradient, k) + load(may_fall, k)
                cross = load(gram, row_i + column[k])
                curve = (own - cross) + (load(diagonal, column[k]) - cross)
                gain = gap * gap / if_greater(curve, 1e-12, curve, 1e-12)
                gain = if_greater(gap, TOLERANCE, gain, 0)
                chunk = if_greater(gain, best, k, chunk)
                best = if_greater(gain, best, gain, best)
            most = highest(best)
            if not most > 0:
                converged[pair] = True
                break
            store(chunk_of, 0, chunk)
            element = find(best, most)
            j = np.int64(chunk_of[element]) + element
            row_j = column[j] * gram.shape[1]
            between = gram[column[i], column[j]]
            curvature = max((own - between) + (diagonal[column[j]] - between), 1e-12)
            rise, fall = upper[i] - coefficient[i], coefficient[j] - lower[j]
            step = min((top - gradient[j]) / curvature, rise, fall)
            coefficient[i] = upper[i] if step == rise else coefficient[i] + step
            coefficient[j] = lower[j] if step == fall else coefficient[j] - step
            for k in (i, j):
                may_rise[k] = 0 if coefficient[k] < upper[k] else -np.inf
                may_fall[k] = 0 if coefficient[k] > lower[k] else -np.inf

        free, total, bottom = 0, 0.0, np.inf
        for k in range(size):
            if coefficient[k] > lower[k]:
                bottom = min(bottom, gradient[k])
                if coefficient[k] < upper[k]:
                    free, total = free + 1, total + gradient[k]
            if coefficient[k]:
                support.append(np.int32(column[k]))
                weights.append(np.float32(coefficient[k]))
                counts[pair] += 1
        biases[pair] = total / free if free else (top + bottom) / 2
    return counts, biases, np.array(support), np.array(weights), converged


@kernel
def decide(
    block: Array,
    counts: Array,
    biases: Array,
    support: Array,
    weights: Array,
    wins: Array,
    margins: Array,
) -> None:
    """For WIDTH samples, each class's wins and its worst margin, both classes × WIDTH.

    ``block`` is the kernel between every row and these samples. Pairs go (0, 1), (0, 2), and so on.
    """
    wins[:], margins[:] = 0, np.inf
    pair = at = 0
    for first in range(0, wins.size, WIDTH):
        for second in range(first + WIDTH, wins.size, WIDTH):
            value = fill(biases[pair])
            for k in range(at, at + counts[pair]):
                value = value + load(block, support[k] * WIDTH) * weights[k]
            at, pair = at + counts[pair], pair + 1
            won = if_greater(value, 0, 1, 0)
            for place, win, margin in ((first, won, value), (second, 1 - won, 0 - value)):
                store(wins, place, load(wins, place) + win)
                worst = load(margins, place)
                store(margins, place, if_greater(worst, margin, margin, worst))

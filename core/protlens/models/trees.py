"""Entropy trees on dense features, grown as Weka's RandomTree grows them.

A feature is binned to 240 levels. A split tries every 16th, from a random start, so that one vector
scores them all. A node's samples stay sorted by class, and each class adds its term to the entropy
as its run ends: the cost does not grow with the number of classes, which may be hundreds.

A tree is an array of NODE and one of LEAF. Node 0 only points, on its left, to the root. A
negative child ``~c`` is a leaf: of class c or, from the number of classes on, of mixed classes,
which are listed from ``leaves[c - classes]``.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protlens.compute.compiled import inlined, kernel
from protlens.compute.prefetch import prefetch
from protlens.compute.simd import WIDTH, fill, find, highest, if_greater, load, n_log_n
from protlens.compute.threads import batches, spread

Array = NDArray[Any]
NODE = np.dtype([("feature", "i4"), ("threshold", "f4"), ("left", "i4"), ("right", "i4")])
LEAF = np.dtype([("klass", "i4"), ("share", "f4"), ("last", "i4")])
LEAST_GAIN = 1e-4  # bits a sample: anything less is rounding
LEVELS = WIDTH * (WIDTH - 1)
_EXTRA_TRIES = 64  # beyond every feature once: with few features, another start may still split
# Row r is 1 at the thresholds from the rth on, which send left a value that has r below it.
_GOES_LEFT = np.triu(np.ones((WIDTH, WIDTH), np.float32))

_CACHE = 1 << 20  # bytes
_FEW = 9  # up to this many samples, entropy is a short polynomial and needs no logarithm


def _few_terms() -> Array:
    """Row n: the polynomial in l × r that is l log(l / n) + r log(r / n) when l + r = n."""
    terms = np.zeros((_FEW + 1, _FEW // 2), np.float32)
    for n in range(2, _FEW + 1):
        left = np.arange(1, n // 2 + 1)
        purity = left * np.log2(left / n) + (n - left) * np.log2(1 - left / n)
        powers = (left * (n - left))[:, None] ** left
        terms[n, : len(left)] = np.linalg.solve(powers, purity)
    return terms


_FEW_TERMS = _few_terms()


class Bins(NamedTuple):
    """Dense features as 8-bit codes, with the thresholds between the codes."""

    # How many of the feature's edges lie below the value: samples × features, then its transpose.
    codes: Array
    edges: Array  # features × 256: LEVELS − 1 that rise or repeat, then infinity


def binned(values: Array) -> Bins:
    """Bins of about equal counts. A feature with few values gets a bin for each, spread out."""
    codes = np.empty((2, *values.shape), np.uint8)
    bins = Bins(codes, np.empty((values.shape[1], 256), np.float32))

    def cut(part: range) -> None:
        columns = np.array(values[:, part.start : part.stop].T, order="C")
        columns.sort()
        _edges(columns, bins.edges[part.start : part.stop])

    spread(cut, batches(values.shape[1], 64))
    spread(lambda part: _encode(values, part.start, part.stop, *bins), batches(len(values), 64))
    return bins


@kernel
def _edges(ordered: Array, edges: Array) -> None:
    size = ordered.shape[1]
    edges[:] = np.inf
    found = np.empty(LEVELS, np.float32)
    for feature in range(len(ordered)):
        column = ordered[feature]
        steps = 0
        for i in range(1, size):
            steps += column[i] > column[i - 1]
        used = last = 0
        for i in range(1, size):
            if column[i] > column[i - 1]:
                if steps < LEVELS - used or (i - last) * (LEVELS - used) >= size - last:
                    found[used] = between(column[i - 1], column[i])
                    used, last = used + 1, i
                steps -= 1
        for level in range(LEVELS - 1 if used else 0):
            edges[feature, level] = found[level * used // (LEVELS - 1)]


@kernel
def _encode(values: Array, start: int, stop: int, codes: Array, edges: Array) -> None:
    by_feature = codes[1].reshape(values.shape[1], len(values))
    for feature in range(values.shape[1]):
        coarse = edges[feature, WIDTH - 1 :: WIDTH].copy()
        for row in range(start, stop):
            value = values[row, feature]
            code = WIDTH * find(if_greater(value, load(coarse, 0), 1, 0), 0)
            fine = load(edges, feature * edges.shape[1] + code)
            code += find(if_greater(value, fine, 1, 0), 0)
            codes[0, row, feature] = by_feature[feature, row] = code


@inlined
def between(low: Any, high: Any) -> Any:
    """A float32 threshold t with low <= t < high."""
    middle = np.float32(low / 2 + high / 2)
    return middle if middle < high else np.float32(low)


@inlined
def draw(state: Any, limit: int) -> tuple[Any, Any]:
    """The next state of Knuth's MMIX generator, and from it an integer below the limit."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.int64(((state >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@kernel
def bagged(size: int, bootstrap: bool, state: Any) -> tuple[Any, Array]:
    """How many times each training sample counts in one tree."""
    times = np.full(size, 0 if bootstrap else 1, np.int32)
    for _ in range(size if bootstrap else 0):
        state, sample = draw(state, size)
        times[sample] += 1
    return state, times


@inlined
def attach(nodes: Array, slot: int, child: int) -> None:
    """Slot 2n is the left of node n, and 2n + 1 its right."""
    if slot & 1:
        nodes[slot >> 1].right = child
    else:
        nodes[slot >> 1].left = child


@inlined
def _goes_left(code: Any) -> Any:
    return load(_GOES_LEFT, np.int64(code) & -WIDTH)


@kernel(forceinline=True)
def _purity(left: Any, n: Any) -> Any:
    """l log l + r log r for r = n − l, give or take a term in n alone."""
    if n > _FEW:
        return n_log_n(left) + n_log_n(n - left)
    q, row = left * (n - left), np.uint32(n)
    high = _FEW_TERMS[row, 2] + q * _FEW_TERMS[row, 3]
    return q * (_FEW_TERMS[row, 0] + q * (_FEW_TERMS[row, 1] + q * high))


@inlined
def _candidate(state: Any, features: Array, tried: int) -> tuple[Any, Any, Any]:
    """A feature that the node has not tried, while there is one, and a shift of its thresholds."""
    spent = tried if tried < len(features) else 0
    state, pick = draw(state, (len(features) - spent) * WIDTH)
    place = spent + pick // WIDTH
    features[place], features[spent] = features[spent], features[place]
    return state, features[spent], np.uint64(pick % WIDTH)


@kernel
def grow(
    bins: Bins,
    width: int,
    rows: Array,
    y: Array,
    tries: int,
    max_depth: int,
    bootstrap: bool,
    seed: Any,
) -> tuple[Array, Array, Array]:
    """One tree's nodes, leaves and each node's gain. The rows come sorted by their class, y."""
    codes, (_, height, stride) = bins.codes.reshape(-1), bins.codes.shape
    # A large node reads a few features' columns. A small one's rows stay in cache for all below it.
    transposed, few = np.uint64(height * stride), _CACHE // width
    state, times = bagged(len(rows), bootstrap, seed)
    drawn = np.flatnonzero(times)
    size, classes = len(drawn), y[-1] + 1
    # Two copies of the samples: a node at an even depth splits into the second, and back again.
    offset, klass = np.empty(2 * size + 1, np.uint64), np.empty(2 * size + 1, np.int32)
    weight = np.empty(2 * size + 1, np.float32)
    for i, sample in enumerate(drawn):
        offset[i], klass[i], weight[i] = transposed + rows[sample], y[sample], times[sample]
    nodes, gains = np.zeros(size + 1, NODE), np.zeros(size + 1, np.float32)
    leaves = np.empty(size, LEAF)
    nodes[0].threshold = np.inf
    node_count, leaf_count = 1, 0
    features = np.arange(width).astype(np.uint32)
    run_end, run_weight = np.empty(size + 1, np.uint64), np.empty(size + 1, np.float32)
    stack = np.empty((size + 1, 4), np.int64)
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, size, 0, 0
    pending = 1
    one: Any = np.uint64(1)  # unsigned indices spare Numba the test for negative ones
    while pending:
        pending -= 1
        start: Any = np.uint64(stack[pending, 0])
        end = np.uint64(stack[pending, 1])
        slot, depth = stack[pending, 2], stack[pending, 3]
        if klass[start] == klass[end - one]:
            attach(nodes, slot, ~klass[start])
            continue
        if offset[start] >= transposed and end - start <= few:
            for i in range(start, end):
                offset[i] = (offset[i] - transposed) * np.uint64(stride)
                for line in range(0, width, 64):
                    prefetch(codes, offset[i] + np.uint64(line))
        apart = np.uint64(height if offset[start] >= transposed else 1)  # two features' codes
        runs, total, running = np.uint64(0), np.float32(0), np.float32(0)
        for i in range(start, end):
            running += weight[i]
            total += weight[i]
            run_end[runs], run_weight[runs] = i + one, running
            ends = (i + one == end) | (klass[i + one] != klass[i])
            runs += np.uint64(ends)
            running *= np.float32(not ends)

        # Of two samples, every feature that differs gives the same gain.
        wanted = 1 if end - start == 2 else tries
        best, best_feature, best_bin, gain = np.float32(0), np.int64(-1), 0, np.float32(0)
        # Two features a pass, which halves the mispredicted ends of runs.
        for tried in range(0, width + _EXTRA_TRIES if depth < max_depth else 0, 2):
            if tried >= wanted:
                if best_feature >= 0:
                    break
                if tried <= wanted + 1 and _identical(codes, offset, start, end, width, apart):
                    break
            state, a, shift_a = _candidate(state, features, tried)
            state, b, shift_b = _candidate(state, features, tried + 1)
            at_a, at_b = a * apart, b * apart
            left_a = left_b = score_a = score_b = fill(0)
            i = start
            for run in range(runs):
                part_a = _goes_left(codes[offset[i] + at_a] + shift_a) * weight[i]
                part_b = _goes_left(codes[offset[i] + at_b] + shift_b) * weight[i]
                i += one
                # A class of one sample adds the same entropy on either side.
                if i < run_end[run]:
                    while i < run_end[run]:
                        part_a = part_a + _goes_left(codes[offset[i] + at_a] + shift_a) * weight[i]
                        part_b = part_b + _goes_left(codes[offset[i] + at_b] + shift_b) * weight[i]
                        i += one
                    score_a = score_a + _purity(part_a, run_weight[run])
                    score_b = score_b + _purity(part_b, run_weight[run])
                left_a, left_b = left_a + part_a, left_b + part_b
            score_a = score_a - _purity(left_a, total)
            score_b = score_b - _purity(left_b, total)
            if tried == 0:
                # The last threshold sends everything left: its score is that of no split.
                unsplit = highest(if_greater(_goes_left(LEVELS), 0, score_a, -np.inf))
                best, gain = unsplit + np.float32(LEAST_GAIN) * total, -unsplit
            top = highest(score_a)
            if top > best:
                best, best_feature = top, np.int64(a)
                best_bin = WIDTH * find(score_a, top) + WIDTH - 1 - np.int64(shift_a)
            top = highest(score_b)
            if top > best and (tried + 1 < wanted or best_feature < 0):
                best, best_feature = top, np.int64(b)
                best_bin = WIDTH * find(score_b, top) + WIDTH - 1 - np.int64(shift_b)

        if best_feature < 0:
            attach(nodes, slot, ~(classes + leaf_count))
            for run in range(runs):
                leaf = leaves[leaf_count]
                leaf.klass, leaf.share = klass[run_end[run] - one], run_weight[run] / total
                leaf.last = run + one == runs
                leaf_count += 1
            continue
        column = np.uint64(best_feature) * apart
        lefts, last_bin, next_bin = 0, 0, LEVELS
        for i in range(start, end):
            code = codes[offset[i] + column]
            lefts += code <= best_bin
            last_bin = max(last_bin, code * (code <= best_bin))
            next_bin = min(next_bin, code + LEVELS * (code <= best_bin))
        first = np.int64(start) + (-size if depth & 1 else size)
        to_left, to_right = first, first + lefts
        for i in range(start, end):
            goes_left = np.int64(codes[offset[i] + column] <= best_bin)
            to = np.uint64(to_right + goes_left * (to_left - to_right))
            offset[to], klass[to], weight[to] = offset[i], klass[i], weight[i]
            to_left, to_right = to_left + goes_left, to_right + 1 - goes_left
        attach(nodes, slot, node_count)
        node, edges = nodes[node_count], bins.edges
        node.feature = best_feature
        # Halfway across the bins that the node's samples leave empty.
        node.threshold = between(edges[best_feature, last_bin], edges[best_feature, next_bin - 1])
        gains[node_count] = gain + best
        for side in (1, 0):
            stack[pending, 0] = to_left if side else first
            stack[pending, 1] = to_right if side else to_left
            stack[pending, 2], stack[pending, 3] = 2 * node_count + side, depth + 1
            pending += 1
        node_count += 1
    return nodes[:node_count].copy(), leaves[:leaf_count].copy(), gains[:node_count].copy()


@kernel
def _identical(codes: Array, offset: Array, start: Any, end: Any, width: int, apart: Any) -> bool:
    for i in range(start, end):
        differs = False
        for feature in range(np.uint64(width)):
            differs |= codes[offset[i] + feature * apart] != codes[offset[start] + feature * apart]
        if differs:
            return False
    return True


@inlined
def add_leaf(votes: Array, row: int, child: int, leaves: Array, first_leaf: int) -> None:
    """Add the class shares of the leaf ``child`` to a row of ``votes``, samples × classes."""
    if ~child < votes.shape[1]:
        votes[row, ~child] += 1
        return
    at = first_leaf + ~child - votes.shape[1]
    while True:
        votes[row, leaves[at].klass] += leaves[at].share
        if leaves[at].last:
            return
        at += 1


@kernel
def vote(values: Array, nodes: Array, leaves: Array, starts: Array, votes: Array) -> None:
    """Add to ``votes`` the class shares of the trees that begin at ``starts`` (node, leaf)."""
    at = np.empty(len(values), np.int32)
    moving = np.empty(len(values) + 1, np.uint32)
    for tree in range(len(starts)):
        own = nodes[starts[tree, 0] :]
        at[:] = own[0].left
        count = len(values) if own[0].left >= 0 else 0
        for row in range(count):
            moving[row] = row
        # All rows step down together, without a branch, so that their memory reads overlap.
        while count:
            still = 0
            for i in range(count):
                row = moving[i]
                node = own[np.uint32(at[row])]
                right = values[row, np.uint32(node.feature)] > node.threshold
                child = node.left + right * (node.right - node.left)
                at[row], moving[still] = child, row
                still += child >= 0
            count = still
        for row in range(len(values)):
            add_leaf(votes, row, at[row], leaves, starts[tree, 1])

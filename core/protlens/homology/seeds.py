"""The prefilter: spaced seeds over a reduced alphabet, extended without gaps and chained."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import NDArray

from protlens.homology.scoring import GAP_OPEN, SCORES, UNKNOWN, Codes

# By rising weight. A larger database takes a heavier seed, which keeps a query's work level.
_PATTERNS = ("11011", "1101011", "110100111", "11010010111", "1110100101011", "111010010100111")
_RESIDUES_PER_WEIGHT = 6.7  # a chance match of one reduced letter is 1 in this
_CHANCE_HITS = 100  # the most per query residue, on average
_MAX_HITS = 300  # for one seed; past that it is a repeat or a huge family, and a sample will do
_WINDOW, _WINDOW_MATCHES = 32, 8  # reduced letters around a seed that must match, besides its own
_DROP = 20  # an ungapped extension stops this far below its best
_MIN_SEGMENT = 28
_DIAGONALS = 1 << 12

# A target's row in the table of chains. Places are offsets into the coded sequences.
CHAIN, ANCHOR_SCORE, ANCHOR_QUERY, ANCHOR_TARGET = range(4)  # the anchor is the best segment
QUERY_START, TARGET_START, QUERY_STOP, TARGET_STOP, SEGMENTS = range(4, 9)
FIELDS = 9


@dataclass(frozen=True)
class Seeds:
    """Where each seed ends: bucket b is ``places[buckets[b] : buckets[b + 1]]``."""

    pattern: np.uint64  # four bits for each position that must match
    bits: int  # of a bucket's number
    matches: int  # that a window needs
    buckets: NDArray[np.uint32]
    places: NDArray[np.uint32]

    @classmethod
    def of(cls, codes: Codes) -> Self:
        for shape in _PATTERNS:
            weight = shape.count("1")
            if len(codes) <= _CHANCE_HITS * _RESIDUES_PER_WEIGHT**weight:
                break
        pattern = np.uint64(int(shape.replace("1", "f"), 16))
        bits = max(len(codes).bit_length() - 4, 12)
        buckets, places = np.zeros((1 << bits) + 3, np.uint32), np.empty(len(codes), np.uint32)
        _sort(hashes(codes, pattern, bits), buckets, places)
        return cls(pattern, bits, weight + _WINDOW_MATCHES, buckets, places)


@njit(cache=True, nogil=True)
def hashes(codes: Codes, pattern: np.uint64, bits: int) -> NDArray[np.uint32]:
    """The bucket of the seed that ends at each place, or 2**bits where there is none."""
    result = np.empty(len(codes), np.uint32)
    recent, unknown = np.uint64(0), ~np.uint64(0)
    for place in range(len(codes)):
        group = codes[place] & 15
        recent = recent << np.uint64(4) | np.uint64(group)
        unknown = unknown << np.uint64(4) | np.uint64(group >= UNKNOWN)
        mixed = (recent & pattern) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - bits)
        result[place] = np.uint64(1 << bits) if unknown & pattern else mixed
    return result


@njit(cache=True, nogil=True)
def _sort(
    keys: NDArray[np.uint32], buckets: NDArray[np.uint32], places: NDArray[np.uint32]
) -> None:
    for key in keys:
        buckets[key + 2] += 1
    for key in range(1, len(buckets)):
        buckets[key] += buckets[key - 1]
    for place, key in enumerate(keys):
        places[buckets[key + 1]] = place
        buckets[key + 1] += 1


@njit(cache=True, nogil=True)
def chain_segments(
    queries: Codes,
    start: int,
    keys: NDArray[np.uint32],
    targets: Codes,
    starts: NDArray[np.int64],
    buckets: NDArray[np.uint32],
    places: NDArray[np.uint32],
    matches: int,
    chains: NDArray[np.int64],
    found: NDArray[np.int64],
) -> int:
    """Chain the segments that the query at ``start`` shares with each target.

    Fills those targets' rows of ``chains``, lists them in ``found`` and returns how many they are.
    """
    count = 0
    diagonals = np.zeros((_DIAGONALS, 2), np.int64)  # each one's offset, and how far it is done
    passed = np.empty(_MAX_HITS, np.int64)
    for offset, key in enumerate(keys):
        if key == len(buckets) - 3:
            continue
        here, first, last = start + offset, np.int64(buckets[key]), np.int64(buckets[key + 1])
        if last - first > _MAX_HITS:
            first += offset * _MAX_HITS % (last - first - _MAX_HITS + 1)
            last = first + _MAX_HITS
        kept = _alike(queries[here - 20 :], targets, places[first:last], matches, passed)
        for there in passed[:kept]:
            diagonal = diagonals[(there - here) & (_DIAGONALS - 1)]
            if diagonal[0] == there - here and diagonal[1] > here:
                continue
            gain, after = _extend(queries, here, targets, there, 1)
            score, before = _extend(queries, here - 1, targets, there - 1, -1)
            score += gain
            diagonal[0], diagonal[1] = there - here, here + after
            if score >= _MIN_SEGMENT:
                target = np.searchsorted(starts, there, side="right") - 1
                if chains[target, SEGMENTS] == 0:
                    found[count] = target
                    count += 1
                _link(chains[target], here - before, there - before, before + after, score)
    return count


@njit(cache=True, nogil=True)
def _alike(
    window: Codes, targets: Codes, places: NDArray[np.uint32], needed: int, kept: NDArray[np.int64]
) -> int:
    """Keep the places whose surroundings match the window. It has no branch to mispredict."""
    count = 0
    for place in places:
        same, origin = np.uint8(0), np.int64(place) - 20
        for i in range(_WINDOW):
            differs = (window[i] ^ targets[np.uint64(origin + i)]) & np.uint8(15)
            same = np.uint8(same + np.uint8(differs == 0))
        kept[count] = place
        count += same >= needed
    return count


@njit(cache=True, nogil=True, inline="always")
def _extend(queries: Codes, here: int, targets: Codes, there: int, step: int) -> tuple[int, int]:
    """The best score without gaps in one direction, and its length."""
    score = best = length = reach = 0
    while score > best - _DROP:
        a, b = queries[np.uint64(here + step * length)], targets[np.uint64(there + step * length)]
        score += SCORES[a, b]
        length += 1
        reach = length if score > best else reach
        best = max(best, score)
    return best, reach


@njit(cache=True, nogil=True)
def _link(chain: NDArray[np.int64], here: int, there: int, length: int, score: int) -> None:
    """Add a segment to the end of a chain, or start again from it if that scores more."""
    chain[SEGMENTS] += 1
    if score > chain[ANCHOR_SCORE]:
        chain[ANCHOR_SCORE] = score
        chain[ANCHOR_QUERY], chain[ANCHOR_TARGET] = here + length // 2, there + length // 2
    skipped, other = here - chain[QUERY_STOP], there - chain[TARGET_STOP]
    overlap = min(max(-skipped, -other, 0), length)
    gap = GAP_OPEN + abs(skipped - other) + max(min(skipped, other), 0) // 8
    joined = chain[CHAIN] + score * (length - overlap) // length - gap
    if max(joined, score) > chain[CHAIN]:
        if score >= joined:
            chain[QUERY_START], chain[TARGET_START] = here, there
        chain[CHAIN] = max(joined, score)
        chain[QUERY_STOP], chain[TARGET_STOP] = here + length, there + length

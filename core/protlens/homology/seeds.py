"""The prefilter: spaced seeds over a reduced alphabet, kept if the residues around them match.

All queries' seeds are sorted, so that a bucket's windows are fetched once for all that share it.
They are laid out 32 abreast, and each query's window is scored against the 32 at once.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from protlens.compute.compiled import kernel
from protlens.compute.prefetch import prefetch
from protlens.compute.simd import BYTES, above, fill, load, look_up, maximum, store
from protlens.compute.threads import batches, spread
from protlens.homology.scoring import ENCODE, END, MARGIN, Chains, Codes, class_scores

# The ten groups of Murphy et al. (2000). No seed holds any other letter.
_GROUPS = ("LVIM", "C", "A", "G", "ST", "P", "FYW", "EDNQ", "KR", "H")
_GROUP = np.full(END + 1, len(_GROUPS), np.uint64)
for _number, _letters in enumerate(_GROUPS):
    _GROUP[ENCODE[list(_letters.encode())]] = _number
_OTHER = len(_GROUPS)

# By rising weight. A larger database takes a heavier seed, which keeps a query's work level.
_PATTERNS = ("11011", "1101011", "110100111", "11010010111", "1110100101011", "111010010100111")
_CHANCE = 1 / 6.7  # that two reduced letters match
_CHANCE_HITS = 140  # the most per query residue, on average
_MAX_HITS = 1024  # for one seed; past that it is a repeat or a huge family, and a sample will do
_RARE = 32
_AHEAD = 16  # seeds whose memory is asked for early
_WINDOW, _BEFORE = 2 * BYTES, 36  # residues, and how many of them precede the seed's end
_TABLES = np.tile(class_scores(), 2)
_MIN_WINDOW = 45  # the best score without gaps in a window
_PROTEOME = 12_000_000  # residues; each doubling past it asks for two more
_ZERO = -128  # a window's scores start here, so that saturation keeps them from falling lower

# A hit is one number: from the top, its place in the queries, COMMON, and its place in the targets.
HERE, COMMON, THERE = 33, 1 << 32, (1 << 32) - 1
Hits = NDArray[np.int64]

_u64 = np.uint64


class Seeds(NamedTuple):
    """Where each seed ends: bucket b is ``places[buckets[b] : buckets[b + 1]]``."""

    pattern: int  # four bits for each position that must match
    bits: int  # of a bucket's number
    least: int  # that a window must score
    buckets: NDArray[np.uint32]
    places: NDArray[np.uint32]


def index(targets: Chains) -> Seeds:
    """Every seed of the targets, under a pattern that suits their total length."""
    residues = max(int(targets.lengths.sum()), 1)
    for shape in _PATTERNS:
        if residues * _CHANCE ** shape.count("1") <= _CHANCE_HITS:
            break
    pattern, bits = int(shape.replace("1", "f"), 16), max(residues.bit_length() - 3, 12)
    buckets, places = np.zeros((1 << bits) + 3, np.uint32), np.empty(len(targets.codes), np.uint32)
    _sort(_hashes(targets.codes, pattern, bits), buckets, places)
    least = _MIN_WINDOW + round(2 * np.log2(residues / _PROTEOME))
    return Seeds(pattern, bits, max(least, 30), buckets, places)


def hits(
    queries: Chains, own: NDArray, targets: Chains, groups: NDArray, seeds: Seeds, most: int
) -> Hits:
    """The ``most`` best hits of each of the queries' seeds, in the queries' order.

    A query has none in a target whose number in ``groups`` is its ``own``.
    """
    keys = _hashes(queries.codes, seeds.pattern, seeds.bits).astype(np.int64)
    places = np.flatnonzero(keys < 1 << seeds.bits)
    asked = keys[places] << 32 | places
    asked.sort()

    def work(part: range) -> Hits:
        return _joined(asked[part.start : part.stop], queries, own, targets, groups, seeds, most)

    found = np.concatenate([asked[:0], *spread(work, batches(len(asked), 1 << 17))])
    found.sort()
    return found


@kernel
def _hashes(codes: Codes, pattern: int, bits: int) -> NDArray[np.uint32]:
    """The bucket of the seed that ends at each place, or 2**bits where there is none."""
    keys = np.empty(len(codes), np.uint32)
    recent, unknown = _u64(0), ~_u64(0)
    for place in range(len(codes)):
        group = _GROUP[np.uint8(codes[place])]
        recent = recent << _u64(4) | group
        unknown = unknown << _u64(4) | _u64(group == _OTHER)
        mixed = (recent & _u64(pattern)) * _u64(0x9E3779B97F4A7C15) >> _u64(64 - bits)
        keys[place] = _u64(1 << bits) if unknown & _u64(pattern) else mixed
    return keys


@kernel
def _sort(
    keys: NDArray[np.uint32], buckets: NDArray[np.uint32], places: NDArray[np.uint32]
) -> None:
    final = len(keys) - 1
    for place, key in enumerate(keys):
        prefetch(buckets, keys[min(place + _AHEAD, final)])
        buckets[key + 2] += 1
    for key in range(1, len(buckets)):
        buckets[key] += buckets[key - 1]
    for place, key in enumerate(keys):
        prefetch(buckets, keys[min(place + 2 * _AHEAD, final)])
        prefetch(places, buckets[keys[min(place + _AHEAD, final)] + 1])
        places[buckets[key + 1]] = place
        buckets[key + 1] += 1


@kernel
def _joined(
    asked: NDArray[np.int64],
    queries: Chains,
    own: NDArray,
    targets: Chains,
    groups: NDArray,
    seeds: Seeds,
    most: int,
) -> Hits:
    """``asked`` has a bucket and a place in the queries in each number."""
    found, count = np.empty(len(asked) * most, np.int64), 0
    ours, theirs, buckets, places = queries.codes, targets.codes, seeds.buckets, seeds.places
    windows, spare = np.empty(_MAX_HITS * _WINDOW, np.int8), np.empty(BYTES * _WINDOW, np.int8)
    scores, passed = np.empty(BYTES, np.int8), np.empty(most, np.int64)
    bucket, first, size, stride, ahead = -1, 0, 0, 1, 0
    for number in range(len(asked)):
        here = asked[number] & THERE
        _ask_for(ours, asked[min(number + _AHEAD, len(asked) - 1)] & THERE)
        if asked[number] >> 32 != bucket:
            bucket = asked[number] >> 32
            first = int(np.int64(buckets[bucket]))
            size = buckets[bucket + 1] - first
            stride = size // _MAX_HITS + 1
            size //= stride
            for block in range(0, size, BYTES):
                for lane in range(min(BYTES, size - block)):
                    there = places[_u64(first + (block + lane) * stride)] - _BEFORE
                    store(spare, lane * _WINDOW, load(theirs, there))
                    store(spare, lane * _WINDOW + BYTES, load(theirs, there + BYTES))
                _transpose(spare, windows, block * _WINDOW)
            while ahead < len(asked) - 1 and asked[ahead] >> 32 <= bucket:
                ahead += 1
            coming = asked[ahead] >> 32
            for at in range(buckets[coming], min(buckets[coming + 1], buckets[coming] + 64)):
                _ask_for(theirs, places[_u64(at)])
        kept = np.int64(0)
        for block in range(0, size, BYTES):
            score = best = fill(np.int8(_ZERO))
            for column in range(_WINDOW):
                table = load(_TABLES, ours[_u64(here - _BEFORE + column)] * BYTES)
                score = score + look_up(table, load(windows, block * _WINDOW + column * BYTES))
                best = maximum(best, score)
            lanes = above(best, _ZERO + seeds.least - 1) & (1 << min(size - block, BYTES)) - 1
            store(scores, 0, best)
            while lanes:
                lane = trailing_zeros(lanes)
                lanes &= lanes - 1
                there = places[_u64(first + (block + lane) * stride)]
                if groups[targets.owners[there // MARGIN]] != own[queries.owners[here // MARGIN]]:
                    kept = shortlist(passed, kept, -np.int64(scores[_u64(lane)]) << 32 | there)
        for at in range(kept):
            found[count] = here << HERE | COMMON * (size > _RARE) | passed[at] & THERE
            count += 1
    return found[:count].copy()


@kernel(forceinline=True)
def shortlist(least: NDArray[np.int64], count: int, value: int) -> int:
    """Add to the ``count`` least values so far, in order, as far as they fit. Returns how many."""
    at = count
    while at and value < least[_u64(at - 1)]:
        if at < len(least):
            least[_u64(at)] = least[_u64(at - 1)]
        at -= 1
    if at < len(least):
        least[_u64(at)] = value
    return min(count + 1, len(least))


@kernel(forceinline=True)
def _ask_for(codes: Codes, place: int) -> None:
    prefetch(codes, place - _BEFORE)
    prefetch(codes, place - _BEFORE + _WINDOW - 1)


@kernel(forceinline=True)
def _transpose(rows: NDArray[np.int8], columns: NDArray[np.int8], start: int) -> None:
    """Write 32 windows residue by residue, by five perfect shuffles."""
    for _ in range(2):
        _riffle(rows, 0, columns, start)
        _riffle(columns, start, rows, 0)
    _riffle(rows, 0, columns, start)


@kernel(forceinline=True)
def _riffle(source: NDArray[np.int8], start: int, to: NDArray[np.int8], to_start: int) -> None:
    half = BYTES * _WINDOW // 2
    for at in range(half):
        to[_u64(to_start + 2 * at)] = source[_u64(start + at)]
        to[_u64(to_start + 2 * at + 1)] = source[_u64(start + half + at)]

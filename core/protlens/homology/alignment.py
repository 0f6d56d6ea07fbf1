"""Gapped alignment by X-drop extension from an anchor, 16 cells at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protlens.compute.compiled import kernel
from protlens.compute.simd import (
    WIDTH,
    above,
    fill,
    highest,
    last,
    load,
    maximum,
    running_maximum,
    shifted,
    store,
)
from protlens.homology.scoring import END, GAP_EXTEND, GAP_OPEN, SCORES, Codes

# How far below its best an extension stops, and the most cells in a row: inside a repeat, every
# diagonal would stay within the drop.
NARROW, WIDE = (50, 320), (1000, 1 << 20)
MAX_CELLS = 1_000_000  # the lengths' product, for a wide one
_DEAD = -(1 << 15)
_CEILING = 30_000  # a row that passes it is lowered by as much, to stay within 16 bits
_RAMP = np.arange(WIDTH, dtype=np.int16) * GAP_EXTEND
_FIRST, _STOP, _OFFSET, _BASE = range(4)  # of a row: its columns, where it is kept, its zero

# score, identities, columns, query start, query stop, target start, target stop
Alignment = tuple[int, int, int, int, int, int, int]

_u64 = np.uint64


class Scratch(NamedTuple):
    """A row for each residue of the target, and a column for each of the query."""

    above: NDArray[np.int16]  # the last row
    gapped: NDArray[np.int16]  # its best scores that end in a gap down the column
    cells: NDArray[np.int16]  # every row, for the way back
    rows: NDArray[np.int64]


def scratch(query: int, target: int) -> Scratch:
    """For sequences up to these lengths. Only what is used takes memory."""
    cells = (target + 2) * (NARROW[1] + 4 * WIDTH) + 2 * MAX_CELLS + query
    above, gapped, kept = (np.empty(n + 4 * WIDTH, np.int16) for n in (query, query, cells))
    return Scratch(above, gapped, kept, np.empty((target + 2, 4), np.int64))


@kernel
def profile_of(query: Codes) -> NDArray[np.int16]:
    """Each code's scores against the query, and then against the query reversed."""
    length = len(query)
    profile = np.full((END + 1, 2 * (length + 2 * WIDTH)), SCORES[END, END], np.int16)
    for code in range(END):
        if SCORES[code, code] > SCORES[END, END]:
            for at in range(length):
                score = SCORES[code, np.uint8(query[at])]
                profile[code, _u64(1 + at)] = score
                profile[code, _u64(2 * (length + WIDTH) - at)] = score
    return profile


@kernel
def extend(
    query: Codes,
    profile: NDArray[np.int16],
    here: int,
    target: Codes,
    there: int,
    reach: tuple[int, int],
    scratch: Scratch,
) -> Alignment:
    """The best alignment through the anchor, within a ``NARROW`` or a ``WIDE`` reach."""
    score = identities = columns = 0
    ends = [0, 0, 0, 0]
    for side in range(2):
        ours, theirs = query[here:], target[there:]
        start = here
        if not side:
            ours, theirs = query[:here][::-1], target[:there][::-1]
            start = 2 * (len(query) + WIDTH) - here
        best, row = _fill(profile, start, len(ours), theirs, reach, scratch)
        column, same, length = _trace(ours, theirs, best, row, scratch)
        score, identities, columns = score + best, identities + same, columns + length
        ends[side], ends[2 + side] = column, row
    return (
        score,
        identities,
        columns,
        here - ends[0],
        here + ends[1],
        there - ends[2],
        there + ends[3],
    )


@kernel
def _fill(
    profile: NDArray[np.int16],
    start: int,
    width: int,
    target: Codes,
    reach: tuple[int, int],
    scratch: Scratch,
) -> tuple[int, int]:
    """Gotoh's recurrence within the drop of the best (Altschul et al. 1997): that, and its row."""
    previous, gapped, cells, rows = scratch
    (drop, band), ramp, dead = reach, load(_RAMP, 0), fill(np.int16(_DEAD))
    best = best_row = base = first = 0
    used = stop = (min(width, drop, band - 1) // WIDTH + 1) * WIDTH
    for column in range(stop):
        cells[column] = previous[column] = (GAP_EXTEND * (1 - column) - GAP_OPEN) * (column > 0)
        gapped[column] = _DEAD
    rows[0, _FIRST], rows[0, _STOP], rows[0, _OFFSET], rows[0, _BASE] = 0, stop, 0, 0
    for row in range(1, len(target) + 1):
        pairs, offset = target[_u64(row - 1)] * profile.shape[1] + start, used - first
        floor, column = best - base - drop, first
        corner = across = top = dead
        while True:
            up = load(previous, column)
            down = maximum(load(gapped, column) - GAP_EXTEND, up - GAP_OPEN)
            cell = maximum(shifted(corner, up) + load(profile, pairs + column), down)
            # With the ramp added, the best gap along the row is a running maximum.
            across = maximum(running_maximum(cell + ramp), last(across) - WIDTH * GAP_EXTEND)
            cell = maximum(cell, across - (ramp + (GAP_OPEN - GAP_EXTEND)))
            store(gapped, column, down)
            store(previous, column, cell)
            store(cells, offset + column, cell)
            corner, top, column = up, maximum(top, cell), column + WIDTH
            if column >= stop:
                alive = (above(cell, floor) | above(up, floor)) >> WIDTH - 1
                if not alive or column > width or column - first > band:
                    break
                store(previous, column, dead)
                store(gapped, column, dead)
        stop, used, at = column, offset + column, _u64(row)
        rows[at, _FIRST], rows[at, _STOP] = first, stop
        rows[at, _OFFSET], rows[at, _BASE] = offset, base
        score = highest(top) + base
        best, best_row = max(best, score), row if score > best else best_row
        if score - base <= floor:
            break
        while not above(load(previous, first), floor):
            first += WIDTH
        while not above(load(previous, stop - WIDTH), floor):
            stop -= WIDTH
        if stop - first > band:
            lower = highest(load(previous, first)) < highest(load(previous, stop - WIDTH))
            first, stop = (first + WIDTH, stop) if lower else (first, stop - WIDTH)
        if best - base > _CEILING:
            base += _CEILING
            for column in range(first, stop, WIDTH):
                store(previous, column, load(previous, column) - _CEILING)
                store(gapped, column, load(gapped, column) - _CEILING)
    return best, best_row


@kernel(forceinline=True)
def _cell(cells: NDArray[np.int16], rows: NDArray[np.int64], row: int, column: int) -> int:
    at = _u64(row)
    if row < 0 or not rows[at, _FIRST] <= column < rows[at, _STOP]:
        return _DEAD
    return cells[_u64(rows[at, _OFFSET] + column)] + rows[at, _BASE]


@kernel
def _trace(
    query: Codes, target: Codes, score: int, row: int, scratch: Scratch
) -> tuple[int, int, int]:
    """The column at which the row has the score, and the identities and columns on the way back."""
    _, _, cells, rows = scratch
    column, identities, columns = rows[row, _FIRST], 0, 0
    while _cell(cells, rows, row, column) != score:
        column += 1
    end = column
    while row > 0 and column > 0:
        ours, theirs = np.uint8(query[_u64(column - 1)]), np.uint8(target[_u64(row - 1)])
        if _cell(cells, rows, row - 1, column - 1) == score - SCORES[ours, theirs]:
            row, column, score = row - 1, column - 1, score - SCORES[ours, theirs]
            identities, columns = identities + (ours == theirs), columns + 1
            continue
        for gap in range(1, max(row, column) + 1):
            score += GAP_OPEN if gap == 1 else GAP_EXTEND
            across = _cell(cells, rows, row, column - gap) == score
            if across or _cell(cells, rows, row - gap, column) == score:
                break
        row, column, columns = row - gap * (not across), column - gap * across, columns + gap
    return end, identities, columns + row + column

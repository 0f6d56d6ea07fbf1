"""Gapped alignment: a quick X-drop extension from an anchor, and Smith-Waterman."""

import numpy as np
from numpy.typing import NDArray

from protlens.compute.compiled import kernel
from protlens.homology.scoring import END, GAP_EXTEND, GAP_OPEN, SCORES, Codes

_DROP = 50  # an extension stops this far below its best
_MAX_BAND = 300  # inside a repeat, every diagonal would stay within the drop

# A cell holds score, identities and columns in one number, so that no traceback is needed.
# It is a float because their maximum compiles to one instruction, and an integer's to a branch.
_SCORE, _IDENTITY = 2.0**34, 2.0**17
_PAIRS = SCORES * _SCORE + np.eye(64) * _IDENTITY + 1
_OPEN, _EXTEND = 1 - GAP_OPEN * _SCORE, 1 - GAP_EXTEND * _SCORE
_DEAD = -(2.0**62)

# In Smith-Waterman's cells, from the top: score, identities, pairs, and the gaps of each kind.
_TALLIES = (SCORES.astype(np.int64) << 48) + (np.eye(64, dtype=np.int64) << 37) + (1 << 26)
_ACROSS = np.array([1 - (cost << 48) for cost in (GAP_OPEN, GAP_EXTEND)])
_DOWN = _ACROSS - 1 + (1 << 13)
_NEVER = -(1 << 62)

# score, identities, columns, query start, query stop, target start, target stop
Alignment = tuple[int, int, int, int, int, int, int]


@kernel
def extend(
    queries: Codes, here: int, targets: Codes, there: int, bounds: tuple[int, int], rows: NDArray
) -> Alignment:
    """The best alignment through the anchor, which lies in the target within ``bounds``.

    ``rows`` is scratch space: 2 × (the longest target + 2).
    """
    back, up, left = _one_way(queries, here - 1, targets, there - 1, there - bounds[0], -1, rows)
    on, down, right = _one_way(queries, here, targets, there, bounds[1] - there, 1, rows)
    score, rest = divmod(int(back + on), int(_SCORE))
    identities, columns = divmod(rest, int(_IDENTITY))
    return score, identities, columns, here - up, here + down, there - left, there + right


@kernel(fastmath={"nnan", "nsz"})
def _one_way(
    queries: Codes, here: int, targets: Codes, there: int, width: int, step: int, rows: NDArray
) -> tuple[float, int, int]:
    """Gotoh's recurrence over the cells within the drop of the best (Altschul et al. 1997)."""
    above, gapped = rows[0], rows[1]
    best, best_row, best_column, row, first = 0.0, 0, 0, 0, 0
    last = min(width, _DROP - GAP_OPEN)
    for column in range(last + 1):
        above[column], gapped[column] = _OPEN + (column - 1) * _EXTEND, _DEAD
    above[0] = 0
    while first <= last and queries[here + step * row] != END:
        pairs = _PAIRS[queries[here + step * row]]
        row += 1
        # The band's right edge moves on by a match, or faster while a gap stays alive.
        stop = min(last + 4, width)
        for column in range(last + 1, stop + 1):
            above[column] = gapped[column] = _DEAD
        diagonal = across = top = _DEAD
        for column in range(first, stop + 1):
            at = np.uint64(column)
            gapped[at] = down = max(gapped[at] + _EXTEND, above[at] + _OPEN)
            cell = max(diagonal + pairs[targets[np.uint64(there + step * (column - 1))]], down)
            diagonal, above[at] = above[at], max(cell, across)
            across, top = max(across + _EXTEND, cell + _OPEN), max(top, cell)
        if top > best:
            best, best_row, best_column = top, row, first
            while above[best_column] != top:
                best_column += 1
        floor, last = best - _DROP * _SCORE, stop
        while first <= last and above[first] < floor:
            first += 1
        while last >= first and above[last] < floor:
            last -= 1
        while last - first > _MAX_BAND:
            first, last = (first + 1, last) if above[first] < above[last] else (first, last - 1)
    return best, best_row, best_column


@kernel
def smith_waterman(query: Codes, target: Codes) -> tuple[int, int, int, int, int]:
    """The optimal local alignment's score, identities, columns and span in query and target.

    The shorter sequence may have 1,000 residues at most, for the counts to fit their bits.
    """
    above, gapped = np.zeros(len(target) + 1, np.int64), np.full(len(target) + 1, _NEVER)
    slanted, best = np.zeros(len(target) + 1, np.int64), 0
    for code in query:
        pairs = _TALLIES[code]
        # What depends only on the row above is apart, so that it is vectorised.
        for at in range(len(target)):
            gapped[at] = down = max(gapped[at] + _DOWN[1], above[at + 1] + _DOWN[0])
            slanted[at] = max(above[at] + pairs[np.uint64(target[at])], down, 0)
        across = _NEVER
        for at in range(len(target)):
            above[at + 1], best = max(slanted[at], across), max(best, slanted[at])
            across = max(across + _ACROSS[1], slanted[at] + _ACROSS[0])
    paired, down, across = best >> 26 & 2047, best >> 13 & 8191, best & 8191
    return best >> 48, best >> 37 & 2047, paired + down + across, paired + down, paired + across

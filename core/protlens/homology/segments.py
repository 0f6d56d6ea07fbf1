"""A query's hits, extended without gaps and chained target by target."""

import numpy as np
from numpy.typing import NDArray

from protlens.compute.compiled import kernel
from protlens.compute.prefetch import prefetch
from protlens.homology.scoring import GAP_OPEN, MARGIN, SCORES, Chains, Codes
from protlens.homology.seeds import COMMON, HERE, THERE, Hits

_EFFORT = 500  # residues extended per query residue, past which only rare seeds are followed
_DROP = 20  # an ungapped extension stops this far below its best
_MIN_SEGMENT = 33
_DIAGONALS = 1 << 10
_STEPS = (SCORES.astype(np.int64) << 24) - 1  # less a trace of length, so one maximum finds both

# A target's row in the table of chains. Places are offsets into the coded sequences.
CHAIN, QUERY_START, TARGET_START, QUERY_STOP, TARGET_STOP = range(5)
_BEST_SCORE, _BEST_QUERY, _BEST_TARGET, _BEST_LENGTH = range(5, 9)  # of its best segment
FIELDS = 9

_u64 = np.uint64


@kernel
def chain(
    hits: Hits,
    ours: Codes,
    start: int,
    targets: Chains,
    chains: NDArray[np.int64],
    found: NDArray[np.int64],
) -> int:
    """Chain the segments that the query at ``start`` shares with each target.

    Fills those targets' rows of ``chains``, lists them in ``found`` and returns how many they are.
    """
    theirs, count, effort = targets.codes, 0, 0
    done = np.zeros((_DIAGONALS, 2), np.int64)  # a diagonal, and how far along it is extended
    for number, hit in enumerate(hits):
        coming = hits[min(number + 8, len(hits) - 1)] & THERE
        prefetch(theirs, coming - 30)
        prefetch(theirs, coming + 30)
        prefetch(targets.owners, coming // MARGIN)
        here, there = hit >> HERE, hit & THERE
        slot = (there - here + start) & (_DIAGONALS - 1)
        if done[slot, 0] == there - here and done[slot, 1] > here:
            continue
        if effort > _EFFORT * (here - start + 100) and hit & COMMON:
            continue
        target = targets.owners[there // MARGIN]
        prefetch(chains, target * FIELDS)
        on, after = _extend(ours, here, theirs, there, 1)
        back, before = _extend(ours, here - 1, theirs, there - 1, -1)
        done[slot, 0], done[slot, 1] = there - here, here + after
        effort += before + after
        if on + back >= _MIN_SEGMENT:
            found[count] = target
            count += chains[target, CHAIN] == 0
            _link(chains, target, here - before, there - before, before + after, on + back)
    return count


@kernel(forceinline=True)
def _extend(queries: Codes, here: int, targets: Codes, there: int, step: int) -> tuple[int, int]:
    """The best score without gaps in one direction, and its length."""
    score = best = 0
    while score > best - (_DROP << 24):
        for _ in range(8):  # which the margin allows
            score += _STEPS[np.uint8(queries[_u64(here)]), np.uint8(targets[_u64(there)])]
            best, here, there = max(best, score), here + step, there + step
    return -(-best >> 24), -best & (1 << 24) - 1


@kernel(forceinline=True)
def _link(
    chains: NDArray[np.int64], target: int, here: int, there: int, length: int, score: int
) -> None:
    """Add a segment to the end of a chain, or start again from it if that scores more."""
    chain = chains[target]
    if score > chain[_BEST_SCORE]:
        chain[_BEST_SCORE], chain[_BEST_LENGTH] = score, length
        chain[_BEST_QUERY], chain[_BEST_TARGET] = here, there
    skipped, other = here - chain[QUERY_STOP], there - chain[TARGET_STOP]
    overlap = min(max(-skipped, -other, 0), length)
    gap = GAP_OPEN + abs(skipped - other) + max(min(skipped, other), 0) // 8
    joined = chain[CHAIN] + score * (length - overlap) // length - gap
    if max(joined, score) > chain[CHAIN]:
        if score >= joined:
            chain[QUERY_START], chain[TARGET_START] = here, there
        chain[CHAIN] = max(joined, score)
        chain[QUERY_STOP], chain[TARGET_STOP] = here + length, there + length


@kernel
def anchor(queries: Codes, targets: Codes, chain: NDArray[np.int64]) -> tuple[int, int]:
    """Where a gapped alignment should start: as in BLAST, amid the best eleven residues."""
    here, there = chain[_BEST_QUERY], chain[_BEST_TARGET]
    score = best = middle = 0
    for i in range(chain[_BEST_LENGTH]):
        score += SCORES[queries[here + i], targets[there + i]]
        if i >= 11:
            score -= SCORES[queries[here + i - 11], targets[there + i - 11]]
        if score > best:
            best, middle = score, max(i - 5, 0)
    return here + middle, there + middle

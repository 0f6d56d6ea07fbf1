"""Homology search: seeds pick the candidates, which are aligned and kept if significant."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.compute.compiled import kernel
from protlens.compute.progress import track
from protlens.compute.threads import batches, spread
from protlens.homology import alignment, seeds, segments
from protlens.homology.scoring import (
    LAMBDA,
    MARGIN,
    MAX_EVALUE,
    Chains,
    Codes,
    K,
    composition_factor,
    encode,
)
from protlens.store.memory import paged
from protlens.study import Study

_BATCH = 1_000_000  # query residues whose seeds are looked up together
_SPARE = 12  # candidates aligned besides the number wanted
_CONTENDER = 0.7  # once there are enough hits, the share of the last one's chain that others need
_MIN_CHAIN = 48
_Rows = NDArray[np.int64]

# The columns of a table of alignments.
_QUERY, _TARGET, _SCORE, _IDENTITIES, _COLUMNS, _QUERY_SPAN, _TARGET_SPAN = range(7)


class Index:
    """Sequences to search among. An empty one keeps its number and is never a hit."""

    def __init__(self, sequences: Sequence[str]) -> None:
        self._targets = encode(sequences)
        self._seeds = seeds.index(self._targets)

    def page(self) -> None:
        """For one that is kept, and holds nothing of a visitor's: see ``store.memory``."""
        self._targets, self._seeds = paged(self._targets), paged(self._seeds)

    def __len__(self) -> int:
        return len(self._targets.starts) - 1

    def search(self, queries: Sequence[str], top: int = 5) -> pd.DataFrame:
        """Up to ``top`` significant hits for each query, best first, whatever else is in the batch.

        ``query`` and ``target`` are row numbers, and ``score`` is in bits. ``identity`` is over
        the alignment's columns. ``coverage`` is the aligned share of whichever sequence is covered
        less, and ``overlap`` of the other.
        """
        rows = np.arange(len(queries))
        return self._search(encode(queries), rows, -1 - rows, np.arange(len(self)), top)

    def across(self, groups: NDArray[np.integer], rows: NDArray[np.intp], top: int) -> pd.DataFrame:
        """The hits of these of the index's own sequences, outside each one's own group."""
        groups = groups.astype(np.int64)
        return self._search(self._targets, rows, groups, groups, top)

    def _search(
        self, queries: Chains, rows: NDArray[np.intp], own: _Rows, groups: _Rows, top: int
    ) -> pd.DataFrame:
        targets, found = self._targets, [np.empty((0, _TARGET_SPAN + 1), np.int64)]
        batch = np.cumsum(queries.lengths[rows]) // _BATCH
        for some in track(
            np.split(rows, np.flatnonzero(np.diff(batch)) + 1), "Searching for homologues"
        ):
            found += self._batch(queries.take(some), some, own[some], groups, top)
        query, target, score, identities, columns, q_span, t_span = _best_first(
            np.vstack(found), top
        ).T
        shares = q_span / queries.lengths[query], t_span / targets.lengths[target]
        return pd.DataFrame(
            {
                "query": query,
                "target": target,
                "score": (LAMBDA * score - np.log(K)) / np.log(2),
                "identity": identities / columns,
                "coverage": np.minimum(*shares),
                "overlap": np.maximum(*shares),
            }
        )

    def _batch(
        self, queries: Chains, rows: NDArray[np.intp], own: _Rows, groups: _Rows, top: int
    ) -> list[_Rows]:
        targets, most = self._targets, top + _SPARE
        hits = seeds.hits(queries, own, targets, groups, self._seeds, most)
        bounds = np.searchsorted(hits, queries.starts << seeds.HERE)
        longest = [int(one.lengths.max(initial=0)) for one in (queries, targets)]

        def work(part: range) -> _Rows:
            scratch = alignment.scratch(*longest)
            found = _search(
                queries, part.start, part.stop, hits, bounds, targets, top, most, scratch
            )
            found[:, _QUERY] = rows[found[:, _QUERY]]
            return found

        return spread(work, batches(len(rows), 128))


def _best_first(hits: _Rows, top: int) -> _Rows:
    hits = hits[np.lexsort((hits[:, _TARGET], -hits[:, _SCORE], hits[:, _QUERY]))]
    return hits[np.arange(len(hits)) - np.searchsorted(hits[:, _QUERY], hits[:, _QUERY]) < top]


@kernel
def _search(
    queries: Chains,
    start: int,
    stop: int,
    hits: seeds.Hits,
    bounds: _Rows,
    targets: Chains,
    top: int,
    most: int,
    scratch: alignment.Scratch,
) -> _Rows:
    """A row for each of these queries' ``most`` candidates whose alignment is significant."""
    table, count = np.empty(((stop - start) * most, _TARGET_SPAN + 1), np.int64), 0
    chains = np.zeros((len(targets.starts), segments.FIELDS), np.int64)
    found = np.empty(len(targets.starts), np.int64)
    residues = len(targets.codes) - MARGIN * len(targets.starts)
    for query in range(start, stop):
        origin, own = queries.starts[query], hits[bounds[query] : bounds[query + 1]]
        seen = found[: segments.chain(own, queries.codes, origin, targets, chains, found)]
        ours = queries.codes[origin : queries.starts[query + 1] - MARGIN]
        profile = alignment.profile_of(ours)
        # E = K × query residues × target residues × exp(-λ × score)
        needed = np.log(K * max(len(ours) * residues, 1) / MAX_EVALUE) / LAMBDA
        cutoff, enough = 0.0, count + top
        for target in _strongest(chains, seen, most):
            chain = chains[target]
            if chain[segments.CHAIN] < cutoff:
                break
            theirs = targets.codes[targets.starts[target] : targets.starts[target + 1] - MARGIN]
            here, there = segments.anchor(queries.codes, targets.codes, chain)
            pair = ours, profile, here - origin, theirs, there - targets.starts[target]
            aligned = alignment.extend(*pair, alignment.NARROW, scratch)
            if not _significant(ours, theirs, aligned, needed):
                continue
            # Where it gave up short of the seeds, at a long insertion, it tries harder.
            first, end = origin + aligned[3], origin + aligned[4]
            beyond = max(first - chain[segments.QUERY_START], chain[segments.QUERY_STOP] - end)
            short = beyond > 20 or chain[segments.CHAIN] > 1.1 * aligned[0]
            if short and len(ours) * len(theirs) <= alignment.MAX_CELLS:
                aligned = alignment.extend(*pair, alignment.WIDE, scratch)
            spans = aligned[4] - aligned[3], aligned[6] - aligned[5]
            for column, value in enumerate((query, target, *aligned[:3], *spans)):
                table[count, column] = value
            count += 1
            if count == enough:
                cutoff = _CONTENDER * chain[segments.CHAIN]
        for target in seen:
            for field in range(segments.FIELDS):
                chains[target, field] = 0
    return table[:count].copy()


@kernel
def _strongest(chains: _Rows, targets: _Rows, most: int) -> _Rows:
    best, count = np.empty(most, np.int64), np.int64(0)
    for target in targets:
        if chains[target, segments.CHAIN] >= _MIN_CHAIN:
            count = seeds.shortlist(best, count, -chains[target, segments.CHAIN] << 32 | target)
    for at in range(count):
        best[at] &= seeds.THERE
    return best[:count]


@kernel
def _significant(query: Codes, target: Codes, found: alignment.Alignment, needed: float) -> bool:
    score, identities, _, q_start, q_stop, t_start, t_stop = found
    # Proteins that are mostly repeat are still relatives if most of both is identical.
    return score >= needed and (
        2 * identities >= max(len(query), len(target))
        or composition_factor(query[q_start:q_stop], target[t_start:t_stop]) * score >= needed
    )


def study_index(study: Study) -> Index:
    """An index whose targets are the rows of the study's ``sequences`` table."""
    index = Index(study.table("sequences")["sequence"].tolist())
    index.page()
    return index

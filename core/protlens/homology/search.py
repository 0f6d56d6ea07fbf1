"""Homology search: seeds pick the candidates, which are aligned and kept if significant."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from protlens.homology import seeds
from protlens.homology.alignment import extend, smith_waterman
from protlens.homology.scoring import LAMBDA, MAX_EVALUE, Chains, Codes, K, composition_factor
from protlens.study import Study
from protlens.threads import in_batches

_BATCH = 128
_SPARE = 15  # candidates aligned besides twice the number wanted
_MIN_CHAIN = 42
_MAX_CELLS = 4_000_000  # for Smith-Waterman, whose time and memory are the lengths' product
_Rows = NDArray[np.int64]

# The columns of a table of alignments. Places are offsets into the coded sequences.
_QUERY, _TARGET, _SCORE, _IDENTITIES, _COLUMNS = range(5)
_QUERY_START, _QUERY_STOP, _TARGET_START, _TARGET_STOP, _CUT_SHORT = range(5, 10)


class Index:
    """Sequences to search among. An empty one keeps its number and is never a hit."""

    def __init__(self, sequences: Sequence[str]) -> None:
        self._targets = Chains.of(sequences)
        self._seeds = seeds.Seeds.of(self._targets.codes)

    def __len__(self) -> int:
        return len(self._targets)

    def search(self, queries: Sequence[str], top: int = 5) -> pd.DataFrame:
        """Up to ``top`` significant hits for each query, best first, whatever else is in the batch.

        ``query`` and ``target`` are row numbers, and ``score`` is in bits. ``identity`` is over
        the alignment's columns. ``coverage`` is the aligned share of whichever sequence is covered
        less, and ``overlap`` of the other.
        """
        chains = Chains.of(queries)
        everyone = np.arange(len(chains))
        return self._search(chains, everyone, np.full(len(chains), -1), np.arange(len(self)), top)

    def across(self, groups: NDArray[np.integer], rows: NDArray[np.intp], top: int) -> pd.DataFrame:
        """The hits of these of the index's own sequences, outside each one's own group."""
        groups = groups.astype(np.int64)
        return self._search(self._targets, rows, groups, groups, top)

    def _search(
        self, queries: Chains, rows: NDArray[np.intp], own: _Rows, groups: _Rows, top: int
    ) -> pd.DataFrame:
        targets, index = self._targets, self._seeds
        # E = K × query residues × target residues × exp(-λ × score)
        space = K * len(targets.codes) / MAX_EVALUE
        needed = np.log(space * np.maximum(queries.lengths, 1)) / LAMBDA
        longest = int(targets.lengths.max(initial=0))

        def work(start: int, stop: int) -> _Rows:
            hits = [np.empty((0, _CUT_SHORT + 1), np.int64)]
            chains = np.zeros((len(targets), seeds.FIELDS), np.int64)
            found, scratch = np.empty(len(targets), np.int64), np.empty((2, longest + 2), np.int64)
            for query in rows[start:stop]:
                first, end = queries.starts[query : query + 2]
                keys = seeds.hashes(queries.codes[first : end - 1], index.pattern, index.bits)
                count = seeds.chain_segments(
                    *(queries.codes, first, keys, targets.codes, targets.starts),
                    *(index.buckets, index.places, index.matches, chains, found),
                )
                seen = found[:count]
                strength = chains[seen, seeds.CHAIN] * (groups[seen] != own[query])
                chosen = np.argsort(-strength, kind="stable")[: 2 * top + _SPARE]
                chosen = seen[chosen[strength[chosen] >= _MIN_CHAIN]]
                aligned = _align(
                    *(queries.codes, end - first - 1, targets.codes, targets.starts),
                    *(chosen, chains, needed[query], scratch),
                )
                aligned[:, _QUERY], chains[seen] = query, 0
                aligned = aligned[np.lexsort((aligned[:, _TARGET], -aligned[:, _SCORE]))[:top]]
                self._complete(aligned, queries, first, end - 1)
                hits.append(aligned)
            return np.vstack(hits)

        table = np.vstack(in_batches(work, len(rows), _BATCH, "Searching for homologues"))
        table = table[np.lexsort((table[:, _TARGET], -table[:, _SCORE], table[:, _QUERY]))]
        query, target, score, identities, columns, q_start, q_stop, t_start, t_stop, _ = table.T
        shares = (
            (q_stop - q_start) / queries.lengths[query],
            (t_stop - t_start) / targets.lengths[target],
        )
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

    def _complete(self, hits: _Rows, queries: Chains, start: int, stop: int) -> None:
        """Align in full where the extension gave up, at a long insertion, short of the seeds."""
        starts = self._targets.starts
        for row in np.flatnonzero(hits[:, _CUT_SHORT]):
            first, end = starts[hits[row, _TARGET] :][:2]
            if (stop - start) * (end - first) <= _MAX_CELLS:
                pair = queries.letters(start, stop), [self._targets.letters(first, end - 1)]
                [best] = smith_waterman(*pair)
                hits[row, _SCORE:_CUT_SHORT] = np.add(best, (0, 0, 0, start, start, first, first))


@njit(cache=True, nogil=True)
def _align(
    queries: Codes,
    length: int,
    targets: Codes,
    starts: _Rows,
    candidates: _Rows,
    chains: _Rows,
    needed: float,
    scratch: _Rows,
) -> _Rows:
    """A row for each candidate whose alignment is significant."""
    hits, count = np.empty((len(candidates), _CUT_SHORT + 1), np.int64), 0
    for target in candidates:
        chain, bounds = chains[target], (starts[target], starts[target + 1] - 1)
        here, there = chain[seeds.ANCHOR_QUERY], chain[seeds.ANCHOR_TARGET]
        found = extend(queries, here, targets, there, bounds, scratch)
        score, identities, _, q_start, q_stop, t_start, t_stop = found
        if score < needed:
            continue
        # Proteins that are mostly repeat are still relatives if most of both is identical.
        if 2 * identities < max(length, bounds[1] - bounds[0]):
            factor = composition_factor(queries[q_start:q_stop], targets[t_start:t_stop])
            if factor * score < needed:
                continue
        hits[count, _TARGET] = target
        for column, value in enumerate(found):
            hits[count, _SCORE + column] = value
        beyond = max(q_start - chain[seeds.QUERY_START], chain[seeds.QUERY_STOP] - q_stop)
        hits[count, _CUT_SHORT] = beyond > 20 or chain[seeds.CHAIN] > score
        count += 1
    return hits[:count]


def study_index(study: Study) -> Index:
    """An index whose targets are the rows of the study's ``sequences`` table."""
    return Index(study.table("sequences")["sequence"].tolist())

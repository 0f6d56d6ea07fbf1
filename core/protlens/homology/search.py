"""Homology search: seeds pick the candidates, which are aligned and kept if significant."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.compute.compiled import kernel
from protlens.compute.threads import in_batches
from protlens.homology import seeds
from protlens.homology.alignment import extend, smith_waterman
from protlens.homology.scoring import LAMBDA, MAX_EVALUE, Chains, K, composition_factor, encode
from protlens.study import Study

_BATCH = 128
_SPARE = 12  # candidates aligned besides the number wanted
_CONTENDER = 0.7  # once there are enough hits, the share of the last one's chain that others need
_MIN_CHAIN = 48
_MAX_CELLS = 1_000_000  # for Smith-Waterman, whose time is the lengths' product
_Rows = NDArray[np.int64]

# The columns of a table of alignments.
_QUERY, _TARGET, _SCORE, _IDENTITIES, _COLUMNS, _QUERY_SPAN, _TARGET_SPAN, _CUT_SHORT = range(8)


class Index:
    """Sequences to search among. An empty one keeps its number and is never a hit."""

    def __init__(self, sequences: Sequence[str]) -> None:
        self._targets = encode(sequences)
        self._seeds = seeds.index(self._targets.codes)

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
        targets = self._targets
        longest = int(targets.lengths.max(initial=0))

        def work(start: int, stop: int) -> _Rows:
            hits = [np.empty((0, _CUT_SHORT + 1), np.int64)]
            chains = np.zeros((len(self), seeds.FIELDS), np.int64)
            found, scratch = np.empty(len(self), np.int64), np.empty((2, longest + 2))
            for query in rows[start:stop].tolist():
                count = seeds.chain_segments(queries, query, targets, self._seeds, chains, found)
                seen = found[:count]
                strength = chains[seen, seeds.CHAIN] * (groups[seen] != own[query])
                chosen = np.argsort(-strength, kind="stable")[: top + _SPARE]
                chosen = seen[chosen[strength[chosen] >= _MIN_CHAIN]]
                aligned = _align(queries, query, targets, chosen, chains, top, scratch)
                hits.append(self._complete(_best_first(aligned)[:top], queries))
                chains[seen] = 0
            return np.vstack(hits)

        table = np.vstack(in_batches(work, len(rows), _BATCH, "Searching for homologues"))
        query, target, score, identities, columns, q_span, t_span, _ = _best_first(table).T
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

    def _complete(self, hits: _Rows, queries: Chains) -> _Rows:
        """Align in full where the extension gave up, at a long insertion, short of the seeds."""
        for row in np.flatnonzero(hits[:, _CUT_SHORT]):
            query, target = hits[row, [_QUERY, _TARGET]]
            pair = queries.of(query), self._targets.of(target)
            if len(pair[0]) * len(pair[1]) <= _MAX_CELLS:
                hits[row, _SCORE:_CUT_SHORT] = smith_waterman(*pair)
        return hits


def _best_first(hits: _Rows) -> _Rows:
    return hits[np.lexsort((hits[:, _TARGET], -hits[:, _SCORE], hits[:, _QUERY]))]


@kernel
def _align(
    queries: Chains,
    query: int,
    targets: Chains,
    candidates: _Rows,
    chains: _Rows,
    top: int,
    scratch: NDArray[np.float64],
) -> _Rows:
    """A row for each candidate, strongest chain first, whose alignment is significant."""
    hits, count = np.empty((len(candidates), _CUT_SHORT + 1), np.int64), 0
    length = queries.starts[query + 1] - queries.starts[query] - 1
    # E = K × query residues × target residues × exp(-λ × score)
    needed = np.log(K * max(length, 1) * len(targets.codes) / MAX_EVALUE) / LAMBDA
    cutoff = 0.0
    for target in candidates:
        chain, bounds = chains[target], (targets.starts[target], targets.starts[target + 1] - 1)
        if chain[seeds.CHAIN] < cutoff:
            break
        here, there = seeds.anchor(queries.codes, targets.codes, chain)
        found = extend(queries.codes, here, targets.codes, there, bounds, scratch)
        score, identities, columns, q_start, q_stop, t_start, t_stop = found
        if score < needed:
            continue
        # Proteins that are mostly repeat are still relatives if most of both is identical.
        if 2 * identities < max(length, bounds[1] - bounds[0]):
            stretches = queries.codes[q_start:q_stop], targets.codes[t_start:t_stop]
            if composition_factor(*stretches) * score < needed:
                continue
        beyond = max(q_start - chain[seeds.QUERY_START], chain[seeds.QUERY_STOP] - q_stop)
        cut_short = int(beyond > 20 or chain[seeds.CHAIN] > 1.1 * score)
        spans = q_stop - q_start, t_stop - t_start
        for column, value in enumerate(
            (query, target, score, identities, columns, *spans, cut_short)
        ):
            hits[count, column] = value
        count += 1
        if count == top:
            cutoff = _CONTENDER * chain[seeds.CHAIN]
    return hits[:count]


def study_index(study: Study) -> Index:
    """An index whose targets are the rows of the study's ``sequences`` table."""
    return Index(study.table("sequences")["sequence"].tolist())

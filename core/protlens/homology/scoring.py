"""How residues are coded, how alignments are scored, and which scores are significant."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scoring_matrices import ScoringMatrix

from protlens.compute.compiled import kernel

Codes = NDArray[np.int8]

MATRIX = "BLOSUM62"
GAP_OPEN, GAP_EXTEND = 12, 1  # a gap of n costs 11 + n, as in BLAST
LAMBDA, K = 0.267, 0.041  # Karlin-Altschul parameters for that scoring
MAX_EVALUE = 1e-3

# A code's low four bits are its class, which it shares with the likest residue or with none.
_CLASSES = ("LM", "VI", "C", "A", "G", "S", "T", "P", "FY", "W", "ED", "N", "Q", "KR", "H", "X")
_LETTERS = "".join(_CLASSES)
_CODES = np.array([c + 16 * m for c, members in enumerate(_CLASSES) for m in range(len(members))])
UNKNOWN = len(_CLASSES) - 1  # X, and any letter outside the twenty
END = 16 + UNKNOWN  # stands between sequences
MARGIN = 64  # ENDs around each sequence, so that no window reaches another

ENCODE = np.full(256, UNKNOWN, np.int8)
ENCODE[list(_LETTERS.encode())] = ENCODE[list(_LETTERS.lower().encode())] = _CODES
ENCODE[0] = END

SCORES = np.full((END + 1, END + 1), -1000, np.int16)
_blosum = ScoringMatrix.from_name(MATRIX)
SCORES[np.ix_(_CODES, _CODES)] = [[_blosum[a, b] for b in _LETTERS] for a in _LETTERS]

# Residues per thousand in _LETTERS (Robinson and Robinson 1991), and BLOSUM62's λ at them.
_BACKGROUND = (
    np.array([90, 22, 64, 51, 19, 78, 74, 71, 58, 52, 39, 32, 13, 63, 54, 45, 43, 57, 51, 22, 0])
    / 998
)
_UNGAPPED_LAMBDA = 0.3176
_PSEUDOCOUNTS = 30


class Chains(NamedTuple):
    """Sequences end to end. Number i is ``codes[starts[i] : starts[i + 1] - MARGIN]``."""

    codes: Codes
    starts: NDArray[np.int64]
    owners: NDArray[np.int32]  # the sequence at a place is ``owners[place // MARGIN]``

    @property
    def lengths(self) -> NDArray[np.int64]:
        """In residues."""
        return np.diff(self.starts) - MARGIN

    def take(self, numbers: NDArray[np.intp]) -> Chains:
        """Some of the sequences."""
        bounds = zip(self.starts[numbers], self.starts[numbers + 1], strict=True)
        codes = np.concatenate([self.codes[:MARGIN], *(self.codes[a:b] for a, b in bounds)])
        return _chains(codes, self.lengths[numbers])


def encode(sequences: Sequence[str]) -> Chains:
    """The sequences as ``Chains``. Any letter outside the twenty is an X."""
    text = ("\0" * MARGIN).join(["", *sequences, ""]).encode("ascii", "replace")
    # NumPy's own memory has huge pages, which speed up scattered reads.
    codes = np.frombuffer(text.translate(ENCODE.tobytes()), np.int8).copy()
    return _chains(codes, np.fromiter(map(len, sequences), int))


def _chains(codes: Codes, lengths: NDArray[np.int64]) -> Chains:
    starts = np.cumsum(np.append(0, lengths) + MARGIN)
    owners = np.searchsorted(starts, np.arange(MARGIN - 1, len(codes), MARGIN), "right") - 1
    return Chains(codes, starts, owners.astype(np.int32))


def class_scores() -> NDArray[np.int8]:
    """Each code's mean score against each class. The class of X and of the ends matches nothing."""
    shares = np.zeros((END + 1, len(_CLASSES)))
    shares[_CODES, _CODES % 16] = _BACKGROUND + 1e-9
    scores = SCORES @ (shares / shares.sum(0))
    scores[:, UNKNOWN] = -4
    return scores.round().clip(-128).astype(np.int8)


@kernel
def composition_factor(first: Codes, second: Codes) -> float:
    """How much of a score between these stretches their composition leaves to be explained.

    It is their own λ over the usual one (Schäffer et al. 2001), at most 1, and 0 for repeats
    that would match in any register.
    """
    counts = np.zeros((2, END + 1))
    for code in first:
        counts[0, code] += 1
    for code in second:
        counts[1, code] += 1
    chance = np.zeros(16)  # of each score from -4 to 11, between residues drawn at random
    for i, a in enumerate(_CODES):
        for j, b in enumerate(_CODES):
            chance[SCORES[a, b] + 4] += (counts[0, a] + _PSEUDOCOUNTS * _BACKGROUND[i]) * (
                counts[1, b] + _PSEUDOCOUNTS * _BACKGROUND[j]
            )
    low, high = 0.0, 1.0
    for _ in range(8):  # λ solves Σ chance × exp(λ × score) = 1
        factor = (low + high) / 2
        base, excess = np.exp(factor * _UNGAPPED_LAMBDA), 0.0
        power = base**-4
        for weight in chance:
            excess += weight * (power - 1)
            power *= base
        low, high = (low, factor) if excess > 0 else (factor, high)
    return low

"""How residues are coded, how alignments are scored, and which scores are significant."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scoring_matrices import ScoringMatrix

from protlens.compute.compiled import kernel

Codes = NDArray[np.uint8]

MATRIX = "BLOSUM62"
GAP_OPEN, GAP_EXTEND = 12, 1  # a gap of n costs 11 + n, as in BLAST
LAMBDA, K = 0.267, 0.041  # Karlin-Altschul parameters for that scoring
MAX_EVALUE = 1e-3

# A code's low four bits are its group in the 10-letter alphabet of Murphy et al. (2000).
_GROUPS = ("LVIM", "C", "A", "G", "ST", "P", "FYW", "EDNQ", "KR", "H", "X")
_LETTERS = "".join(_GROUPS)
_CODES = np.array([g + 16 * m for g, group in enumerate(_GROUPS) for m in range(len(group))])
UNKNOWN = len(_GROUPS) - 1  # X, and any letter outside the twenty
END = 63  # stands between sequences
_MARGIN = 32  # ENDs before the first and after the last, so that windows need no bounds check

_ENCODE = np.full(256, UNKNOWN, np.uint8)
_ENCODE[list(_LETTERS.encode())] = _ENCODE[list(_LETTERS.lower().encode())] = _CODES
_ENCODE[0] = END

SCORES = np.full((64, 64), -1000, np.int16)
_blosum = ScoringMatrix.from_name(MATRIX)
SCORES[np.ix_(_CODES, _CODES)] = [[_blosum[a, b] for b in _LETTERS] for a in _LETTERS]

# Residues per thousand in _LETTERS (Robinson and Robinson 1991), and BLOSUM62's λ at them.
_BACKGROUND = (
    np.array([90, 64, 51, 22, 19, 78, 74, 71, 58, 52, 39, 32, 13, 63, 54, 45, 43, 57, 51, 22, 0])
    / 998
)
_UNGAPPED_LAMBDA = 0.3176
_PSEUDOCOUNTS = 30


class Chains(NamedTuple):
    """Sequences end to end. Number i is ``codes[starts[i] : starts[i + 1] - 1]``."""

    codes: Codes
    starts: NDArray[np.int64]
    reduced: NDArray[np.uint64]  # the codes' groups, sixteen to a word

    @property
    def lengths(self) -> NDArray[np.int64]:
        """In residues."""
        return np.diff(self.starts) - 1

    def of(self, number: int) -> Codes:
        """The codes of one sequence."""
        return self.codes[self.starts[number] : self.starts[number + 1] - 1]


def encode(sequences: Sequence[str]) -> Chains:
    """The sequences as ``Chains``. Any letter outside the twenty is an X."""
    starts = np.cumsum([_MARGIN + 1, *(len(sequence) + 1 for sequence in sequences)])
    text = "\0".join(["\0" * _MARGIN, *sequences, "\0" * (_MARGIN + -starts[-1] % 16)])
    codes = np.frombuffer(text.encode("ascii", "replace").translate(_ENCODE.tobytes()), np.uint8)
    codes = codes.copy()  # NumPy's own memory has huge pages, which speed up scattered reads
    return Chains(codes, starts, (codes[::2] & 15 | codes[1::2] << 4).view("<u8"))


@kernel
def composition_factor(first: Codes, second: Codes) -> float:
    """How much of a score between these stretches their composition leaves to be explained.

    It is their own λ over the usual one (Schäffer et al. 2001), at most 1, and 0 for repeats
    that would match in any register.
    """
    counts = np.zeros((2, 64))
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

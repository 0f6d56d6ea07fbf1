"""Sequence descriptors: membrane segments, targeting signals, the two ends and composition.

Scales, motifs and cuts are published ones, and windows double in size. Judge any change on
``benchmarks.development``, never on a study whose score is reported.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from protlens.compute.compiled import kernel
from protlens.features.cleavage import BEFORE, SIGNAL_SCORE, SPAN, log_odds
from protlens.features.hydrophobicity import (
    AMINO_ACIDS,
    HYDROPATHY,
    INSERTION,
    SEGMENT_HYDROPATHY,
    UNKNOWN,
    WINDOW,
    encode,
    peaks,
    windows,
)

SHORTEST = 20  # a shorter chain is padded with unknown residues
_END = 32  # residues at each end, which hold its signals
_FLANK = 16  # residues either side of a helix, whose charge decides which way it faces
_H_REGION = 8  # columns of the cleavage matrix that lie in the signal's hydrophobic core
_RANKS = 5  # of the highest segments


def among(residues: str) -> NDArray[np.float64]:
    """A scale that is 1 for these residues, and 0 for the others."""
    return np.array([residue in residues for residue in AMINO_ACIDS + "X"], float)


_GROUPS = ("KR", "DE", "C", "AVLIM", "FWY", "STNQ", "G", "P", "H")
_CLASSES = np.array([among(group) for group in _GROUPS])
_CLASS = np.where(_CLASSES.any(0), _CLASSES.argmax(0), len(_GROUPS))
_BASIC, _ACIDIC, _CYSTEINE = _CLASSES[:3]
_C, _G, _N, _P, _S, _T = (AMINO_ACIDS.index(residue) for residue in "CGNPST")
# PROSITE's myristoylation site, G-{EDRKHPFYW}-x(2)-[STAGCN]-{P}, and CaaX box, C-{DENQ}-[LIVM]-x>.
_NOT_AFTER_GLYCINE, _SMALL = among("EDRKHPFYW"), among("STAGCN")
_NOT_AFTER_CYSTEINE, _ALIPHATIC = among("DENQ"), among("LIVM")


@kernel
def _total(chain: NDArray, scale: NDArray) -> float:
    total = 0.0
    for code in chain:
        total += scale[code]
    return total


@kernel
def _highest(values: NDArray, floor: float) -> float:
    for value in values:
        floor = max(floor, value)
    return floor


@kernel
def shares(codes: NDArray, kinds: int) -> NDArray:
    """The root of each code's share: a root evens out their variances."""
    counts = np.zeros(kinds + 1)
    for code in codes:
        counts[code] += 1
    return np.sqrt(counts[:kinds] / max(len(codes), 1))


@kernel
def _signal(chain: NDArray) -> tuple[list[float], int]:
    """What tells a cleaved signal from an anchor, and where the mature chain starts."""
    head = chain[: 2 * _END + SPAN - 1]
    core, site = log_odds(head, 0, _H_REGION), log_odds(head, _H_REGION, SPAN)
    scores = core + site
    best = scores[:_END].argmax()
    likely, cut = 1 / (1 + np.exp(SIGNAL_SCORE - scores[best])), best + BEFORE
    out = [scores[best], core[best], site[best], likely, likely * np.log(cut / (2 * BEFORE))]
    for start, end in ((0, 8), (8, 16), (16, 32), (32, 64)):
        out.append(_highest(scores[start:end], 0.0))
    return out, cut if likely > 0.5 else 0


@kernel
def _hydrophobic(segments: list[float], ends: list[float], chain: NDArray, mature: int) -> None:
    """Append the height and number of hydrophobic segments, and their height near each end."""
    for scale in (INSERTION, HYDROPATHY):
        floor, step = scale[:UNKNOWN].mean(), scale[:UNKNOWN].std() / 4
        for width in (WINDOW, WINDOW + 4):
            profile = windows(chain, scale, width)
            for part in (profile[mature + width // 2 :], profile):
                heights = part[peaks(part, floor)]
                for rank in range(_RANKS):
                    segments.append(heights[rank] if rank < len(heights) else floor)
            for level in range(1, 5):
                segments.append(np.log1p((heights > floor + level * step).sum()))
            segments.append(_highest(profile[_END:-_END], floor))
            for start, end in ((0, 16), (16, 32), (32, 64), (64, 128)):
                ends.append(_highest(profile[start:end], floor))
                ends.append(_highest(profile[::-1][start:end], floor))


@kernel
def _helix(chain: NDArray, mature: int) -> list[float]:
    """The place, flanks and residues of the best helix, and of the best past any signal peptide.

    Each is relative to the whole chain, and fades to zero where there is no likely helix.
    """
    size, half, out = len(chain), WINDOW // 2, [0.0][:0]
    insertion, hydropathy = windows(chain, INSERTION, WINDOW), windows(chain, HYDROPATHY, WINDOW)
    for start in (0, min(mature + half, size - 1)):
        place = start + insertion[start:].argmax()
        likely = 1 / (1 + np.exp(2 * (SEGMENT_HYDROPATHY - hydropathy[place])))
        first, last = max(place - half, 0), place + half + 1
        before, after = chain[max(first - _FLANK, 0) : first], chain[last : last + _FLANK]
        found = [1.0, place / size - 0.5]
        for side in (place + 1, size - place):
            found.append(np.log(2 * side / size))
        bias = 0.0
        for sign, charged in ((1, _BASIC), (-1, _ACIDIC)):
            usual = _FLANK * _total(chain, charged) / size
            found += [_total(before, charged) - usual, _total(after, charged) - usual]
            bias += sign * (found[-1] - found[-2])
            found.append(bias)
        found.extend(shares(chain[first:last], UNKNOWN) - shares(chain, UNKNOWN))
        for value in found:
            out.append(likely * value)
    return out


@kernel
def _lipidation(chain: NDArray) -> list[float]:
    """Myristoylation at the start, prenylation at the end, and cysteines to palmitoylate."""
    glycine, caax, cysteine = chain[1] == _G, chain[-4] == _C, chain == _C
    twin = cysteine[1:] & cysteine[:-1]
    out = [
        1.0 * glycine,
        glycine * (1 - _NOT_AFTER_GLYCINE[chain[2]]) * _SMALL[chain[5]] * (chain[6] != _P),
        1.0 * caax,
        caax * (1 - _NOT_AFTER_CYSTEINE[chain[-3]]) * _ALIPHATIC[chain[-2]],
        1.0 * (twin[-4:].any() or (cysteine[-3] and cysteine[-1])),  # a Rab's two cysteines
        np.log1p(twin.sum()),
        _highest(windows(chain, _CYSTEINE, 9), 0.0),
        _total(chain[-2:], _CYSTEINE),
    ]
    for width in (4, 8, 16):
        out += [_total(chain[:width], _CYSTEINE), _total(chain[-width:], _CYSTEINE)]
    return out


@kernel
def _ends(out: list[float], chain: NDArray) -> None:
    """Append the classes and hydrophobicity of each end. The starting methionine tells nothing."""
    for width in (8, 16, 32, 64):
        for part in (chain[1:width], chain[-width:]):
            out.extend(shares(_CLASS[part], len(_CLASSES)))
    for width in (4, 8, 16):
        out += [_total(chain[:width], INSERTION), _total(chain[-width:], INSERTION)]


@kernel
def _composition(chain: NDArray) -> list[float]:
    sequons = 0  # N-glycosylation sites, N-{P}-[ST]-{P}, which mark the outer side
    for i in range(len(chain) - 3):
        if chain[i] == _N and chain[i + 2] in (_S, _T):
            sequons += chain[i + 1] != _P and chain[i + 3] != _P
    out = [np.log(len(chain)), np.sqrt(sequons / len(chain))]
    out.extend(shares(chain, UNKNOWN))
    # The richest stretch in each class: coiled coils, zinc fingers, disorder, mucins, collagen.
    before = np.zeros(len(chain) + 1, np.int32)
    for member in range(len(_CLASSES)):
        for i, code in enumerate(chain):
            before[i + 1] = before[i] + (_CLASS[code] == member)
        for width in (17, 33, 65, 129):
            most, later = before[min(width, len(chain))], before[width:]
            for i in range(len(later)):
                most = max(most, later[i] - before[i])
            out.append(most / width)
    return out


@kernel
def _pairs(chain: NDArray) -> NDArray:
    """How often each class follows each other one, up to a helical turn away."""
    classes, count = _CLASS[chain], len(_CLASSES)
    found = np.zeros((4, count + 1, count + 1))
    for gap in range(len(found)):
        for i in range(len(chain) - gap - 1):
            found[gap, classes[i], classes[i + gap + 1]] += 1
    return np.sqrt(found[:, :count, :count] / len(chain)).ravel()


@kernel
def _blocks(chain: NDArray) -> tuple[NDArray, ...]:
    signal, mature = _signal(chain)
    segments, ends = [0.0][:0], [0.0][:0]
    _hydrophobic(segments, ends, chain, mature)
    _ends(ends, chain)
    return (
        np.array(segments),
        np.array(signal),
        np.array(_helix(chain, mature)),
        np.array(_lipidation(chain)),
        np.array(ends),
        np.array(_composition(chain)),
        _pairs(chain),
    )


BLOCKS = ("segments", "signal", "helix", "lipidation", "ends", "composition", "pairs")


def lipid_motifs(sequence: str) -> tuple[bool, bool, bool]:
    """Whether the chain's ends have a myristoylation site, a CaaX box and a Rab's cysteines."""
    _, myristate, _, caax, rab, *_ = _lipidation(encode(sequence.ljust(SHORTEST, "X")))
    return bool(myristate), bool(caax), bool(rab)


def describe(sequences: Sequence[str]) -> dict[str, NDArray[np.float32]]:
    """Each of the ``BLOCKS``, a row a sequence."""
    rows = [_blocks(encode(sequence.ljust(SHORTEST, "X"))) for sequence in sequences]
    return {name: np.array([row[n] for row in rows], np.float32) for n, name in enumerate(BLOCKS)}

"""Sequence descriptors: composition, membrane segments, and the signals at a chain's two ends."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from protlens.compiled import kernel

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
UNKNOWN = len(AMINO_ACIDS)  # X, B, Z, U and the like
WINDOW = 19  # residues in a helix that spans the membrane
SEGMENT_HYDROPATHY = 1.6  # Kyte and Doolittle's cut for such a window
_SIGNAL_END = 30  # a hydrophobic window centred before here may be a signal peptide

_CODES = np.full(256, UNKNOWN, np.uint8)
_CODES[list(AMINO_ACIDS.encode())] = range(UNKNOWN)


def _scale(values: str) -> NDArray[np.float64]:
    return np.array(values.split(), float)


def _among(residues: str) -> NDArray[np.float64]:
    return np.array([residue in residues for residue in AMINO_ACIDS + "X"], float)


# Kyte and Doolittle (1982), in the order of AMINO_ACIDS, then an unknown residue.
_HYDROPATHY = _scale(
    "1.8 2.5 -3.5 -3.5 2.8 -.4 -3.2 4.5 -3.9 3.8 1.9 -3.5 -1.6 -3.5 -4.5 -.8 -.7 4.2 -.9 -1.3 -.5"
)
# Hessa et al. (2005): minus the free energy of insertion by the translocon, in kcal/mol.
_INSERTION = -_scale(
    ".11 -.13 3.49 2.68 -.32 .74 2.06 -.6 2.71 -.55 -.1 2.05 2.23 2.36 2.58 .84 .52 -.31 .3 .68 1.2"
)
_BASIC, _ACIDIC, _CYSTEINE = _among("KR"), _among("DE"), _among("C")
_ALIPHATIC, _SMALL = _among("AILMV"), _among("AGSC")
# Residue classes for regions too short for a composition of twenty.
_CLASSES = np.array([_among(c) for c in ("KR", "DE", "L", "IV", "FWY", "A", "G", "ST", "P", "C")])
# Signal peptidase wants small residues at -1 and -3 of its site (von Heijne, 1986).
_MINUS_1 = 1.5 * _among("A") + _among("AGSC") + 0.7 * _among("GSCTQ") + 0.3 * _among("A")
_MINUS_3 = _among("AV") + _among("AVSCTG") + 0.5 * _among("IL") - _among("FWYHDEKRNQP")
# The GPI transamidase wants small residues at its site and two after it.
_OMEGA = _among("SNGDAC") + 0.5 * _among("SN")
_OMEGA_2 = _among("AGST") + 0.5 * _among("AG")
_C, _G, _N, _P, _S, _T = (AMINO_ACIDS.index(residue) for residue in "CGNPST")


def encode(sequence: str) -> NDArray[np.uint8]:
    return _CODES[np.frombuffer(sequence.encode("ascii", "replace"), np.uint8)]


@kernel
def _windows(chain: NDArray, scale: NDArray, width: int) -> NDArray:
    """The scale's mean in a window centred on each residue; past the ends is water."""
    half, water = width // 2, scale.min() / 2
    total = np.zeros(len(chain) + width)
    for i in range(len(chain) + width - 1):
        total[i + 1] = total[i] + (scale[chain[i - half]] if 0 <= i - half < len(chain) else water)
    for i in range(len(chain)):
        total[i] = (total[i + width] - total[i]) / width
    return total[: len(chain)]


@kernel
def _summit(profile: NDArray, start: int, end: int) -> tuple[int, float]:
    """Place and height of the highest point in a range, which may be empty."""
    place, height = min(max(start, 0), len(profile) - 1), -2.0
    for i in range(max(start, 0), min(end, len(profile))):
        if profile[i] > height:
            place, height = i, profile[i]
    return place, height


@kernel
def _peaks(profile: NDArray, floor: float) -> list[int]:
    """Centres of the windows above ``floor`` that overlap no higher one, highest first."""
    rest, found = profile.copy(), [0]
    found.pop()
    while True:
        place, height = _summit(rest, 0, len(rest))
        if height <= floor:
            return found
        found.append(place)
        for i in range(max(place - WINDOW - 1, 0), min(place + WINDOW + 2, len(rest))):
            rest[i] = -2.0


@kernel
def _count(chain: NDArray, scale: NDArray, start: int, end: int) -> float:
    total = 0.0
    for i in range(max(start, 0), min(end, len(chain))):
        total += scale[chain[i]]
    return total


@kernel
def _sequons(chain: NDArray, start: int, end: int) -> float:
    """N-glycosylation sites per hundred residues, which mark the outer side."""
    start, end, found = max(start, 0), min(end, len(chain) - 2), 0
    for i in range(start, end):
        found += chain[i] == _N and chain[i + 1] != _P and chain[i + 2] in (_S, _T)
    return np.sqrt(100 * found / (max(end - start, 0) + 30))


@kernel
def _shares(out: list[float], chain: NDArray, classes: NDArray, start: int, end: int) -> None:
    """Append the root of each class's share of a range: a root evens out their variances."""
    start, end = max(start, 0), min(end, len(chain))
    counts = np.zeros(UNKNOWN + 1)
    for i in range(start, end):
        counts[chain[i]] += 1
    for members in classes:
        total = 0.0
        for code in range(UNKNOWN):
            total += members[code] * counts[code]
        out.append(np.sqrt((total + 0.25) / (max(end - start, 0) + 5)))


@kernel
def _signal_peptide(out: list[float], chain: NDArray) -> int:
    """Append what tells a cleaved signal from an anchor. Returns where the mature chain starts."""
    core, height = _summit(_windows(chain[:80], _INSERTION, 11), 0, _SIGNAL_END + 5)
    site, best = core, -3.0
    for cut in range(core + 6, min(core + 22, len(chain))):
        score = _MINUS_1[chain[cut - 1]] + _MINUS_3[chain[cut - 3]] - 0.15 * abs(cut - core - 11)
        score += 0.4 * min(_count(chain, _CLASSES[8] + _CLASSES[6], cut - 6, cut - 3), 1.0)
        if score > best:
            site, best = cut, score
    likely = 1 / (1 + np.exp(-6 * (height + 0.55)))
    for value in (
        height,
        likely,
        likely * best,
        likely * core,
        likely * _summit(_windows(chain[:80], _INSERTION, 21), core - 6, core + 7)[1],
    ):
        out.append(value)
    return site if likely > 0.4 else 0


@kernel
def _topology(chain: NDArray) -> list[float]:
    size, out = len(chain), [np.log(len(chain))]
    mature = _signal_peptide(out, chain)
    insertion, hydropathy = (
        _windows(chain, _INSERTION, WINDOW),
        _windows(chain, _HYDROPATHY, WINDOW),
    )
    for profile, floor, step in ((insertion, -0.9, 0.2), (hydropathy, 0.6, 0.5)):
        peaks = _peaks(profile, floor)
        late = [profile[place] for place in peaks if place >= max(_SIGNAL_END - 5, mature + 5)]
        for rank in range(4):
            out.append(profile[peaks[rank]] if rank < len(peaks) else floor)
            out.append(late[rank] if rank < len(late) else floor)
        for level in range(1, 5):
            out.append(np.log1p(len([height for height in late if height > floor + level * step])))
        for start, end in ((0, 22), (22, 45), (45, 100), (100, size - 45), (size - 45, size - 16)):
            out.append(max(_summit(profile, start, end)[1], floor))
        out.append(max(_summit(profile, size - 16, size)[1], floor))
    # The best helix of the whole chain, and of the chain past any signal peptide.
    for start in (0, mature + 10):
        place, height = _summit(insertion, start, size)
        likely = 1 / (1 + np.exp(-8 * (height + 0.45)))
        before, after = place - WINDOW // 2, place + WINDOW // 2 + 1
        for value in (
            1.0,
            np.log(place + 5) - 4.5,
            np.log(size - place + 5) - 4.5,
            place / size - 0.5,
            _count(chain, _BASIC, before - 12, before + 2) - 2,
            _count(chain, _BASIC, after - 2, after + 12) - 2,
            _count(chain, _ACIDIC, before - 12, before + 2) - 1.5,
            _count(chain, _ACIDIC, after - 2, after + 12) - 1.5,
            _sequons(chain, 0, before) - _sequons(chain, after, size),
            _count(chain, _CLASSES[3], before, after) - 5,
            _count(chain, _CLASSES[5] + _CLASSES[7], before, after) - 4,
        ):
            out.append(likely * value)
    out.append(_sequons(chain, 0, size))
    # A GPI signal: a small site, a spacer, and a hydrophobic tail with nothing charged after it.
    tail = _count(chain, _INSERTION, size - 15, size) / 15
    site = 0.0
    for i in range(max(size - 32, 0), size - 17):
        site = max(site, _OMEGA[chain[i]] + _OMEGA_2[chain[i + 2]] + 0.5 * _SMALL[chain[i + 1]])
    likely = 1 / (1 + np.exp(-6 * (tail + 0.7)))
    charged = _count(chain, _BASIC + _ACIDIC, size - 8, size)
    spacer = _count(chain, _SMALL, size - 32, size - 15)
    for value in (tail, likely, likely * site, likely * charged, likely * spacer):
        out.append(value)
    out.append(likely * (mature > 0))
    return out


@kernel
def _lipidation(chain: NDArray) -> list[float]:
    """Myristoylation and palmitoylation at the start; prenylation at the end."""
    glycine, caax = chain[1] == _G, chain[-4] == _C
    size = len(chain)
    return [
        1.0 * glycine,
        1.0 * (glycine and (chain[5] in (_S, _T) or _SMALL[chain[5]] > 0)),
        1.0 * (glycine and _count(chain, _CYSTEINE, 2, 7) > 0),
        min(_count(chain, _CYSTEINE, 1, 12), 2.0),
        1.0 * caax,
        caax * (_ALIPHATIC[chain[-2]] + 0.5 * _ALIPHATIC[chain[-3]]),
        1.0 * (_count(chain, _CYSTEINE, size - 5, size) > 1),
        _count(chain, _CYSTEINE, size - 3, size),
    ]


@kernel
def _composition(chain: NDArray) -> list[float]:
    size, out = len(chain), [np.log(len(chain))]
    _shares(out, chain, np.eye(UNKNOWN), 0, size)
    for start, end in ((1, 25), (25, 70), (size - 25, size)):
        _shares(out, chain, _CLASSES, start, end)
    # The richest stretch in each class: coiled coils, zinc fingers, disorder, mucins, collagen.
    for members in _CLASSES:
        out.append(_summit(_windows(chain, members, 41), 0, size)[1])
    return out


def describe(sequences: Sequence[str]) -> dict[str, NDArray[np.float32]]:
    """Blocks of descriptors, a row a sequence. A short chain is padded with unknown residues."""
    chains = [encode(sequence.ljust(8, "X")) for sequence in sequences]
    blocks = {"topology": _topology, "lipidation": _lipidation, "composition": _composition}
    return {
        name: np.array([block(chain) for chain in chains], np.float32)
        for name, block in blocks.items()
    }


def insertion(sequence: str) -> NDArray[np.float64]:
    """How readily the window around each residue enters the membrane, in kcal/mol a residue."""
    return _windows(encode(sequence), _INSERTION, WINDOW)


def hydropathy(sequence: str) -> tuple[NDArray[np.float64], list[tuple[int, int]]]:
    """The Kyte-Doolittle profile, and the first and last residue of each likely segment."""
    profile = _windows(encode(sequence), _HYDROPATHY, WINDOW)
    centres = sorted(_peaks(profile, SEGMENT_HYDROPATHY))
    half = WINDOW // 2
    return profile, [(max(c - half, 0) + 1, min(c + half + 1, len(sequence))) for c in centres]

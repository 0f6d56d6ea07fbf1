"""Sorting signals: what sends a protein to a compartment, or keeps it there.

Motifs are PROSITE's and ELM's, and the reviews' consensus for peroxisomes. Each block is a row a
sequence.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from protlens.arrays import Floats
from protlens.compute.compiled import kernel
from protlens.features.descriptors import SHORTEST, among, shares
from protlens.features.hydrophobicity import HYDROPATHY, UNKNOWN, encode, windows

MOTIFS = {
    "retention in the reticulum": "[KRHQSA][DENQ]E[LF]$",
    "retrieval by two lysines": "K.?K..$",
    "retrieval by two arginines": "^.{1,4}RR",
    "PTS1": "[SAC][KRH][LM]$",
    "weak PTS1": "[SACPTGNQ][KRHNSQL][LMI]$",
    "PTS2": "^.{0,40}R[LIVQ]..[LIVQH][LSGA].[HQ][LA]",
    "prenylation": "C[^DENQ][LIVMF].$",
    "two last cysteines": "C.?C.{0,3}$",
    "myristoylation": "^MG[^EDRKHPFYW]..[STAGCN]",
    "PDZ binding": "[ST].[VIL]$",
    "lysosomal tyrosine": "GY..[LIFMV].{0,3}$",
    "lysosomal leucines": "[DE]...L[LI].{0,12}$",
    "monopartite import": "K[KR].[KR]",
    "bipartite import": "[KR][KR].{9,12}[KR](?:[KR].?[KR]|.[KR][KR])",
    "export": "L.{2,3}[LIVFM].{2,3}L.[LI]",
    "zinc finger": "C.{2,4}C.{3}[LIVMFYWC].{8}H.{3,5}H",
    "arginine-serine repeat": "[RS]S[RS]S?RS",
    "RGG box": "RGG",
    "P-loop": "[AG].{4}GK[ST]",
    "transit peptide's cut": "^[^DE]{8,}R.[YFLAS][SAT]",
}
_BASIC, _ACIDIC, _ARGININE = among("KR"), among("DE"), among("R")
_CHARGE = _BASIC - _ACIDIC
_TURN = np.deg2rad(100)  # from one residue of a helix to the next
_HELIX = 18  # residues


@kernel
def _transit(chain: NDArray) -> list[float]:
    """A transit peptide is basic, lacks acids and forms a helix with one hydrophobic face."""
    head, out = chain[1:100], [0.0][:0]
    acids = np.cumsum(_ACIDIC[head])
    for count in (1, 2, 3):
        reach = np.searchsorted(acids, count)
        out += [np.log1p(reach), np.sqrt(_ARGININE[head[:reach]].sum())]
    for width in (15, 30, 60):
        out.append(_CHARGE[head[:width]].sum() / np.sqrt(width))
    phase = np.exp(1j * _TURN * np.arange(_HELIX))
    for scale in (HYDROPATHY, _CHARGE):
        moment = 0.0
        for start in range(min(len(head) - _HELIX + 1, 20)):
            moment = max(moment, abs((scale[head[start : start + _HELIX]] * phase).sum()))
        out.append(moment)
    return out


@kernel
def _charge(chain: NDArray) -> list[float]:
    """The densest clusters of each charge, as in a nuclear signal, and the net charge."""
    out = [_CHARGE[chain].mean(), np.log(len(chain))]
    for width in (5, 7, 11, 19):
        for scale in (_BASIC, _CHARGE, _ACIDIC):
            out.append(windows(chain, scale, width).max())
    return out


@kernel
def _blocks(chain: NDArray) -> tuple[NDArray, ...]:
    parts = chain[1:10], chain[1:25], chain[20:60], chain[-25:]
    ends = np.zeros((len(parts), UNKNOWN))
    for row, part in enumerate(parts):
        ends[row] = shares(part, UNKNOWN)
    pairs = np.zeros((UNKNOWN + 1, UNKNOWN + 1))
    for at in range(len(chain) - 1):
        pairs[chain[at], chain[at + 1]] += 1
    own = shares(chain, UNKNOWN)
    excess = np.sqrt(pairs[:UNKNOWN, :UNKNOWN] / len(chain)) - np.outer(own, own)
    return np.array(_transit(chain)), np.array(_charge(chain)), ends.ravel(), own, excess.ravel()


def describe(sequences: Sequence[str]) -> dict[str, Floats]:
    """``transit``, ``charge``, ``termini``, ``residues``, ``dipeptides`` and ``motifs``."""
    rows = [_blocks(encode(sequence.ljust(SHORTEST, "X"))) for sequence in sequences]
    names = "transit", "charge", "termini", "residues", "dipeptides"
    blocks = {name: np.array([row[n] for row in rows], np.float32) for n, name in enumerate(names)}
    text = pa.array(sequences, pa.large_string())
    counts = [
        pc.match_substring_regex(text, motif)
        if motif.startswith("^") or motif.endswith("$")
        else pc.count_substring_regex(text, motif)
        for motif in MOTIFS.values()
    ]
    return blocks | {"motifs": np.log1p(np.array(counts, np.float32).T)}

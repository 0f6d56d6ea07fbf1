"""Gaussian kernels between proteins and a fixed sample of the study's, the landmarks."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.arrays import Floats
from protlens.compute.deferred import deferred
from protlens.compute.membership import among
from protlens.compute.sharing import once
from protlens.evidence import Evidence
from protlens.features.esm import POOLS
from protlens.features.esm_cache import vectors
from protlens.methods.fusion.stacker_inputs import BY_MODEL, ESM, SORTING, TOPOLOGY, WHOLE
from protlens.models.ridge import gaussian
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.features import descriptors, sorting
else:
    sorting = deferred("protlens.features.sorting")
    descriptors = deferred("protlens.features.descriptors")

LANDMARKS = 2048
EXACT = 3000  # up to this many proteins, all are landmarks
# For each kernel, the mean squared distance that each block of features puts between two proteins.
_SPREAD = {
    "sequence": {
        "segments": 1 / 4,
        "signal": 1 / 16,
        "helix": 1 / 4,
        "lipidation": 1 / 16,
        "ends": 1 / 4,
        "composition": 1 / 16,
        "pairs": 1 / 16,
        TOPOLOGY: 1 / 64,
    },
    ESM: {
        "segments": 1 / 4,
        "signal": 1 / 128,
        "helix": 1 / 64,
        "lipidation": 1 / 64,
        "ends": 1 / 64,
        "composition": 1 / 16,
        "pairs": 1 / 64,
        TOPOLOGY: 1 / 64,
        "mean": 1 / 64,
        "n_terminus": 1 / 16,
        "hydrophobic": 1 / 2,
        "start_token": 1 / 8,
        "end_token": 1 / 8,
    },
    WHOLE: {
        "mean": 1 / 2,
        "hydrophobic": 1 / 4,
        "start_token": 1 / 4,
        "n_terminus": 1 / 16,
        "motifs": 1 / 16,
        TOPOLOGY: 1 / 8,
    },
    SORTING: {
        "transit": 1 / 16,
        "charge": 1 / 16,
        "termini": 1 / 16,
        "residues": 1 / 8,
        "dipeptides": 1 / 32,
        "motifs": 1 / 16,
        "composition": 1 / 8,
        "segments": 1 / 16,
        "signal": 1 / 32,
        "ends": 1 / 32,
        TOPOLOGY: 1 / 8,
    },
    "vectors": {"vectors": 0.7},
}


def _blocks(
    study: Study, kind: str, evidence: Evidence, esm: str
) -> tuple[NDArray[np.intp], dict[str, Floats]]:
    """The rows that have this evidence, and their features."""
    if kind == "vectors":
        table = study.table("vectors")
        found = pd.Index(table["accession"]).get_indexer(evidence.accessions)
        rows = np.flatnonzero(found >= 0)
        return rows, {kind: np.stack(table["vector"].array[found[rows]])} if len(rows) else {}
    rows = np.flatnonzero([bool(sequence) for sequence in evidence.sequences])
    if not len(rows):
        return rows, {}
    sequences = [evidence.sequences[row] for row in rows]
    blocks = {TOPOLOGY: np.sqrt(evidence.arrangements[rows])}
    blocks |= once(("descriptors", *sequences), lambda: descriptors.describe(sequences))
    if kind in (SORTING, WHOLE):
        blocks |= once((SORTING, *sequences), lambda: sorting.describe(sequences))
    if kind in BY_MODEL:
        blocks |= zip(POOLS, np.hsplit(vectors(study, sequences, esm), len(POOLS)), strict=True)
    return rows, {name: blocks[name] for name in _SPREAD[kind]}


@artifact
def fusion_landmarks(study: Study, kind: str, esm: str) -> Parts:
    """The landmarks and the scaling of their features. No label is looked at."""
    having = study.table(kind if kind == "vectors" else "sequences")["accession"]
    sample = having[among(having, study.benchmark)]
    if len(sample) > EXACT:
        sample = sample.iloc[np.random.default_rng(0).permutation(len(sample))[:LANDMARKS]]
    _, blocks = _blocks(study, kind, Evidence(study, sample), esm)
    spread = _SPREAD[kind]
    features = np.hstack(list(blocks.values()))
    weight = [np.full(b.shape[1], spread[name] / 2 / b.shape[1]) for name, b in blocks.items()]
    scaling = {
        "centre": features.mean(0),
        "scale": features.std(0) + 1e-6,
        "weight": np.sqrt(np.concatenate(weight), dtype=np.float32),
    }
    return scaling | {"points": _scaled(features, scaling), "accessions": sample.tolist()}


def _scaled(features: Floats, scaling: Parts) -> Floats:
    return ((features - scaling["centre"]) / scaling["scale"]).clip(-5, 5) * scaling["weight"]


def to_landmarks(study: Study, kind: str, evidence: Evidence, esm: str) -> Floats:
    """Proteins × landmarks, all zero for a protein without this evidence."""
    landmarks = fusion_landmarks(study, kind, esm)
    kernel = np.zeros((len(evidence), len(landmarks["points"])), np.float32)
    rows, blocks = _blocks(study, kind, evidence, esm)
    if len(rows):
        points = _scaled(np.hstack(list(blocks.values())), landmarks)
        kernel[rows] = gaussian(points, landmarks["points"])
    return kernel

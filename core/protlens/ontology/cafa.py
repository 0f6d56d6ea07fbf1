"""CAFA's protein-centric scores, as `cafaeval` computes them. Matrices are proteins × terms."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from protlens.ontology.graph import Ontology

THRESHOLDS = np.arange(0.01, 1, 0.01)
Values = NDArray[np.float64]


def accretion(ontology: Ontology, known: csr_array) -> Values:
    """Each term's information in bits, given its parents (Clark and Radivojac 2013).

    One protein is added to both counts, so that a term that none has is finite.
    """
    parents = ontology.parents.astype(np.float32)
    inner = parents @ (~ontology.roots)
    having = known.astype(np.float32) @ parents.T  # how many of each term's parents
    eligible = np.bincount(having.indices, having.data == inner[having.indices], len(ontology))
    eligible = np.where(inner > 0, eligible, ontology.annotated(known).sum(0)[ontology.aspect])
    return np.log2((eligible + 1) / (known.sum(0) + 1)) * ~ontology.roots


def curves(
    truth: csr_array, scores: csr_array, information: Values, weights: NDArray[np.floating]
) -> dict[str, Values]:
    """Rows of ``weights`` × ``THRESHOLDS``: precision, recall and semantic distance.

    Precision is averaged over the proteins that have a prediction, and recall over all. The
    distance is infinite where none has one.
    """
    right = scores.multiply(truth).tocsr()
    hits, called = _reaching(right), _reaching(scores)
    found, claimed = _reaching(right, information), _reaching(scores, information)
    weights = weights.astype(float)
    covered, total = weights @ (called > 0), weights.sum(1, keepdims=True)
    missed, wrong = weights @ ((truth @ information)[:, None] - found), weights @ (claimed - found)
    return {
        "precision": weights @ (hits / called.clip(1)) / covered.clip(1e-9),
        "recall": weights @ (hits / truth.sum(1).clip(1)[:, None]) / total,
        "distance": np.where(covered > 0, np.hypot(missed, wrong) / total, np.inf),
    }


def _reaching(scores: csr_array, worth: Values | None = None) -> Values:
    """Proteins × ``THRESHOLDS``: the number, or the worth, of the terms that score so much."""
    entries, width = scores.tocoo(), len(THRESHOLDS) + 1
    cell = entries.row.astype(np.int64) * width + THRESHOLDS.searchsorted(entries.data, "right")
    counts = np.bincount(
        cell, None if worth is None else worth[entries.col], scores.shape[0] * width
    )
    return counts.reshape(-1, width)[:, :0:-1].cumsum(1, float)[:, ::-1]


def summary(curve: dict[str, Values]) -> pd.DataFrame:
    """``fmax``, ``smin`` and ``aupr`` for each row of ``curves``.

    The area is summed in steps, as average precision is, so that no point is interpolated.
    """
    precision, recall = curve["precision"], curve["recall"]
    smin = curve["distance"].min(1)
    return pd.DataFrame(
        {
            "fmax": (2 * precision * recall / (precision + recall).clip(1e-12)).max(1),
            "smin": np.where(np.isfinite(smin), smin, np.nan),
            "aupr": (precision * -np.diff(recall, axis=1, append=0)).sum(1),
        }
    )

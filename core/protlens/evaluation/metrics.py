"""Multi-label metrics, as both papers define them. Matrices are proteins × labels."""

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.bool_]

# metric -> (title, what it means)
GLOSSARY = {
    "exact_match": ("Exact match", "The share of proteins whose labels are all exactly right."),
    "accuracy": (
        "Accuracy",
        "Labels both predicted and true, over labels predicted or true, averaged over proteins "
        "(the Jaccard index).",
    ),
    "hamming_loss": (
        "Hamming loss",
        "The share of all yes-or-no answers, one per protein and label, that are wrong. "
        "Lower is better.",
    ),
    "integrated_score": ("Integrated score", "Exact match × accuracy × (1 − Hamming loss)."),
    "macro_average_precision": (
        "Macro average precision",
        "How well the probabilities put a label's proteins first, averaged over labels so that "
        "rare ones count as much as common ones.",
    ),
    "calibration_error": (
        "Calibration error",
        "The average gap between a stated probability and how often it came true. Lower is better.",
    ),
    "precision": ("Precision", "Of the proteins given this label, the share that have it."),
    "recall": ("Recall", "Of the proteins that have this label, the share given it."),
    "f1": ("F1", "The harmonic mean of precision and recall."),
    "average_precision": ("Average precision", "The area under the precision-recall curve."),
    "support": ("Proteins", "How many of the scored proteins have this label."),
}


def per_protein(truth: Labels, predicted: Labels) -> dict[str, NDArray[np.float64]]:
    """Each protein's share of exact match, accuracy and Hamming loss."""
    both, either = (truth & predicted).sum(1), (truth | predicted).sum(1)
    return {
        "exact_match": (both == either).astype(float),
        "accuracy": np.where(either > 0, both / np.maximum(either, 1), 1.0),
        "hamming_loss": (either - both) / truth.shape[1],
    }


def integrated(scores: dict[str, float]) -> float:
    return scores["exact_match"] * scores["accuracy"] * (1 - scores["hamming_loss"])


def set_scores(truth: Labels, predicted: Labels) -> dict[str, float]:
    """Exact match, accuracy, Hamming loss and the integrated score."""
    scores = {name: float(values.mean()) for name, values in per_protein(truth, predicted).items()}
    return scores | {"integrated_score": integrated(scores)}

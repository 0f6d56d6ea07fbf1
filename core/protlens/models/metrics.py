"""Multi-label metrics, as both papers define them. Matrices are proteins × labels."""

import numpy as np
from numpy.typing import NDArray

from protlens.arrays import Labels

SEVERAL_LABELS = 1.5  # labels a protein, above which a study's labels do not exclude each other
COMMON_LABEL = 0.5  # the share of proteins, above which a label tells few apart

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
    "micro_f1": ("Micro F1", "F1 over all pairs of a protein and a label, so common labels lead."),
    "macro_f1": ("Macro F1", "Each label's F1, averaged so that rare ones count as much."),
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
SPECIFIC = ("exact_match", "accuracy", "macro_average_precision")
GLOSSARY |= {
    f"{metric}_specific": (
        f"{GLOSSARY[metric][0]}, specific labels",
        f"{GLOSSARY[metric][0]} without the labels that most proteins have.",
    )
    for metric in SPECIFIC
}


_OF_TERMS = {
    "fmax": (
        "Fmax",
        "The best harmonic mean, over all thresholds, of precision and recall averaged over "
        "proteins. It is CAFA's main score.",
    ),
    "smin": (
        "Smin",
        "The least distance, over all thresholds, between the predicted and the true terms, in "
        "bits of information. Lower is better.",
    ),
    "aupr": ("AUPR", "The area under the curve of those precisions and recalls."),
}


def described(metric: str) -> tuple[str, str]:
    """A metric's title and meaning. One of an ontology's aspects is named as ``fmax_mf``.

    >>> described("fmax_mf")[0], described("accuracy")[0]
    ('Fmax, MF', 'Accuracy')
    """
    kind, _, aspect = metric.partition("_")
    if kind not in _OF_TERMS:
        return GLOSSARY.get(metric, ("", ""))
    title, meaning = _OF_TERMS[kind]
    return title + f", {aspect.upper()}" * bool(aspect), meaning


def lower_is_better(metric: str) -> bool:
    """Whether it is a loss."""
    return metric in ("hamming_loss", "calibration_error") or metric.startswith("smin")


def f1_scores(right: NDArray, called: NDArray, true: NDArray) -> dict[str, NDArray[np.float64]]:
    """Micro and macro F1, from rows × labels of counts. A row averages the labels that it has."""
    each = 2 * right / (called + true).clip(1e-9)
    return {
        "micro_f1": 2 * right.sum(1) / (called + true).sum(1).clip(1e-9),
        "macro_f1": each.sum(1) / (true > 0).sum(1).clip(1),
    }


def per_protein(truth: Labels, predicted: Labels) -> dict[str, NDArray[np.float64]]:
    """Each protein's share of exact match, accuracy and Hamming loss."""
    both, either = (truth & predicted).sum(1), (truth | predicted).sum(1)
    return {
        "exact_match": (both == either).astype(float),
        "accuracy": np.where(either > 0, both / np.maximum(either, 1), 1.0),
        "hamming_loss": (either - both) / truth.shape[1],
    }


def integrated[Score: (float, NDArray[np.float64])](scores: dict[str, Score]) -> Score:
    """Exact match × accuracy × (1 − Hamming loss)."""
    return scores["exact_match"] * scores["accuracy"] * (1 - scores["hamming_loss"])


def set_scores(truth: Labels, predicted: Labels) -> dict[str, float]:
    """Exact match, accuracy, Hamming loss and the integrated score.

    >>> truth = np.array([[1, 0], [1, 1]], bool)
    >>> predicted = np.array([[1, 0], [1, 0]], bool)
    >>> set_scores(truth, predicted)
    {'exact_match': 0.5, 'accuracy': 0.75, 'hamming_loss': 0.25, 'integrated_score': 0.28125}
    """
    scores = {name: float(values.mean()) for name, values in per_protein(truth, predicted).items()}
    return scores | {"integrated_score": integrated(scores)}


def average_precision(truth: Labels, score: NDArray, weights: NDArray) -> NDArray[np.float64]:
    """Of one label, under each row of protein weights. NaN where the label has no examples."""
    order = np.argsort(-score, kind="stable")
    positives = np.flatnonzero(truth[order])
    # Tied scores pass a threshold together.
    last_tied = np.searchsorted(-score[order], -score[order[positives]], side="right") - 1
    gained = weights[:, order[positives]].astype(float)
    found = gained.cumsum(1)[:, np.searchsorted(positives, last_tied, side="right") - 1]
    called = weights[:, order].cumsum(1, dtype=np.float32)[:, last_tied]
    total = gained.sum(1)
    return (gained * found / called.clip(1e-9)).sum(1) / np.where(total > 0, total, np.nan)


def calibration(truth: Labels, probability: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """Mean probability, observed frequency and count, in each occupied tenth of the scale."""
    tenth = np.minimum(probability.ravel() * 10, 9).astype(int)
    count = np.bincount(tenth)
    stated, observed = (np.bincount(tenth, v.ravel())[count > 0] for v in (probability, truth))
    return stated / count[count > 0], observed / count[count > 0], count[count > 0]


def calibration_error(truth: Labels, probability: NDArray) -> float:
    """The mean gap between probability and observed frequency, over ``calibration``'s bins.

    Each bin weighs as much as it has proteins.
    """
    stated, observed, count = calibration(truth, probability)
    return float(np.average(np.abs(stated - observed), weights=count))


def label_scores(truth: Labels, probability: NDArray, predicted: Labels) -> dict[str, NDArray]:
    """A value for each label. Precision is 0 for one that is never predicted."""
    right, called, support = (truth & predicted).sum(0), predicted.sum(0), truth.sum(0)
    columns, once = list(zip(truth.T, probability.T, strict=True)), np.ones((1, len(truth)))
    return {
        "precision": right / called.clip(1),
        "recall": right / support.clip(1),
        "f1": 2 * right / (called + support).clip(1),
        "average_precision": np.concatenate([average_precision(*c, once) for c in columns]),
        "calibration_error": np.array([calibration_error(*c) for c in columns]),
        "support": support,
    }


def weighted_scores(
    truth: Labels, probability: NDArray, predicted: Labels, weights: NDArray
) -> dict[str, NDArray[np.float64]]:
    """The overall scores under each row of protein weights, as a bootstrap needs them.

    Every row averages over the same labels: one that it has no example of scores as in the first.
    """
    total = weights.sum(1, dtype=float)
    scores = {
        name: np.einsum("rp,p->r", weights, values) / total
        for name, values in per_protein(truth, predicted).items()
    }
    each = np.array(
        [average_precision(t, p, weights) for t, p in zip(truth.T, probability.T, strict=True)]
    )
    each = np.where(np.isnan(each), each[:, :1], each)
    counts = (
        (weights @ one.astype("f4")).astype(float) for one in (truth & predicted, predicted, truth)
    )
    return scores | {
        "integrated_score": integrated(scores),
        "macro_average_precision": np.nansum(each, 0) / np.isfinite(each).sum(0).clip(1),
        **f1_scores(*counts),
    }

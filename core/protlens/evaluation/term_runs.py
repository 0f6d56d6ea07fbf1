"""A run on a study with an ontology, scored by CAFA's rules."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array

from protlens import methods
from protlens.compute.progress import track
from protlens.errors import InputError
from protlens.evaluation import bootstrap
from protlens.evidence import Evidence
from protlens.methods import folds as folding
from protlens.models import metrics
from protlens.ontology import cafa
from protlens.ontology.graph import known_terms, of_rows, only, ontology_of
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

CALLED = 0.3  # the score from which a term is given: about where Fmax is reached
_SUPPORT = 10  # scored proteins, from which a term has scores of its own
_BATCH = 4000


def held_out(study: Study, method: str, folds: str, seed: int) -> tuple[csr_array, NDArray]:
    """Benchmark proteins × terms of scores, and proteins × aspects of where they are scored.

    In a fold, a protein's terms are hidden in every aspect. In the time split it keeps those of the
    other aspects that it had at the earlier date.
    """
    ontology, known = ontology_of(study), known_terms(study, study.benchmark)
    scored = ontology.annotated(known)
    if folds == folding.TIME and study.has("earlier"):
        earlier = known_terms(study, study.benchmark, "earlier")
        scored &= ~ontology.annotated(known_terms(study, study.benchmark, "earlier", direct=True))
        splits = [(earlier, scored.any(1))]
    else:
        fold = folding.assign(study, folds, seed)
        splits = [(of_rows(known, fold != number), fold == number) for number in np.unique(fold)]
    fit, order, parts = methods.for_terms(method).fitter(study), [], []
    for training, tested in track(splits, f"Scoring {method}"):
        scorer = fit(training)
        for some in np.array_split(np.flatnonzero(tested), tested.sum() // _BATCH + 1):
            order.append(some)
            parts.append(scorer(Evidence(study, study.benchmark[some])))
    rows = np.concatenate(order)
    placing = csr_array(
        (np.ones(len(rows)), (rows, np.arange(len(rows)))), (len(scored), len(rows))
    )
    return placing @ sparse.vstack(parts, "csr"), scored


@artifact
def term_run(study: Study, method: str, folds: str, seed: int) -> Parts:
    """``scores`` and their ``resampled`` rows, each aspect's curves, and its ``proteins``."""
    scores, scored = held_out(study, method, folds, seed)
    if not len(rows := np.flatnonzero(scored.any(1))):
        raise InputError(f"No protein of '{study.name}' can be scored on {folds} folds.")
    ontology, known = ontology_of(study), known_terms(study, study.benchmark)
    information, weights = cafa.accretion(ontology, known), bootstrap.weights(study, folds, rows)
    known, scores, scored = known[rows], scores[rows], scored[rows]
    resampled, ranking, calibration, counts, sizes = [], [], [], [], {}
    for number, aspect in enumerate(ontology.aspects):
        if not (own := scored[:, number]).any():
            continue
        truth, given = (only(one[own], ontology.aspect == number) for one in (known, scores))
        curve = cafa.curves(truth, given, information, weights[:, own])
        resampled.append(cafa.summary(curve).add_suffix(f"_{aspect.lower()}"))
        points = pd.DataFrame({name: curve[name][0] for name in ("recall", "precision")})
        ranking.append(points[points["recall"] > 0][::-1].assign(label=aspect))
        calibration.append(_calibration(truth, given).assign(label=aspect))
        called = given >= CALLED
        counts.append([one.T @ weights[:, own].T for one in (truth * called, called, truth)])
        sizes[aspect] = int(own.sum())
    right, called, true = (sum(rest, first).T for first, *rest in zip(*counts, strict=True))
    f1 = pd.DataFrame(metrics.f1_scores(right, called, true))
    overall = pd.concat([*resampled, f1.apply(bootstrap.centred)], axis=1)
    each = pd.DataFrame(
        {
            "label": ontology.ids,
            "precision": right[0] / called[0].clip(1),
            "recall": right[0] / true[0].clip(1),
            "f1": 2 * right[0] / (called[0] + true[0]).clip(1),
            "support": true[0],
        }
    )[true[0] >= _SUPPORT].melt("label", var_name="metric")
    table = pd.concat([bootstrap.intervals(overall), each], ignore_index=True)
    return {
        "scores": table[["metric", "label", "value", "low", "high"]],
        "resampled": overall,
        "ranking": pd.concat(ranking, ignore_index=True),
        "calibration": pd.concat(calibration, ignore_index=True),
        "proteins": sizes,
        "scored": len(rows),
    }


def baselines(study: Study, folds: str, seed: int) -> pd.DataFrame:
    """``metric``, the ``proteins`` it is taken over, and the two baselines' scores."""
    named = {"term_frequencies": methods.BASELINE}
    named |= {"homologues": methods.HOMOLOGUES} if study.has("sequences") else {}
    runs = {title: term_run(study, name, folds, seed) for title, name in named.items()}
    table = pd.DataFrame({title: run["resampled"].iloc[0] for title, run in runs.items()})
    run = runs["term_frequencies"]
    sizes = {aspect.lower(): size for aspect, size in run["proteins"].items()}
    table.insert(
        0, "proteins", [sizes.get(m.partition("_")[2], run["scored"]) for m in table.index]
    )
    return table.reset_index(names="metric")


def _calibration(truth: csr_array, scores: csr_array) -> pd.DataFrame:
    entries = scores.tocoo()
    right = truth[entries.row, entries.col] if entries.nnz else np.zeros(0, bool)
    curve = metrics.calibration(right, entries.data)
    return pd.DataFrame(dict(zip(("predicted", "observed", "proteins"), curve, strict=True)))

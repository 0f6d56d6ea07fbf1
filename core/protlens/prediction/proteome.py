"""Predictions for every protein of a study, stored for SQL and for discovery."""

import numpy as np
import pandas as pd

from protlens import methods
from protlens.compute.progress import step, track
from protlens.evaluation.runs import long_form
from protlens.evaluation.term_runs import CALLED
from protlens.methods import folds
from protlens.methods.base import Calls
from protlens.methods.folds import RANDOM
from protlens.prediction import table, terms
from protlens.prediction.predictor import BATCH, Predictor, prepare
from protlens.prediction.untrained import untrained_calls
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

LISTED = 0.1  # the least score of a term that is stored as a row


@artifact
def proteome(study: Study, method: str = methods.DEFAULT) -> Parts:
    """A benchmark protein's calls are out of fold. One without usable evidence has none."""
    if study.has_ontology:
        return _of_terms(study, method)
    with step("Training the predictor", 0, 0.3):
        prepare(study, method)
    predictor, accessions = Predictor(study, method), study.table("proteins")["accession"].tolist()
    if len(accessions) > len(study.benchmark):
        with step("Predicting for every protein", 0.3, 0.9):
            untrained_calls(study, predictor.name)
    with step("Predicting for every protein", 0.9, 1):
        answers = [
            answer
            for start in track(range(0, len(accessions), BATCH), "Predicting for every protein")
            for answer in predictor.of_proteins(accessions[start : start + BATCH])
            if answer.probability is not None
        ]
    called = pd.Index([answer.id for answer in answers], dtype="str")
    calls = Calls(
        np.array([answer.probability for answer in answers]),
        np.array([[label in answer.labels for label in study.label_names] for answer in answers]),
    )
    fold = np.append(folds.assign(study, RANDOM, 0), -1)[study.benchmark.get_indexer(called)]
    columns = ["accession", "evidence", "confidence", "reliability", "note"]
    return {
        "predictions": long_form(study, called, calls, fold),
        "calls": table.calls(answers)[columns],
    }


def _of_terms(study: Study, method: str) -> Parts:
    predictor = terms.TermPredictor(study, method)
    scores = terms.stored_scores(study, np.arange(len(predictor.accessions)), predictor.name)
    scores = scores.multiply(scores >= LISTED).tocoo()
    rows = {
        "accession": predictor.accessions[scores.row],
        "label": predictor.ontology.ids[scores.col],
        "probability": scores.data,
        "predicted": scores.data >= CALLED,
        "annotated": predictor.known[scores.row, scores.col],
    }
    return {
        "predictions": pd.DataFrame(rows),
        "calls": pd.DataFrame({"accession": predictor.accessions}),
    }

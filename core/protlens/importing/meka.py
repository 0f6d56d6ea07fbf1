"""A study's labelled proteins and features as ARFF, to run MEKA on the same folds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from protlens.errors import InputError
from protlens.evaluation import folds
from protlens.evidence import Evidence
from protlens.features import representation
from protlens.formats import arff
from protlens.study import Study

_USUAL = ("domain-word2vec", "network", "vectors")


def usual_features(study: Study) -> list[str]:
    """The features of the study's paper, or else the dense ones that it has the evidence for."""
    have = representation.available(study)
    usual = [name for name in _USUAL if name in have] or have
    return list(study.info.paper_preset.get("features", usual))


def prepare(study: Study) -> None:
    """Compute the embeddings that ``text`` needs by default."""
    _features(study, study.benchmark[:1], (), 0)


def text(study: Study, features: Sequence[str] = (), seed: int = 0) -> str:
    """MEKA cuts a file into consecutive folds, so the rows are in order of their random fold."""
    order = np.argsort(folds.assign(study, "random", seed), kind="stable")
    accessions = study.benchmark[order]
    matrix = _features(study, accessions, features, seed)
    labels = pd.DataFrame(study.truth[order], accessions, study.label_names)
    return "".join(arff.lines(study.name, labels, matrix.columns, matrix.values))


def _features(
    study: Study, accessions: pd.Index, features: Sequence[str], seed: int
) -> representation.Features:
    if not (names := list(features) or usual_features(study)):
        raise InputError(
            f"'{study.name}' has no domains, network, terms or vectors to make ARFF features of."
        )
    preset = study.info.paper_preset
    sizes: dict[str, Any] = {key: preset[key] for key in preset if key.endswith("_dimensions")}
    return representation.matrix(study, Evidence(study, accessions), names, seed, **sizes)

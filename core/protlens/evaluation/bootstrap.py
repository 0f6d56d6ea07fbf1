"""The uncertainty of a score, from resampling the scored proteins."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.arrays import Floats
from protlens.homology.families import families
from protlens.methods.folds import FAMILY
from protlens.study import Study

RESAMPLES = 400


def weights(study: Study, folds: str, rows: NDArray) -> Floats:
    """A row of ones for these benchmark proteins, then how often each resample draws each.

    Under family folds it draws whole families.
    """
    unit = families(study)["family"] if folds == FAMILY else np.arange(len(study.benchmark))
    unit = np.unique_inverse(unit[rows]).inverse_indices
    rng, units = np.random.default_rng(0), unit.max() + 1
    drawn = np.ones((1 + RESAMPLES, len(unit)), np.float32)
    for row in drawn[1:]:
        row[:] = np.bincount(rng.integers(units, size=units), minlength=units)[unit]
    return drawn


def centred(scores: pd.Series) -> pd.Series:
    """The resamples, moved to lie around the score itself.

    A protein that is drawn twice ties with its copy, which raises a rare label's precision. Over
    many such labels the spread averages out, and that bias does not.
    """
    value, resamples = scores[:1], scores[1:]
    return pd.concat([value, (resamples - resamples.median() + value.item()).clip(0, 1)])


def intervals(resampled: pd.DataFrame) -> pd.DataFrame:
    """``metric, value, low, high`` from a row of scores, then a row for each resample."""
    low, high = np.quantile(resampled[1:], [0.025, 0.975], axis=0)
    value = resampled.iloc[0].to_numpy()
    return pd.DataFrame({"metric": resampled.columns, "value": value, "low": low, "high": high})

"""Which of a study's benchmark proteins its scores are taken over."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens import bundled
from protlens.study import Study


@cache
def _human_membrane() -> pd.Series:
    return bundled.read("human_membrane_labels").set_index("accession")["scored"]


def scored(study: Study) -> NDArray[np.bool_]:
    """All of them, except in human-membrane: half of it helped to choose fusion's design.

    That study is known by its proteins, not its name, because copies share their artifacts.
    """
    known = _human_membrane()
    if known.index.equals(study.benchmark):
        return known.to_numpy()
    return np.ones(len(study.benchmark), bool)


def left_out(study: Study) -> str:
    """A sentence on the benchmark proteins that are not scored, if there are any."""
    if count := (~scored(study)).sum():
        return f"Another {count:,} are trained on but not scored, since they helped to tune fusion."
    return ""

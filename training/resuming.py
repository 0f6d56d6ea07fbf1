"""A finished step is kept as a file, so that a run can be resumed."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd


def kept(file: Path, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    if not file.exists():
        compute().to_parquet(file)
    return pd.read_parquet(file)

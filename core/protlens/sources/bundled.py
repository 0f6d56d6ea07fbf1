"""The Parquet files that ship with the package; data/README.md describes and credits them."""

from pathlib import Path

import pandas as pd

from protlens.settings import RESOURCES


def path(name: str) -> Path:
    """Where the table of this name is, such as ``human_proteins``."""
    return RESOURCES / "data" / f"{name}.parquet"


def read(name: str, *columns: str) -> pd.DataFrame:
    """The table of this name, such as ``human_proteins``: these columns, or all."""
    return pd.read_parquet(path(name), columns=list(columns) or None)

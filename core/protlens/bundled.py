"""The Parquet files that ship with the package; data/README.md describes and credits them."""

import pandas as pd

from protlens.settings import RESOURCES


def read(name: str) -> pd.DataFrame:
    return pd.read_parquet(RESOURCES / "data" / f"{name}.parquet")

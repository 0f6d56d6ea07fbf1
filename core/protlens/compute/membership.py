"""Which of a column's ids are among others, and which belong to each key."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def among(column: pd.Series | pd.Index, ids: Collection[str]) -> NDArray[np.bool_]:
    """``column.isin(ids)``, for which pandas would make a Python object of every id."""
    found = pc.is_in(pa.array(column, pa.large_string()), pa.array(ids, pa.large_string()))
    return found.to_numpy(zero_copy_only=False)


def grouped(table: pd.DataFrame, key: str, column: str) -> dict[Any, list[str]]:
    """Each key's values, in the table's order, without the cost of a ``groupby``."""
    groups: dict[Any, list[str]] = {}
    for name, value in zip(table[key].tolist(), table[column].tolist(), strict=True):
        groups.setdefault(name, []).append(value)
    return groups

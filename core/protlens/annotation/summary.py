"""A list's answers counted, for its charts."""

import pandas as pd

from protlens.prediction.term_tables import PREDICTED

FACETS = {"exposure": "Exposure", "location": "Location", "membrane_type": "Membrane type"}


def values(table: pd.DataFrame, facet: str) -> pd.Series:
    """Each row's values of a column of ``FACETS``, one at a time, under the row's index."""
    each = table[facet].str.split("; ").explode()
    return each[each != ""]


def counts(table: pd.DataFrame, facet: str) -> pd.DataFrame:
    """The ``known`` and the ``predicted`` rows with each value, the commonest value first."""
    each = values(table, facet)
    known = table[f"{facet}_evidence"][each.index] == "known"
    found = pd.DataFrame({"known": known, PREDICTED: ~known}).groupby(each.to_numpy()).sum()
    return found.loc[found.sum(axis=1).sort_values(ascending=False, kind="stable").index]

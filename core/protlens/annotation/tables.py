"""The answers beside the user's own table."""

import pandas as pd

from protlens.annotation.answers import Answers
from protlens.formats import workbook
from protlens.formats.queries import Reading

_PREFIX = "protlens_"
_DIGITS = 15  # that a spreadsheet keeps of a number


def own_columns(answers: Answers, reading: Reading) -> pd.DataFrame:
    """The user's cells as text. A list or a file of sequences has only ``id``."""
    if not reading.header:
        return pd.DataFrame({"id": [record.id for record in answers.records]}, dtype="str")
    rows = pd.DataFrame([record.cells for record in answers.records], dtype="str")
    rows = rows.reindex(columns=range(len(reading.header))).fillna("").astype("str")
    return rows.replace(workbook.BREAK, "\n", regex=True).set_axis(reading.header, axis=1)


def beside(own: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Both tables. The user's columns keep their names, and an added one gives way to them."""
    taken, names = {str(name).strip().lower() for name in own.columns}, []
    for name in added.columns:
        while name in taken:
            name = _PREFIX + name
        names.append(name)
    added = added.set_axis(names, axis=1).set_axis(own.index)
    if own.columns.nlevels > 1:
        added.columns = pd.MultiIndex.from_arrays(
            [names, *[[""] * len(names)] * (own.columns.nlevels - 1)]
        )
    return pd.concat([own, added], axis=1)


def with_numbers(own: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """For a workbook: a cell that is plainly a number becomes one. An id, or 007, stays text."""
    own = own.astype(object)
    for position in range(len(reading.header)):
        cells = own.iloc[:, position].astype("str")
        digits = cells.str.replace(r"[eE].*|^[-0.]+|\.", "", regex=True).str.len()
        plain = cells.str.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]\d\d?|[eE]-[12]\d\d)?")
        plain &= (digits <= _DIGITS) | (cells.str.contains(".", regex=False) & (digits <= 17))
        if position != reading.id_position and plain.any():
            numbers = pd.to_numeric(cells.where(plain)).astype(object)
            own.isetitem(position, numbers.where(plain, cells.astype(object)))
    return own

"""Narrowing a list's rows: by the charts that sum it up, and by the user's own columns."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import display
from pages.ui.markup import text
from protlens.annotation import summary
from protlens.figures import hits as figures
from protlens.formats.table import number

_RULES = {
    "is at most": lambda values, limit: values <= limit,
    "is at least": lambda values, limit: values >= limit,
    "is, either sign, at least": lambda values, limit: values.abs() >= limit,
}
_EQUALS = "is"
_CONDITIONS = 2


def by_own_columns(own: pd.DataFrame, key: str) -> pd.Series:
    """Which rows pass the conditions that the user sets, such as a p-value of at most 0.05."""
    kept = pd.Series(True, own.index)
    if len(own.columns) < 2:
        return kept
    with st.expander("Choose the hits by your own columns", icon=":material/filter_alt:"):
        for condition in range(_CONDITIONS):
            left, middle, right = st.columns(3)
            column = left.selectbox(
                "And the column" if condition else "The column",
                range(len(own.columns)),
                None,
                format_func=lambda position: own.columns[position] or f"column {position + 1}",
                key=f"{key}-column-{condition}",
            )
            rule = middle.selectbox("Rule", [*_RULES, _EQUALS], key=f"{key}-rule-{condition}")
            value = right.text_input("Value", key=f"{key}-value-{condition}").strip()
            if column is None or not value:
                continue
            cells = own.iloc[:, column].str.strip()
            if rule == _EQUALS:
                kept &= cells.str.lower() == value.lower()
            elif (limit := number(value)) is None:
                st.warning(f"{text(value)} is not a number.")
            else:
                kept &= _RULES[rule](cells.map(number).astype(float), limit)
    return kept


def by_charts(table: pd.DataFrame, key: str) -> pd.Series:
    """Draw a chart for each facet. A click on a bar keeps the rows that have its value."""
    kept = pd.Series(True, table.index)
    for column, (facet, title) in zip(st.columns(3), summary.FACETS.items(), strict=True):
        counts, name = summary.counts(table, facet), f"{key}-{facet}"
        with column.card(title):
            if counts.empty:
                st.caption("No answers yet.")
                continue
            chosen = [one for one in st.session_state.get(name, []) if one in counts.index]
            st.session_state[name] = chosen
            # A chart that is drawn under a new key has forgotten its last click.
            chart = f"{name}-chart-{'+'.join(chosen)}"
            display.chart(
                figures.counts(counts, chosen),
                f"The rows by {title.lower()}",
                key=chart,
                on_select=lambda name=name, chart=chart: _toggle(name, chart),
                selection_mode="points",
            )
            st.multiselect(
                title,
                counts.index,
                key=name,
                label_visibility="collapsed",
                placeholder="Click a bar to filter",
            )
        if chosen:
            values = summary.values(table, facet)
            kept &= np.isin(table.index, values.index[values.isin(chosen)])
    return kept


def _toggle(name: str, chart: str) -> None:
    for point in st.session_state[chart].selection.points[:1]:
        st.session_state[name] = sorted({*st.session_state.get(name, [])} ^ {point["customdata"]})

"""Layout that several figures share."""

import re
import textwrap
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from protlens.figures import palette

ROW = 26  # pixels
LEGEND: dict[str, Any] = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
HIDDEN: dict[str, Any] = {"visible": False}


def short(name: object, width: int = 30) -> str:
    """A name that leaves room for the plot on a phone."""
    text = str(name)
    return palette.plain(text if len(text) <= width else f"{text[: width - 1].rstrip()}…")


def wrapped(name: object, width: int = 30) -> str:
    """A whole name on several lines, for those that differ only near their ends."""
    lines = textwrap.wrap(re.sub(r"([:,+]) ?", r"\1 ", str(name)), width, break_on_hyphens=False)
    return "<br>".join(map(palette.plain, lines))


def named_rows(
    names: Iterable[object], width: int = 30, fit: Callable[[object, int], str] = short
) -> dict[str, Any]:
    """An axis whose rows 0, 1, … bear these names from the top, even if two are cut alike."""
    ticks = [fit(name, width) for name in names]
    return {
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "range": [len(ticks) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
    }


def strokes(nodes: pd.DataFrame, links: NDArray[np.intp], width: float) -> go.Scatter:
    """Faint lines between pairs of rows of ``nodes``, which have ``x`` and ``y``."""
    x, y = (
        np.column_stack([nodes[axis].to_numpy()[links], np.full(len(links), np.nan)]).ravel()
        for axis in "xy"
    )
    line = {"color": palette.FAINT, "width": width}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)

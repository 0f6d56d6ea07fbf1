"""Figures that explain one prediction."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from protlens.figures import palette
from protlens.figures.axes import ROW, named_rows

_SOURCES = {
    "borrowed": "Borrowed from a homologue",
    "esm": "Helices and ends, read by ESM-2",
    "esm-whole": "The whole chain, read by ESM-2",
    "homologues": "Homologues' labels",
    "topology": "Predicted topology",
    "joint": "The kinds in combination",
}


def probabilities(probability: pd.Series, called: Collection[str]) -> go.Figure:
    """A bar for each label, in the order given. Those called stand out."""
    bars = go.Bar(
        x=probability.to_numpy(),
        y=np.arange(len(probability)),
        orientation="h",
        marker_color=[
            palette.BLUE if name in called else palette.GREY for name in probability.index
        ],
        texttemplate="%{x:.2f}",
        textposition="outside",
        cliponaxis=False,
        hovertext=[palette.plain(name) for name in probability.index],
        hovertemplate="%{hovertext}: %{x:.3f}<extra></extra>",
    )
    layout = {
        "height": ROW * len(probability) + 50,
        "xaxis": {"range": [0, 1.12], "title": "Probability", "tickvals": [0, 0.25, 0.5, 0.75, 1]},
        "yaxis": named_rows(probability.index),
    }
    return go.Figure(bars, layout)


def contributions(log_odds: pd.Series) -> go.Figure:
    """How far each source of evidence moves one label."""
    bars = go.Bar(
        x=log_odds.to_numpy(),
        y=np.arange(len(log_odds)),
        orientation="h",
        marker_color=np.where(log_odds > 0, palette.BLUE, palette.VERMILION),
        hovertemplate="%{x:+.2f}<extra></extra>",
    )
    reach = max(1.1 * log_odds.abs().max(), 1)
    layout = {
        "height": (ROW + 6) * len(log_odds) + 50,
        "xaxis": {
            "range": [-reach, reach],
            "title": "← against · log-odds · for →",
            "zeroline": True,
        },
        "yaxis": named_rows(_SOURCES.get(name, name.capitalize()) for name in log_odds.index),
    }
    return go.Figure(bars, layout)

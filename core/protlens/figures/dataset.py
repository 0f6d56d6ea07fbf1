"""Figures of a study's labels and evidence."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from protlens.figures import palette
from protlens.figures.axes import LEGEND, ROW, named_rows


def label_counts(counts: pd.DataFrame) -> go.Figure:
    """From ``summary.label_counts``."""
    rows = list(range(len(counts)))
    figure = go.Figure(
        [
            go.Bar(x=counts["scored"], y=rows, name="Scored", marker_color=palette.BLUE),
            go.Bar(
                x=counts["proteins"] - counts["scored"],
                y=rows,
                name="Labelled, not scored",
                marker_color=palette.SKY,
                text=[f"{count:,}" if count else "no examples" for count in counts["proteins"]],
                textposition="outside",
                cliponaxis=False,
            ),
        ]
    )
    names = counts["label"].map(palette.plain)
    figure.update_traces(orientation="h", hovertext=names, hovertemplate="%{hovertext}: %{x:,}")
    return figure.update_layout(
        barmode="stack",
        height=ROW * len(counts) + 110,
        showlegend=bool((counts["proteins"] > counts["scored"]).any()),
        legend=LEGEND | {"traceorder": "normal"},
        xaxis={"title": "Proteins", "range": [0, 1.22 * counts["proteins"].max()]},
        yaxis=named_rows(counts["label"]),
    )


def _tally(counts: Sequence[int], bins: Sequence[str], counted: str) -> go.Figure:
    bars = go.Bar(x=bins, y=counts, marker_color=palette.BLUE)
    bars.hovertemplate = "%{x}: %{y:,} proteins<extra></extra>"
    across = {"title": counted, "type": "category"}
    return go.Figure(bars).update_layout(height=290, xaxis=across, yaxis_title="Proteins")


def histogram(numbers: pd.Series, counted: str, last: int = 10) -> go.Figure:
    """Proteins by how many of something they have, from none to ``last`` or more."""
    counts = np.bincount(numbers.clip(upper=last)).tolist()
    return _tally(counts, [f"{n}{'+' * (n == last)}" for n in range(len(counts))], counted)


def degrees(partners: pd.Series) -> go.Figure:
    """Proteins by their number of partners, in bins that double."""
    counts = np.bincount(np.ceil(np.log2(partners.to_numpy() + 1)).astype(int)).tolist()
    bins = [f"{2 ** (n - 1)}–{2**n - 1}" if n > 1 else str(n) for n in range(len(counts))]
    return _tally(counts, bins, "Partners in the network")


def co_occurrence(shares: pd.DataFrame) -> go.Figure:
    """From ``summary.co_occurrence``."""
    names = np.array([palette.plain(label) for label in shares.index], object)
    cells = go.Heatmap(
        z=np.where(np.eye(len(shares), dtype=bool), np.nan, shares),
        text="Of " + names[:, None] + ",<br>also " + names[None, :],
        hovertemplate="%{text}: %{z:.0%}<extra></extra>",
        hoverongaps=False,
        colorscale=palette.SEQUENTIAL,
        colorbar={"tickformat": ".0%", "thickness": 10},
        zmin=0,
        xgap=2,
        ygap=2,
    )
    across = named_rows(shares.index) | {"range": [-0.5, len(shares) - 0.5], "tickangle": -45}
    return go.Figure(cells).update_layout(
        height=ROW * len(shares) + 200, xaxis=across, yaxis=named_rows(shares.index)
    )

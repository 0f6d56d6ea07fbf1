"""Figures of a list of hits: its counts, what it shares, and its network."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from protlens.figures import palette
from protlens.figures.axes import HIDDEN, LEGEND, ROW, named_rows, short, strokes

_UNFADED = {"marker": {"opacity": 1}}
_NAMED = 120  # proteins, up to which each is named in the network


def counts(rows: pd.DataFrame, chosen: Collection[str]) -> go.Figure:
    """Stacked ``known`` and ``predicted`` counts. A bar's ``customdata`` is its value."""
    figure = go.Figure()
    faded = [1 if not chosen or value in chosen else 0.3 for value in rows.index]
    for kind, colour in (("known", palette.GREEN), ("predicted", palette.SKY)):
        figure.add_bar(
            x=rows[kind],
            name=kind.capitalize(),
            orientation="h",
            marker={"color": colour, "opacity": faded},
            customdata=rows.index,
            hovertemplate="%{customdata}: %{x}",
        )
    figure.update_traces(
        selector=1, text=rows.sum(axis=1), textposition="outside", cliponaxis=False
    )
    return figure.update_layout(
        barmode="stack",
        height=ROW * 9 + 40,
        bargap=max(0.2, 1 - 0.13 * len(rows)),
        legend=LEGEND | {"traceorder": "normal"},
        xaxis=HIDDEN | {"range": [0, 1.2 * rows.sum(axis=1).max()]},
        yaxis=named_rows(rows.index, 22),
    )


def enriched(rows: pd.DataFrame) -> go.Figure:
    """A bar a term, as long as its significance, coloured by its source."""
    figure, rows = go.Figure(), rows.reset_index(drop=True)
    for source, colour in palette.colours(rows["source"].unique()).items():
        own = rows[rows["source"] == source]
        figure.add_bar(
            x=-np.log10(own["fdr"].clip(1e-300)),
            y=own.index,
            name=source,
            orientation="h",
            marker_color=colour,
            text=own["hits"].astype("str") + " of " + own["background_hits"].astype("str"),
            hovertext=own["name"].map(palette.plain),
            hovertemplate="%{hovertext}",
        )
    return figure.update_layout(
        barmode="overlay",
        height=ROW * len(rows) + 110,
        legend=LEGEND,
        showlegend=True,
        xaxis_title="−log₁₀ of the false discovery rate",
        yaxis=named_rows(rows["name"], 55),
    )


def network(nodes: pd.DataFrame, links: NDArray[np.intp], groups: Collection[str]) -> go.Figure:
    """Proteins by their ``exposure``, which is one of ``groups``. ``customdata`` is the index."""
    figure = go.Figure(strokes(nodes, links, 0.7))
    for group, colour in (palette.colours(groups) | {"": palette.GREY}).items():
        if len(own := nodes[nodes["exposure"] == group]):
            figure.add_scatter(
                x=own["x"],
                y=own["y"],
                name=group or "not called",
                mode="markers+text" if len(nodes) <= _NAMED else "markers",
                marker={"color": colour, "size": 12, "opacity": 1},
                unselected=_UNFADED,
                customdata=own.index,
                text=[short(gene, 12) for gene in own["gene"]],
                textposition="top center",
                textfont={"size": 10},
                hovertemplate="%{text}",
            )
    return figure.update_layout(
        height=620, xaxis=HIDDEN, yaxis=HIDDEN, legend=LEGEND, showlegend=True, dragmode="zoom"
    )

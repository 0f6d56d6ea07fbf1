"""A small part of an ontology as a graph, from its root on the left."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from protlens.figures import palette
from protlens.figures.axes import HIDDEN, short, strokes, wrapped

_KINDS = {"Known": palette.GREEN, "Predicted": palette.BLUE, "This term": palette.VERMILION}
_ROW = 78  # pixels


def graph(nodes: pd.DataFrame, links: NDArray[np.intp]) -> go.Figure:
    """``nodes`` has ``term, name, x, y``, and a ``kind`` that is empty for a mere ancestor."""
    figure = go.Figure(strokes(nodes, links, 1.5))
    for kind, own in nodes.groupby("kind"):
        figure.add_scatter(
            x=own["x"],
            y=own["y"],
            name=kind or "Ancestor",
            mode="markers+text",
            marker={"color": _KINDS.get(kind, palette.GREY), "size": 15 if kind else 9},
            text=[wrapped(name[:63] + "…" * (len(name) > 63), 24) for name in own["name"]],
            textposition="bottom center",
            textfont={"size": 11},
            hovertext=[
                short(f"{t} {n}", 120) for t, n in zip(own["term"], own["name"], strict=True)
            ],
            hovertemplate="%{hovertext}<extra></extra>",
        )
    fixed, reach = HIDDEN | {"fixedrange": True}, nodes["y"].abs().max()
    return figure.update_layout(
        height=int(_ROW * (2 * reach + 1) + 70),
        xaxis=fixed | {"range": [-0.55, nodes["x"].max() + 0.55]},
        yaxis=fixed | {"range": [-reach - 0.8, reach + 0.3]},
        legend={"orientation": "h", "y": 0, "yanchor": "top"},
        showlegend=True,
    )

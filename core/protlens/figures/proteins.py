"""Figures in which a point is a protein. Its ``customdata`` is the accession, for a click."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from protlens.explore.neighbourhood import Neighbourhood
from protlens.figures import palette
from protlens.figures.axes import HIDDEN, short, strokes

# Plotly fades every other point after a click, which here opens a page instead.
_UNFADED = {"marker": {"opacity": 1}}
_BELOW = {"orientation": "h", "y": 0, "yanchor": "top", "itemsizing": "constant"}


def groups(accessions: pd.Series, labels: pd.DataFrame, shown: list[str]) -> pd.Series:
    """Each protein's place in ``shown``, by the last of those labels that it has.

    It is ``len(shown)`` for a protein with only other labels, and one more for one with none.
    """
    place = labels["label"].map({label: n for n, label in enumerate(shown)}).astype(float)
    last = place.groupby(labels["accession"]).max().fillna(len(shown))
    return accessions.map(last).fillna(len(shown) + 1).astype(int)


def _styles(shown: list[str]) -> list[tuple[str, str]]:
    named = [(short(label, 34), colour) for label, colour in palette.colours(shown).items()]
    return [*named, ("Other labels", palette.GREY), ("Not annotated", palette.FAINT)]


def protein_map(
    points: pd.DataFrame,
    labels: pd.DataFrame,
    shown: list[str],
    marked: pd.DataFrame,
) -> go.Figure:
    """``points`` (accession, gene, x, y) by label, with arrows to ``marked`` (id, x, y)."""
    group = groups(points["accession"], labels, shown)
    figure = go.Figure()
    styles = _styles(shown)
    for number in [len(shown) + 1, len(shown), *range(len(shown))]:  # the grey ones underneath
        own, (name, colour) = points[group == number], styles[number]
        if len(own):
            figure.add_scattergl(
                x=own["x"].astype(np.float32),
                y=own["y"].astype(np.float32),
                name=name,
                legendrank=number + 1,
                mode="markers",
                marker={
                    "color": colour,
                    "size": 4.5 if len(points) > 2000 else 8,
                    "opacity": 0.8 if number < len(shown) else 0.5,
                },
                unselected=_UNFADED,
                customdata=own["accession"],
                text=[palette.plain(name) for name in own["gene"].fillna(own["accession"])],
                hovertemplate="%{text}",
            )
    for row in marked.dropna(subset="x").itertuples():
        figure.add_annotation(
            x=row.x,
            y=row.y,
            text=f"<b>{short(row.id)}</b>",
            font={"color": "white"},
            bgcolor=palette.VERMILION,
            borderpad=4,
            arrowcolor=palette.VERMILION,
            arrowhead=2,
            arrowwidth=2.5,
            ay=-50,
        )
    return figure.update_layout(
        height=600, xaxis=HIDDEN, yaxis=HIDDEN, legend=_BELOW, showlegend=True, dragmode="zoom"
    ).update_layout(margin={"l": 0, "r": 0, "t": 10, "b": 0})


def network(around: Neighbourhood, labels: pd.DataFrame, shown: list[str]) -> go.Figure:
    """A protein amid its partners, by label."""
    nodes = around.nodes
    figure = go.Figure()
    spokes = around.links[:, 0] == 0
    for links, width in ((around.links[~spokes], 0.5), (around.links[spokes], 1.5)):
        figure.add_trace(strokes(nodes, links, width))
    group = groups(nodes["accession"], labels, shown)
    for number, (name, colour) in enumerate(_styles(shown)):
        if len(own := nodes[group == number]):
            figure.add_scatter(
                x=own["x"],
                y=own["y"],
                name=name,
                mode="markers+text",
                marker={"color": colour, "size": np.where(own.index == 0, 30, 17), "opacity": 1},
                unselected=_UNFADED,
                customdata=own["accession"].fillna(""),
                text=[short(name, 12) for name in own["gene"].fillna(own["node"])],
                textposition=list(map(_outwards, own["x"], own["y"], strict=True)),
                hovertemplate="%{text}",
            )
    fixed = HIDDEN | {"fixedrange": True}
    return figure.update_layout(
        height=430,
        xaxis=fixed | {"range": [-1.65, 1.65]},
        yaxis=fixed | {"range": [-1.25, 1.25]},
        legend=_BELOW,
        showlegend=True,
    )


def _outwards(x: float, y: float) -> str:
    across = "right" if x > 0.2 else "left" if x < -0.2 else "center"
    upright = "bottom" if y < -0.9 else "top" if y > 0.9 or across == "center" else "middle"
    return f"{upright} {across}"

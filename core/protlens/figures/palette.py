"""The one palette: Okabe and Ito's, safe for colour-blind readers, on light and dark alike."""

import html
from collections.abc import Iterable
from itertools import cycle

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
VERMILION = "#D55E00"
YELLOW = "#F0E442"
GREY = "#8A939E"
FAINT = "rgba(138, 147, 158, 0.35)"  # guides and whatever is in the background

CATEGORICAL = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW]
# From see-through, so that zero is the page's own background in either theme.
SEQUENTIAL = ["rgba(0, 114, 178, 0.04)", "rgba(0, 114, 178, 1)"]


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each name, in order. Past seven they repeat."""
    return dict(zip(names, cycle(CATEGORICAL)))


def plain(text: object) -> str:
    """Text that Plotly shows as it is, where it would otherwise read tags."""
    return html.escape(str(text), quote=False)

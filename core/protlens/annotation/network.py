"""The interactions among a list's proteins, laid out for drawing."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.compute.membership import among
from protlens.identifiers.species import Species
from protlens.studies import reference

MOST = 300  # proteins drawn: the best connected
_STEPS = 200


def among_hits(table: pd.DataFrame, species: Species) -> tuple[pd.DataFrame, NDArray[np.intp]]:
    """The rows that have a partner among the others, with ``x`` and ``y``, and their links."""
    places, edges = reference.network(species.name)
    rows = table.assign(node=table["accession"].map(places.set_index("accession")["node"]))
    rows = rows.dropna(subset="node").drop_duplicates("node")
    ends = edges[["source", "target"]].astype("str")
    for _ in range(2):  # the second time, among the best connected
        ends = ends[among(ends["source"], rows["node"]) & among(ends["target"], rows["node"])]
        degree = pd.concat([ends["source"], ends["target"]]).value_counts()
        rows = rows[among(rows["node"], degree.index[:MOST])]
    links = np.column_stack([pd.Index(rows["node"]).get_indexer(ends[end]) for end in ends])
    x, y = _sprung(len(rows), links).T
    return rows.assign(x=x, y=y), links


def _sprung(count: int, links: NDArray[np.intp]) -> NDArray[np.float64]:
    """Fruchterman and Reingold's layout, with a pull to the middle that holds the parts in view."""
    linked = np.zeros((count, count))
    linked[links[:, 0], links[:, 1]] = linked[links[:, 1], links[:, 0]] = 1
    linked /= np.sqrt(np.outer(*[linked.sum(1)] * 2)) ** 0.75  # or a complex would be one dot
    places = np.random.default_rng(0).normal(size=(count, 2)) * np.sqrt(count)
    for limit in np.geomspace(np.sqrt(count + 1), 0.02, _STEPS):
        squares = np.square(places).sum(1)
        apart = (squares[:, None] + squares - 2 * places @ places.T).clip(1e-4)
        push = 1 / apart - 3 * linked * np.sqrt(apart)
        np.fill_diagonal(push, 0)
        force = push.sum(1)[:, None] * places - push @ places - places * (0.5, 1)
        size = np.linalg.norm(force, axis=1, keepdims=True).clip(1e-9)
        places += force * np.minimum(size, limit) / size
    return places

"""Topologies as tables: a row a protein, a row a residue, or stored with a row a segment."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from protlens.compute.deferred import deferred
from protlens.prediction.chains import Chain
from protlens.prediction.matching import Identity
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study
from protlens.topology.segments import FAST, KINDS, Topology

if TYPE_CHECKING:
    from protlens.topology import predictor
else:
    predictor = deferred("protlens.topology.predictor")

Answer = tuple[Chain, Topology | None]
_TYPES = {
    "id": "str",
    "type": "str",
    "signal_end": "Int64",
    "segments": "str",
    "n_terminus": "str",
    "gpi_site": "Int64",
    "topology": "str",
    "confidence": "float64",
    "method": "str",
    "note": "str",
    "accession": "str",
    **dict.fromkeys(Identity._fields, "str"),
    "signal": "str",
}


def by_protein(answers: Sequence[Answer]) -> pd.DataFrame:
    """What ``protlens topology`` prints."""
    rows = [
        (
            chain.id,
            *(_cells(found) if found else ("", None, "", "", None, "", None, "")),
            " ".join(chain.notes + (found.notes if found else [])),
            chain.accession,
            *chain.identity,
            found.signal if found else "",
        )
        for chain, found in answers
    ]
    return pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)


def _cells(found: Topology) -> tuple[object, ...]:
    return (
        found.type,
        found.signal_end,
        found.spans,
        found.n_terminus,
        found.gpi_site,
        found.letters,
        round(found.confidence, 3),
        found.method,
    )


def by_residue(answers: Sequence[Answer]) -> pd.DataFrame:
    """Each residue's letter, and the probability of each kind of place."""
    read = [(chain, found) for chain, found in answers if found]
    lengths = np.array([len(chain.sequence) for chain, _ in read], int)
    rows = {
        "id": pd.array([chain.id for chain, _ in read], "str").repeat(lengths),
        "position": np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths) + 1,
        "residue": pd.array(list("".join(chain.sequence for chain, _ in read)), "str"),
        "topology": pd.array(list("".join(found.letters for _, found in read)), "str"),
    }
    chances = np.vstack(
        [np.zeros((0, len(KINDS))), *(np.asarray(f.probabilities) for _, f in read)]
    )
    return pd.DataFrame(rows | dict(zip(KINDS.values(), chances.round(4).T, strict=True)))


@artifact
def topologies(study: Study, method: str = FAST) -> Parts:
    """Every protein's segments, for SQL."""
    proteins = study.table("sequences")
    predicted = predictor.TopologyPredictor(method).look_up(proteins["sequence"].tolist())
    rows = [
        (accession, one.type, number, *segment, one.signal or None, one.gpi_site, one.confidence)
        for accession, one in zip(proteins["accession"], predicted, strict=True)
        for number, segment in enumerate(one.segments, 1)
    ]
    columns = "accession type segment kind first_residue last_residue signal gpi_site confidence"
    return {"topology": pd.DataFrame(rows, columns=columns.split()).astype({"gpi_site": "Int64"})}

"""What a reader found in a file, under the file's own ids."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# What a file is given for.
Role = Literal["labels", "sequences", "domains", "network", "terms", "vectors", "aliases"]

# Each table also has ``line``, where the row stands in the file, and ``id``.
COLUMNS: dict[str, tuple[str, ...]] = {
    "sequences": ("sequence",),
    "vectors": ("vector",),
    "domains": ("domain",),
    "nodes": (),
    "terms": ("kind", "term", "evidence"),
    "labels": ("label",),  # an empty label: known to have none
    "locations": ("location", "transmembrane"),
    "aliases": ("alias", "rank"),
    "taxa": ("taxon",),
    "names": ("name",),
    "glossary": ("name",),  # its ids are domains
}


class Rank(IntEnum):
    """How surely an alias names its protein. A better rank hides the worse ones."""

    ACCESSION = 0
    PREFERRED = 1  # the one gene name that a database shows
    GENE = 2
    OTHER = 3
    SYNONYM = 4


class Problem(NamedTuple):
    """A row that is not used, and why."""

    line: int
    id: str
    reason: str


@dataclass
class Links:
    """A network's rows as they stand in the file. The ends are row numbers of ``nodes``."""

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    weights: dict[str, NDArray[np.float32]]  # by channel, from 0 to 1


@dataclass
class Contents:
    """One file's ``tables``, by their names in ``COLUMNS``, with its problems and notes."""

    file: str
    format: str
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    links: Links | None = None
    scheme: list[str] = field(default_factory=list)  # labels, where the file gives them an order
    taxon: int | None = None
    organism: str = ""
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, name: str, rows: pd.DataFrame | Iterable[Sequence[Any]]) -> None:
        """Append rows of ``line, id`` and the table's ``COLUMNS``. No table is ever empty."""
        columns = ["line", "id", *COLUMNS[name]]
        frame = (
            rows[columns] if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows, None, columns)
        )
        if len(frame):
            self.tables[name] = pd.concat([self.tables.get(name), frame], ignore_index=True)

    def add_aliases(self, rows: pd.DataFrame, aliases: Iterable[str], rank: Rank) -> None:
        """Give each of the ``line, id`` rows its alias, where it has one."""
        named = rows[["line", "id"]].assign(alias=aliases, rank=int(rank))
        empty = named["alias"].isin(["", "-", "nan"])
        if rank == Rank.SYNONYM:  # a number is an Entrez id or nothing
            empty |= named["alias"].astype("str").str.isdecimal()
        self.add("aliases", named[~empty])

    def reject(self, rows: pd.DataFrame, reason: str) -> None:
        """List each of the ``line, id`` rows as a problem. It removes none from a table."""
        self.problems += [
            Problem(line, name, reason)
            for line, name in zip(rows["line"].tolist(), rows["id"].tolist(), strict=True)
        ]

    def pass_over(self, lines: Mapping[int, str], reason: str) -> None:
        """List whole lines, by number, that are not read as rows."""
        self.problems += [Problem(line, text[:80], reason) for line, text in lines.items()]


def prevailing(values: Iterable[Any]) -> Any:
    """The value that nine in ten of those given have, if there is one."""
    counts = pd.Series(values).replace("", None).value_counts(normalize=True)
    return counts.index.tolist()[0] if len(counts) and counts.iloc[0] >= 0.9 else None

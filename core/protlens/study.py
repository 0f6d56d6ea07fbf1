"""A study: proteins, a label scheme, their labels and the evidence on them."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.compute.checksums import digest

# Every column is text but ``weight`` and ``vector``. The order of rows is part of the content.
TABLES: dict[str, tuple[str, ...]] = {
    "proteins": ("accession", "gene", "name"),  # labelled or not; gene and name may be missing
    "sequences": ("accession", "sequence"),  # upper case, letters only
    "scheme": ("label", "code"),  # every label, with or without examples
    "labels": ("accession", "label"),
    "benchmark": ("accession", "split"),  # cross-validated; split is 'train' or 'test'
    "domains": ("accession", "domain"),  # each pair once
    "terms": ("accession", "kind", "term"),  # kind is 'go' or 'pathway'
    "nodes": ("accession", "node"),  # a protein's one place in the network; proteins may share it
    "edges": ("source", "target", "channel", "weight"),  # each pair once a channel; no loops
    "aliases": ("accession", "alias"),  # other ids; an alias may have several proteins
    "vectors": ("accession", "vector"),  # precomputed features: float32 arrays of one length
    "glossary": ("id", "name"),  # names of domains
    "tuning": ("accession",),  # benchmark proteins that helped to tune a method, and are not scored
    "taxa": ("accession", "taxon"),  # where the proteins are of several species
    # Where the labels are an ontology's terms. ``labels`` then has the direct annotations alone.
    "ontology": ("term", "name", "aspect", "definition"),  # every term in use
    "relations": ("term", "relation", "target"),  # is_a, part_of, alt_id_of or replaced_by
    "codes": ("accession", "label", "code"),  # the annotations' evidence codes
    "earlier": ("accession", "label"),  # the annotations at an earlier date, for a time split
}
_SLICE = 1 << 20  # rows hashed at once, to bound the memory
COMBINED = "combined"  # the channel that every network has, and that models use by default


@dataclass(frozen=True)
class Info:
    """What a reader should know of a study."""

    title: str
    organism: str = ""
    taxon: int | None = None
    label_source: str = ""  # where the labels come from
    caveats: str = ""  # how they differ from a paper's, and what flatters the scores
    derived_from: Sequence[str] = ()  # evidence behind the labels, such as 'go': no default feature
    paper_preset: Mapping[str, Any] = field(default_factory=dict)  # features, dimensions, k, trees
    releases: Mapping[str, str] = field(default_factory=dict)  # source database -> its release
    judges_soluble: bool = False  # its predictor checks the calls of studies with no soluble class

    def digest(self) -> str:
        """Its hash. A field that format 1 lacked counts only if set, so stored hashes hold."""
        fields = asdict(self)
        return digest({k: value for k, value in fields.items() if value or k != "judges_soluble"})


def _table_digest(name: str, table: pd.DataFrame) -> str:
    state = hashlib.blake2b(name.encode(), digest_size=12)
    for column, values in table.items():
        if column == "vector":
            for vector in values:
                state.update(np.asarray(vector, np.float32).tobytes())
        else:
            for start in range(0, len(values), _SLICE):
                rows = values.iloc[start : start + _SLICE]
                state.update(pd.util.hash_pandas_object(rows, index=False).to_numpy().tobytes())
    return state.hexdigest()


def conform(name: str, table: pd.DataFrame | None) -> pd.DataFrame:
    """The table with the columns and types that ``TABLES`` gives it. Absent columns are empty."""
    # Edges run to millions of rows over a few thousand names.
    text = "category" if name == "edges" else "str"
    types = {c: {"weight": "float32", "vector": "object"}.get(c, text) for c in TABLES[name]}
    table = pd.DataFrame() if table is None else table
    return table.reindex(columns=list(types)).astype(types).reset_index(drop=True)


class Study:
    """Read-only tables, loaded when first asked for. Do not modify what it returns.

    ``used`` collects the digest of everything read through this object. That is how an artifact
    learns what it depends on, so any other cache of a study's data must be keyed by ``digest_of``.
    """

    def __init__(
        self, name: str, info: Info, digests: Mapping[str, str], load: Callable[[str], pd.DataFrame]
    ) -> None:
        self.name = name
        self.digests = {**digests, "info": info.digest()}
        self.used: dict[str, str] = {}
        self._info = info
        self._load = load

    @classmethod
    def from_tables(cls, name: str, info: Info, **tables: pd.DataFrame) -> Self:
        """A study in memory. Without ``benchmark``, every labelled protein is in it."""
        if "benchmark" not in tables:
            tables["benchmark"] = split_benchmark(tables["labels"]["accession"].unique())
        whole = {table: conform(table, tables.pop(table, None)) for table in TABLES}
        if tables:
            raise TypeError(f"A study has no table called {', '.join(tables)}")
        digests = {table: _table_digest(table, rows) for table, rows in whole.items()}
        return cls(name, info, digests, whole.__getitem__)

    def traced(self) -> Self:
        """The same study, with nothing in ``used`` yet."""
        return type(self)(self.name, self._info, self.digests, self._load)

    @property
    def info(self) -> Info:
        """Its description. Asking counts as reading it, as with a table."""
        self.digest_of("info")
        return self._info

    def table(self, name: str) -> pd.DataFrame:
        """One of ``TABLES``, empty where the study has no such evidence."""
        self.digest_of(name)
        return self._load(name)

    def digest_of(self, name: str) -> str:
        """The hash of a table's content. Asking counts as reading the table."""
        self.used[name] = self.digests[name]
        return self.digests[name]

    def has(self, name: str) -> bool:
        """Whether the table has rows, without loading it."""
        return self.digest_of(name) != _table_digest(name, pd.DataFrame())

    @property
    def has_ontology(self) -> bool:
        """Whether its labels are terms. There are then too many for ``truth``."""
        return self.has("ontology")

    @cached_property
    def label_names(self) -> list[str]:
        """The columns of every label matrix."""
        return self.table("scheme")["label"].tolist()

    @cached_property
    def benchmark(self) -> pd.Index:
        """The accessions that models are trained and cross-validated on: the rows of ``truth``."""
        return pd.Index(self.table("benchmark")["accession"])

    @cached_property
    def truth(self) -> NDArray[np.bool_]:
        """The benchmark proteins' label matrix."""
        return self.label_matrix(self.benchmark)

    def label_matrix(self, accessions: Sequence[str] | pd.Index) -> NDArray[np.bool_]:
        """Proteins × labels. The accessions must be distinct."""
        labels = self.table("labels")
        rows = pd.Index(accessions).get_indexer(labels["accession"])
        columns = pd.Index(self.label_names).get_indexer(labels["label"])
        matrix = np.zeros((len(accessions), len(self.label_names)), bool)
        matrix[rows[rows >= 0], columns[rows >= 0]] = True
        return matrix


def split_benchmark(accessions: Sequence[str]) -> pd.DataFrame:
    """A ``benchmark`` table with a fixed 80/20 split, which the order of the input cannot move."""
    ordered = sorted(accessions)
    rank = np.argsort(np.argsort([digest(accession) for accession in ordered]))
    split = np.where(rank < round(0.8 * len(ordered)), "train", "test")
    return pd.DataFrame({"accession": ordered, "split": split})

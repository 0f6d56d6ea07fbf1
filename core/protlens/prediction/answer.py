"""The answer for one record, from a study with a scheme of labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from protlens.evidence import Query
from protlens.methods.base import NO_EVIDENCE
from protlens.prediction.matching import Identity

NO_CALL = "none"  # the confidence where there is no label to give
UNMEASURED = "unmeasured"


@dataclass(frozen=True)
class Reliability:
    """How calls of the same confidence, from the same mix of evidence, did out of fold."""

    proteins: int
    exact_match: float
    accuracy: float


@dataclass
class Prediction:
    """The answer for one record, under the ``id`` that it was given."""

    id: str
    query: Query
    notes: list[str]
    candidates: list[str]  # the accessions that an id without an answer could mean
    identity: Identity = field(default_factory=Identity)
    known: list[str] = field(default_factory=list)  # the study's own labels
    labels: list[str] = field(
        default_factory=list
    )  # most probable first, but for those that most proteins have
    probability: NDArray[np.float32] | None = None  # of every label; None without a call
    confidence: str = NO_CALL
    reliability: Reliability | None = None
    evidence: str = NO_EVIDENCE
    donor: str = ""  # the homologue whose domains and network place were borrowed
    borrowing: str = ""  # the one of the notes that says so
    out_of_fold: bool = False
    shares: tuple[Mapping[str, NDArray[np.float32]], int] = ({}, 0)  # a batch's, and its row there
    wild_type: str = ""  # the protein that a new sequence was made from
    inherited: list[str] = field(default_factory=list)  # the known labels of a variant's wild type

    @property
    def contributions(self) -> dict[str, NDArray[np.float32]]:
        """What each source of evidence adds to each label's log-odds."""
        by_source, row = self.shares
        return {name: added[row] for name, added in by_source.items()}

    @property
    def annotation(self) -> list[str]:
        """The known labels, its own or its wild type's. They outrank the model's ``labels``."""
        return self.known or self.inherited

    @property
    def disagrees(self) -> bool:
        """Whether the model's call is other than the annotation."""
        called = self.probability is not None
        return bool(called and self.annotation and set(self.labels) != set(self.annotation))

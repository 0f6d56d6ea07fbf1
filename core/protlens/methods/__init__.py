"""Methods: the ways to get from a study's evidence to labels, chosen by name."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from protlens.evidence import Evidence
from protlens.study import Study

DEFAULT = "fusion"


@dataclass(frozen=True)
class Calls:
    """A method's answers, a row a protein and a column a label of the scheme."""

    probability: NDArray[np.float32]
    predicted: NDArray[np.bool_]


class Method(Protocol):
    def cross_validate(self, study: Study, folds: str, seed: int) -> Calls:
        """Calls for the benchmark proteins, each from a model that never saw its fold."""

    def predict(self, study: Study, evidence: Evidence) -> Calls:
        """Calls from the model fitted, as an artifact, to all of the benchmark proteins."""

    def usable(self, study: Study, evidence: Evidence) -> dict[str, NDArray[np.bool_]]:
        """For each kind of evidence that the method reads, which proteins have any it can use."""


def resolve(name: str) -> Method:
    """The method of this name."""
    if name == "prior":
        from protlens.methods.prior import Prior

        return Prior()
    if name in ("fusion", "fusion-esm"):
        from protlens.methods.fusion import Fusion

        return Fusion(esm=name == "fusion-esm")
    from protlens.methods import published

    return published.parse(name)

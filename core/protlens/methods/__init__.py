"""Methods: the ways to get from a study's evidence to labels, chosen by name."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from protlens.evidence import Evidence
from protlens.study import Study

DEFAULT = "fusion"
OWN = ("fusion", "fusion-esm", "prior")  # the rest are the papers' methods
NO_EVIDENCE = "none"
ESM = "facebook/esm2_t6_8M_UR50D"


@dataclass(frozen=True)
class Calls:
    """A method's answers, a row a protein and a column a label of the scheme."""

    probability: NDArray[np.float32]
    predicted: NDArray[np.bool_]
    # From methods that can tell: the evidence used, and what each source adds to the log-odds.
    evidence: NDArray[np.str_] | None = None
    contributions: dict[str, NDArray[np.float32]] = field(default_factory=dict)


def mix_name(kinds: Iterable[str]) -> str:
    """The name of a mix of evidence, as tables and pages show it."""
    return " + ".join(kinds) or NO_EVIDENCE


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

        return Fusion(ESM if name == "fusion-esm" else "")
    from protlens.methods import published

    return published.parse(name)


def names(study: Study) -> list[str]:
    """The methods without options that the study has the evidence for, and that are installed."""
    from protlens.methods import published

    esm = study.has("sequences") and find_spec("transformers") is not None
    return [name for name in OWN if esm or name != "fusion-esm"] + published.names(study)


def canonical(name: str) -> str:
    """The one spelling under which a method's results are stored."""
    name = name.strip()
    return name.lower() if name.lower() in OWN else str(resolve(name))

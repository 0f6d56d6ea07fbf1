"""Methods: the ways to get from a study's evidence to labels, chosen by name."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from protlens.errors import InputError
from protlens.evidence import Evidence
from protlens.study import Study

DEFAULT = "fusion"
OWN = ("fusion", "fusion-esm", "prior")  # the rest are the papers' methods
NO_EVIDENCE = "none"
ESM_MODELS = {
    "8M": "facebook/esm2_t6_8M_UR50D",
    "35M": "facebook/esm2_t12_35M_UR50D",
    "150M": "facebook/esm2_t30_150M_UR50D",
    "650M": "facebook/esm2_t33_650M_UR50D",
}
ESM = "35M"  # unless the method says otherwise, as fusion-esm:model=8M


@dataclass(frozen=True)
class Calls:
    """A method's answers, a row a protein and a column a label of the scheme."""

    probability: NDArray[np.float32]
    predicted: NDArray[np.bool_]
    # From methods that can tell: the evidence used, and what each source adds to the log-odds.
    evidence: NDArray[np.str_] | None = None
    contributions: dict[str, NDArray[np.float32]] = field(default_factory=dict)

    def take(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Calls":
        """Some proteins' probabilities and labels."""
        return Calls(self.probability[rows], self.predicted[rows])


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
    if (size := _esm_size(name)) or name == "fusion":
        from protlens.methods.fusion import Fusion

        return Fusion(ESM_MODELS[size] if size else "")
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
    if size := _esm_size(name):
        return "fusion-esm" + f":model={size}" * (size != ESM)
    return name.lower() if name.lower() in OWN else str(resolve(name))


def _esm_size(name: str) -> str:
    """The language model that the method names; nothing if it is not fusion-esm."""
    method, _, option = name.upper().replace(" ", "").partition(":")
    if method != "FUSION-ESM":
        return ""
    if (size := option.removeprefix("MODEL=") or ESM) not in ESM_MODELS:
        raise InputError(
            f"fusion-esm takes a size, as in fusion-esm:model=8M. Choose {', '.join(ESM_MODELS)}."
        )
    return size

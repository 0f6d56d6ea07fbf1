"""A reproduction's steps, and the tables, figures and conclusions made from their results."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from protlens.artifacts import Artifact, Parts
from protlens.errors import InputError
from protlens.features import representation
from protlens.study import Study

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# About one standard error of a difference between two methods on a few thousand proteins.
TIE = 0.005
HOLDS, FAILS, CLOSE, UNTESTED = "Holds", "Does not hold", "Too close to call", "Not tested"


@dataclass(frozen=True)
class Step:
    artifact: Artifact[...]
    arguments: tuple[Any, ...]

    def compute(self, study: Study) -> Parts:
        return self.artifact(study, *self.arguments)

    def stored(self, study: Study) -> Parts | None:
        return self.artifact.stored(study, *self.arguments)


@dataclass(frozen=True)
class Exhibit:
    """A table, or a figure with the table that it draws."""

    number: str  # the paper's: 'Table 2'
    title: str
    rows: pd.DataFrame
    note: str = ""
    figure: "Figure | None" = None

    @property
    def name(self) -> str:
        return self.number.lower().replace(" ", "-")


@dataclass
class Report:
    differences: list[str]  # from the paper, in data and in protocol
    exhibits: list[Exhibit] = field(default_factory=list)
    conclusions: pd.DataFrame = field(default_factory=pd.DataFrame)  # empty until all is computed
    complete: bool = False


def judge(claim: str, margins: Mapping[str, float], unit: str, tie: float = TIE) -> dict[str, str]:
    """A conclusion that holds if every margin is above zero by more than chance would give."""
    if not margins:
        return {"claim": claim, "verdict": UNTESTED, "evidence": "The study lacks the evidence."}
    worst = min(margins, key=margins.__getitem__)
    verdict = HOLDS if margins[worst] > tie else FAILS if margins[worst] < -tie else CLOSE
    if not tie and not margins[worst]:
        verdict = FAILS
    evidence = f"{worst}: {margins[worst]:+.3f} {unit}."
    if len(margins) > 1:
        ahead = sum(margin > 0 for margin in margins.values())
        evidence = f"In its favour in {ahead} of {len(margins)}. The weakest is {evidence}"
    return {"claim": claim, "verdict": verdict, "evidence": evidence}


def possible(study: Study, representations: Mapping[str, Iterable[str]]) -> list[str]:
    """Which of the named sets of features the study has the evidence for; at least one."""
    available = set(representation.available(study))
    if found := [name for name, needs in representations.items() if available >= set(needs)]:
        return found
    raise InputError(
        f"'{study.name}' has none of the evidence that this paper uses. "
        "Import it with --domains or --network."
    )


def left_out(wanted: Iterable[str], found: Iterable[str]) -> list[str]:
    missing = [name for name in wanted if name not in set(found)]
    return [f"Left out, as the study lacks the evidence: {'; '.join(missing)}."] if missing else []

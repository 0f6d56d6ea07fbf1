"""What the stacker is given by each source of evidence, in cross-validation and for a query."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from protlens.arrays import Floats
from protlens.homology.neighbours import Neighbours
from protlens.methods.base import BORROWED
from protlens.models.stacker import Stacker

Mix = tuple[str, ...]
Rows = NDArray[np.intp] | NDArray[np.bool_] | slice
HOMOLOGUES = "homologues"  # the labels of those that have any
JOINT = "joint"  # the expert that sees sequence, domains and network at once
ESM = "esm"  # the expert that reads a chain's helices and ends through the language model
WHOLE = "esm-whole"  # the one that reads all of it so, which tells its function and location
BY_MODEL = (ESM, WHOLE)
TOPOLOGY = "topology"  # the expert that knows only how the chain is predicted to lie
SORTING = "sorting"  # the expert that reads transit peptides, motifs and composition
LENT = ("domains", "network")
_TWICE = "twice"  # no source of its own: it corrects the homologues' vote

_STRETCH = 8.0  # of an expert's scores near zero, where rare labels lie
# Powers of a homologue's identity and coverage: in its weight, and for the nearest in the vote's.
_WEIGHT = {"identity": 8.0, "coverage": 2.0}
_TRUST = {"identity": 0.0625, "coverage": 1.0}


def mixes(kinds: list[str]) -> list[Mix]:
    """Every combination of evidence that a protein can have: none, then the sequence alone."""
    own = [mix for size in range(len(kinds) + 1) for mix in combinations(kinds, size)]
    lends = any(kind in kinds for kind in LENT)
    return own + [(*mix, BORROWED) for mix in own if lends and _borrows(mix, kinds)]


def _borrows(mix: Mix, kinds: list[str]) -> bool:
    return "sequence" in mix and ("network" if "network" in kinds else "domains") not in mix


@dataclass(frozen=True)
class StackerInputs:
    """Of a batch of proteins: each source's inputs, and which have each kind of evidence."""

    inputs: dict[str, Floats]  # labels × proteins × inputs
    present: dict[str, NDArray[np.bool_]]

    @property
    def sources(self) -> list[str]:
        """The names of the sources, in the order of ``contributions``."""
        return [name for name in self.inputs if name != _TWICE]

    def _used(self, mix: Mix) -> list[str]:
        needs = {name: {"sequence"} for name in (HOMOLOGUES, *BY_MODEL, TOPOLOGY, SORTING)}
        needs |= {_TWICE: {BORROWED}, JOINT: {"sequence", *LENT} & set(self.inputs)}
        return [source for source in self.inputs if needs.get(source, {source}) <= set(mix)]

    def features(self, mix: Mix, rows: Rows = slice(None)) -> Floats:
        """Labels × proteins × inputs, from the sources that this mix allows."""
        none = next(iter(self.inputs.values()))[:, rows, :0]
        return np.concatenate([none, *(self.inputs[s][:, rows] for s in self._used(mix))], axis=2)

    def contributions(self, model: Stacker, mix: Mix, rows: NDArray[np.intp]) -> Floats:
        """Sources × proteins × labels: what each adds to the log-odds, and 0 if it is unused."""
        used, sources = self._used(mix), self.sources
        names = [name for name in used for _ in range(self.inputs[name].shape[2])]
        owner = [HOMOLOGUES if name == _TWICE else name for name in names]
        belongs = np.array([[o == source for source in sources] for o in owner], np.float32)
        shares = model.contributions(self.features(mix, rows))
        added = (shares @ belongs.reshape(len(owner), len(sources))).T
        if HOMOLOGUES in used:
            added[sources.index(HOMOLOGUES)] *= self.present[HOMOLOGUES][rows, None]
        return added

    def having(self, mix: Mix) -> NDArray[np.bool_]:
        """The proteins that have at least this evidence."""
        everyone = np.ones_like(next(iter(self.present.values())))
        return np.all([everyone, *(self.present[kind] for kind in mix)], axis=0)

    def best(self, options: list[Mix]) -> NDArray[np.int64]:
        """Each protein's fullest mix. Its own evidence counts for more than borrowed evidence."""
        worth = [self.having(mix) * (1 + len(mix) - 0.5 * (BORROWED in mix)) for mix in options]
        return np.argmax(worth, axis=0)


def _stacked(*columns: NDArray[np.generic]) -> Floats:
    """Columns that are proteins × labels, or one value a protein, as labels × proteins × inputs."""
    parts = [column.T.astype(np.float32) for column in columns]
    return np.stack(np.broadcast_arrays(*parts), axis=2)


def _lead(scores: Floats) -> Floats:
    """Each label's lead over the best other one, which matters where labels exclude each other."""
    ranked = np.sort(np.pad(scores, ((0, 0), (1, 0))), axis=1)
    first, second = ranked[:, -1:], ranked[:, -2:-1]
    return scores - np.where(scores == first, second, first)


def _closeness(hits: Neighbours, identity: float, coverage: float) -> Floats:
    return hits.identity**identity * hits.coverage**coverage


def gather(
    prior: Floats,
    experts: dict[str, tuple[Floats, Floats, Floats]],
    labelled: Neighbours,
    their_labels: NDArray[np.bool_],
    lent: list[Floats],
    donor_identity: Floats,
) -> StackerInputs:
    """``experts`` holds scores, familiarity and amount; ``lent``, the experts' scores of the donor.

    ``prior`` is the label frequencies that the scores are centred on. ``labelled`` is the
    homologues whose labels may be used, and its targets are rows of ``their_labels``.
    """
    inputs, present = {}, {}
    for kind, (scores, familiarity, amount) in experts.items():
        scores = scores.astype(np.float32)
        has = present[kind] = familiarity > 0
        lead = _lead(scores + prior) * has[:, None]
        stretched = np.arcsinh(_STRETCH * scores)
        inputs[kind] = _stacked(scores, stretched, lead, has, familiarity, amount)
    if "sequence" in experts:
        weight, trust = _closeness(labelled, **_WEIGHT), _closeness(labelled, **_TRUST).max(1)
        weight /= weight.sum(1, keepdims=True) + np.finfo(np.float32).tiny
        vote = np.einsum("ph,phl->pl", weight, their_labels[labelled.target]) - prior
        # One input, so that a closer homologue can only count for more. A non-redundant study has
        # none above 40% to learn from, yet its users bring orthologues.
        vote *= trust[:, None]
        inputs[HOMOLOGUES], present[HOMOLOGUES] = _stacked(vote, trust), trust > 0
        if lent:
            has = present[BORROWED] = donor_identity > 0
            inputs[BORROWED] = _stacked(*(s * has[:, None] for s in lent), donor_identity)
            # A training donor's labels are in its scores too. This lets the stacker count them
            # once, without weakening the vote of an orthologue, whose labels may be in no score.
            inputs[_TWICE] = _stacked(vote * (has * (1 - donor_identity))[:, None])
    return StackerInputs(inputs, present)

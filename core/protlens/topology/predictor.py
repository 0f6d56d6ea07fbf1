"""Topologies from sequences, in up to three passes. Each reads only what the last left in doubt.

One member reads the whole chain. The other members, and then ESM-2, read the stretches around
anything that could be a segment.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from protlens.compute.sharing import once_each
from protlens.compute.threads import in_batches
from protlens.errors import InputError
from protlens.models import esm
from protlens.topology import grammar, networks, shipped, stretches
from protlens.topology.decoding import Decoded, decode
from protlens.topology.segments import ESM, FAST, Topology

# A pass is the last if it is this sure of the segments, and of where the chain is cut.
_SURE = {FAST: 0.9, ESM: 0.95}
_SURE_OF_CUT = 0.8
# The chance of being in a segment from which a residue is read again. ESM-2 finds fainter ones.
_WORTH_READING = {FAST: 0.02, ESM: 0.002}
_ESM_SHARE = 0.65  # of the final scores; the rest is the fast members'
# Added to the steps' log-weights, since training saw more membrane proteins than a proteome has.
_PRIOR = {FAST: 2.0 * grammar.PLAIN - 4.0 * grammar.INTO_BARREL, ESM: 1.0 * grammar.PLAIN}
BATCH = 16  # chains that a thread takes at once
_CUTS = [
    part for name, part in grammar.PARTS.items() if name in {f"{s} last" for s in grammar.SIGNALS}
]


class TopologyPredictor:
    """One of the ``METHODS``. With ``esm``, the language model is downloaded if need be."""

    def __init__(self, method: str, folder: Path = networks.FOLDER) -> None:
        self.method, self._folder = method, folder
        if method == ESM:
            found = esm.checksum(networks.LANGUAGE_MODEL)
            if found != networks.member(ESM, 0, folder).language_model_checksum:
                raise InputError(
                    f"The weights of {networks.LANGUAGE_MODEL} here are not those that the esm "
                    "method was trained on. Download them again, or choose the fast method."
                )

    def predict(self, sequences: Sequence[str], probabilities: bool = False) -> list[Topology]:
        """A topology for each sequence of upper-case letters, whatever else is in the list."""

        def work(start: int, stop: int) -> list[Topology]:
            return [
                self.topology(one, probabilities=probabilities) for one in sequences[start:stop]
            ]

        batches = in_batches(work, len(sequences), BATCH, "Predicting topologies")
        return [topology for batch in batches for topology in batch]

    def look_up(self, sequences: Sequence[str]) -> list[Topology]:
        """``predict``, but a bundled protein's topology is read."""
        found = shipped.topologies(sequences, self.method)
        rest = [sequence for sequence, one in zip(sequences, found, strict=True) if not one]
        new = iter(once_each(("topology", self.method), self.predict, rest))
        return [one or next(new) for one in found]

    def topology(
        self, sequence: str, members: Sequence[int] = networks.MEMBERS, probabilities: bool = False
    ) -> Topology:
        """One chain's, from these members alone."""
        return self.read_off(self.decoded(sequence, members), members, probabilities)

    def read_off(
        self, decoded: Decoded, members: Sequence[int], probabilities: bool = False
    ) -> Topology:
        """The topology in these members' ``decoded``."""
        # As in DeepTMHMM, a barrel's last strand comes out in the periplasm.
        labels = re.sub("B$", "P", decoded.labels)
        weights = np.mean([self._member(self.method, n).calibration for n in members], 0)
        return Topology(
            labels.translate(grammar.LETTER_OF_LABEL),
            grammar.SIGNAL_LABELS.get(labels[0], ""),
            labels.find(grammar.OMEGA) + 1 or None,
            float(1 / (1 + np.exp(-weights @ doubts(decoded)))),
            self.method,
            decoded.chances.astype(np.float32) @ grammar.AS_LETTERS if probabilities else None,
        )

    def decoded(self, sequence: str, members: Sequence[int] = networks.MEMBERS) -> Decoded:
        """The last pass over one chain."""
        inputs: dict[str, NDArray] = {
            "letters": networks.letters(sequence),
            "places": networks.places(len(sequence)),
        }
        first, *others = (self._member(FAST, number) for number in members)
        scores, log_weights = first.scores(**inputs), first.log_weights
        prior = _PRIOR[self.method]
        decoded = decode(sequence, scores, log_weights + prior)
        for method, more in ((FAST, others), (ESM, members if self.method == ESM else ())):
            if not more or _settled(decoded, _SURE[method]):
                continue
            in_segment = decoded.chances[:, grammar.SCORED].sum(1)
            if not (parts := stretches.around(in_segment > _WORTH_READING[self.method])):
                break
            rows = np.r_[tuple(parts)]
            read, share = {name: one[rows] for name, one in inputs.items()}, 1 - 1 / len(members)
            if method == ESM:
                model, share = esm.load(networks.LANGUAGE_MODEL), _ESM_SHARE
                read["states"] = np.concatenate(
                    [stretches.states(model, sequence[p]) for p in parts]
                )
                others = [self._member(ESM, number) for number in members]
            # Each member's scores go with its own weights, so both are mixed in the same shares.
            scores[rows] += share * (np.mean([o.scores(**read) for o in others], 0) - scores[rows])
            log_weights = log_weights + share * (
                np.mean([o.log_weights for o in others], 0) - log_weights
            )
            decoded = decode(sequence, scores, log_weights + prior, rows)
        return decoded

    def _member(self, method: str, number: int) -> networks.Member:
        return networks.member(method, number, self._folder)


def _settled(decoded: Decoded, sure: float) -> bool:
    if decoded.mass < sure or "O" not in decoded.labels:
        return decoded.mass >= sure
    cuts, anchor = decoded.chances[:, _CUTS], decoded.chances[:, grammar.PARTS["omega"]].sum()
    cut_is_sure = cuts.sum() < 0.5 or cuts.max() >= _SURE_OF_CUT
    return bool(cut_is_sure and max(anchor, 1 - anchor) >= sure)


def doubts(decoded: Decoded) -> NDArray[np.float64]:
    """What the confidence's log-odds are a weighted sum of."""
    mass = np.clip(decoded.mass, 1e-4, 1 - 1e-4)
    crossing = sum(map(decoded.labels.count, "MB"))
    return np.array([np.log(mass / (1 - mass)), np.log1p(crossing / 20), 1])

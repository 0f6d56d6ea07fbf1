"""The membrane type that a topology implies, in the words of a study's own labels."""

import re
from collections.abc import Sequence

import numpy as np

from protlens.arrays import Floats
from protlens.studies import membrane
from protlens.topology.arrangements import ARRANGEMENTS

_ANY_SINGLE = r"single[- _]?(?:pass|span)(?![- _]*type)"
_MULTI, _LIPID = r"multi[- _]?(?:pass|span)", r"lipid[- _]?(?:chain[- _])?anchor"
# For each arrangement, the first of these patterns that fits any label gives its labels.
_PATTERNS = {
    "globular": [membrane.SOLUBLE_NAME],
    "secreted": [membrane.SOLUBLE_NAME],
    "lipoprotein": [f"lipoprotein|{_LIPID}", "membrane[- _]associated"],
    "GPI-anchored": [rf"\bgpi\b|{_LIPID}", "membrane[- _]associated"],
    "type I": [r"type[- _]?(?:i|1)\b", _ANY_SINGLE],
    "type II": [r"type[- _]?(?:ii|2)\b", _ANY_SINGLE],
    "tail-anchored": [r"type[- _]?(?:iv|4)\b|tail[- _]?anchor", _ANY_SINGLE],
    "type III": [r"type[- _]?(?:iii|3)\b", _ANY_SINGLE],
    "multi-pass": [_MULTI],
    "barrel": ["barrel", _MULTI],
}
# Where an edit that changes the arrangement sends a protein, in a scheme of locations.
_CYTOPLASM, _SECRETED, _SURFACE = (
    "cyto(?:plasm|sol)",
    "secret|extracell",
    "(?:cell|plasma)[- _]?memb",
)
_PLACES = {"globular": _CYTOPLASM, "secreted": _SECRETED}
_PLACES |= dict.fromkeys(["GPI-anchored", "type I", "type II"], _SURFACE)
_FREE = np.isin(ARRANGEMENTS, ["globular", "secreted"])
# No study of animal proteins has examples of these to learn from.
_BACTERIAL = np.isin(ARRANGEMENTS, ["lipoprotein", "barrel"])
_MOVED = 0.35  # the probability that must pass to other types for an edit to count as a change


class Implied:
    """For one label scheme. Unless that is of membrane types, nothing is implied."""

    def __init__(self, label_names: Sequence[str]) -> None:
        self._labels = np.zeros((len(ARRANGEMENTS), len(label_names)), bool)
        self.applies = membrane.names_types(label_names)
        for row, name in zip(self._labels, ARRANGEMENTS if self.applies else (), strict=False):
            for pattern in reversed(_PATTERNS[name]):
                fits = [bool(re.search(pattern, label.lower())) for label in label_names]
                row[:] = fits if any(fits) else row
        self._places = np.array(
            [
                [bool(re.match(_PLACES.get(name, "$^"), one.lower())) for one in label_names]
                for name in ARRANGEMENTS
            ]
        )
        self._locates = self._places.any(1).sum() == len(_PLACES)
        # Arrangements × types: those with the same labels are one type.
        kinds = np.unique(np.c_[self._labels, _FREE], axis=0, return_inverse=True)[1].ravel()
        self._types = np.eye(kinds.max() + 1, dtype=np.float32)[kinds]

    def call(self, chances: Floats) -> tuple[Floats, np.ndarray]:
        """Each label's probability, and the labels of the likeliest type. It may have none."""
        return (chances @ self._labels).clip(0, 1), self._labels[self._likeliest(chances)]

    def changed(self, chances: Floats, before: Floats) -> bool:
        """Whether an edit has made the chain another type."""
        now, then = chances @ self._types, before @ self._types
        moved = np.abs(now - then).sum() / 2
        return bool(self.applies and now.argmax() != then.argmax() and moved > _MOVED)

    def moved(self, chances: Floats, before: Floats) -> bool:
        """Whether it has another arrangement, which matters where the labels are not types."""
        moved = np.abs(chances - before).sum() / 2
        return bool(not self.applies and chances.argmax() != before.argmax() and moved > _MOVED)

    def relocation(self, chances: Floats, before: Floats) -> tuple[Floats, np.ndarray] | None:
        """As ``call``, for locations, where an edit gives or takes a signal or anchor."""
        now, then = chances.argmax(), before.argmax()
        freed_or_anchored = _FREE[now] or ARRANGEMENTS[then] == "secreted"
        if (
            self._locates
            and self.moved(chances, before)
            and freed_or_anchored
            and self._places[now].any()
        ):
            return (chances @ self._places).clip(0, 1), self._places[now]
        return None

    def contradicts(self, chances: Floats, labels: np.ndarray) -> bool:
        """Whether the labels claim another helix or anchor than the likeliest type has, or none."""
        likeliest = self._likeliest(chances)
        if not _FREE[likeliest]:
            return bool(self._labels[likeliest].any() and (self._labels[likeliest] & ~labels).any())
        anchored = self._labels[~_FREE & ~_BACTERIAL]
        return bool((anchored.any(1) & ~(anchored & ~labels).any(1)).any())

    def _likeliest(self, chances: Floats) -> int:
        """An arrangement of the likeliest type."""
        return int(self._types[:, (chances @ self._types).argmax()].argmax())

    def is_bacterial(self, chances: Floats) -> bool:
        """Whether the chain is most likely a barrel or a lipoprotein."""
        return bool(self.applies and _BACTERIAL[chances.argmax()])

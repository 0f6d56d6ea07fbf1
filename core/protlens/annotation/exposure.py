"""Whether a protein can be reached from outside the cell. docs/annotate.md states the rule."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from protlens.studies.human_location import CELL_MEMBRANE, RETICULUM, SECRETED
from protlens.studies.membrane import SOLUBLE
from protlens.topology.segments import Topology

SURFACE, INTRACELLULAR = "cell surface", "intracellular"
EXPOSURES = (SECRETED, SURFACE, INTRACELLULAR)
_RETAINED = re.compile("[KRHQSA][DENQ]E[LF]$")  # KDEL and its like
_LUMENS = (RETICULUM, "Golgi", "lysosome or endosome")
_FAR_INSIDE = ("nucleus", "mitochondrion")
_PERIPHERAL = "membrane-associated"
_UNANCHORED = (SOLUBLE, _PERIPHERAL)
_DOUBTFUL = 0.75  # where the known locations leave room for either answer


class Exposure(NamedTuple):
    """The call, its chance, and the residues outside the cell."""

    exposure: str
    chance: float
    outside: int


def of(sequence: str, topology: Topology, known_type: str, places: Mapping[str, float]) -> Exposure:
    """``places`` has each location's probability, which is 1 for a known one and else 0.

    A ``known_type`` of membrane protein outranks the topology on whether the chain is anchored.
    """
    anchored = bool(topology.spans or topology.gpi_site)
    gpi = "GPI" in known_type if known_type else bool(topology.gpi_site and topology.signal)
    anchored = known_type not in _UNANCHORED if known_type else anchored
    secreted, surface = places.get(SECRETED, 0), places.get(CELL_MEMBRANE, 0)
    kept = max(places.get(place, 0) for place in _LUMENS)
    if gpi:
        exposed, chance = SURFACE, max(surface, secreted, 1 - kept)
    elif anchored:  # one that is only reported secreted was shed from the surface
        exposed, chance = SURFACE, max(surface, secreted * (1 - kept))
    elif (
        not topology.signal
    ):  # some leave the cell without one, but seldom from an organelle or a membrane
        inside = max(places.get(place, 0) for place in _FAR_INSIDE)
        elsewhere = max([0, *(p for place, p in places.items() if place != SECRETED)])
        inside = max(inside, known_type == _PERIPHERAL)
        exposed = SECRETED
        chance = secreted * (1 - _DOUBTFUL * inside) * (1 - (1 - _DOUBTFUL) * elsewhere)
    elif _RETAINED.search(sequence) and places.get(RETICULUM, 0) >= 0.5:
        exposed, chance = SECRETED, 1 - places[RETICULUM]
    else:
        exposed = SECRETED if secreted >= surface else SURFACE
        chance = max(secreted, surface)
    if chance < 0.5:
        return Exposure(INTRACELLULAR, 1 - chance, 0)
    mature = topology.letters[topology.signal_end or 0 : topology.gpi_site]
    return Exposure(exposed, chance, mature.count("O") if anchored and not gpi else len(mature))

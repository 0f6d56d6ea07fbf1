"""How a sequence differs from the known protein that it is close to, and what that changes."""

import re
from itertools import groupby

import pandas as pd

from protlens.homology.alignment import operations

_COMPARED = ["exposure", "residues_outside", "membrane_type", "topology", "signal_end"]
_COMPARED += ["segments", "gpi_site", "location"]
_SPELT_OUT = 12  # inserted residues


def edits(wild_type: str, sequence: str) -> list[str]:
    """In HGVS's one-letter form, counted along the wild type.

    >>> edits("MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ", "MKTAYIAKQRQMSFVKSHFSRQLEERLGL")
    ['I12M', 'I30_Q33del']
    """
    found, here, there = [], 0, 0

    def residue(at: int) -> str:
        return f"{wild_type[at]}{at + 1}"

    for kind, run in groupby(re.sub("[MX]", "M", operations(wild_type, sequence))):
        size = len(list(run))
        if kind == "M":
            pairs = enumerate(sequence[there : there + size], here)
            found += [residue(at) + new for at, new in pairs if wild_type[at] != new]
        elif kind == "D":
            found.append(residue(here) + f"_{residue(here + size - 1)}" * (size > 1) + "del")
        else:
            added = sequence[there : there + size] if size <= _SPELT_OUT else f"({size})"
            if 0 < here < len(wild_type):
                found.append(f"{residue(here - 1)}_{residue(here)}ins{added}")
            else:
                found.append(f"{size} residues added at the {'C' if here else 'N'} terminus")
        here, there = here + size * (kind != "I"), there + size * (kind != "D")
    return found


def changes(wild_type: pd.Series, own: pd.Series) -> pd.DataFrame:
    """``answer, wild_type, this_sequence`` where two rows of answers differ."""
    both = pd.DataFrame({"wild_type": wild_type, "this_sequence": own}).loc[_COMPARED]
    both = both.astype(object).fillna("").astype("str")
    sets = both.map(lambda cell: set(cell.split("; ")))
    return both[sets["wild_type"] != sets["this_sequence"]].reset_index(names="answer")

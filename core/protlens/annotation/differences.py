"""How a sequence differs from the known protein that it is close to, and what that changes."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile

import pandas as pd

_COMPARED = ["exposure", "residues_outside", "membrane_type", "topology", "signal_end"]
_COMPARED += ["segments", "gpi_site", "location"]
_WORD = 5  # residues
_SPELT_OUT = 12  # inserted residues


def edits(wild_type: str, sequence: str) -> list[str]:
    """In HGVS's one-letter form, counted along the wild type.

    >>> edits("MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ", "MKTAYIAKQRQMSFVKSHFSRQLEERLGL")
    ['I12M', 'I30_Q33del']
    """
    found = []

    def span(first: int, last: int) -> str:
        return "_".join(f"{wild_type[at]}{at + 1}" for at in dict.fromkeys([first, last]))

    for start, stop, new in _stretches(wild_type, sequence):
        added = new if len(new) <= _SPELT_OUT else f"({len(new)})"
        if stop - start == len(new):
            found += [span(at, at) + to for at, to in enumerate(new, start) if wild_type[at] != to]
        elif start < stop:
            found.append(f"{span(start, stop - 1)}del{added and 'ins'}{added}")
        elif 0 < start < len(wild_type):
            found.append(f"{span(start - 1, start)}ins{added}")
        else:
            found.append(f"{added} added at the {'C' if start else 'N'} terminus")
    return found


def _stretches(wild_type: str, sequence: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch of the wild type that differs, and what stands in its place."""
    # Matching words, and not residues, is quick and passes over what is alike by chance.
    old_words, new_words = (
        [one[at : at + _WORD] for at in range(len(one) - _WORD + 1)]
        for one in (wild_type, sequence)
    )
    here = there = 0
    for start, theirs, size in SequenceMatcher(
        None, old_words, new_words, autojunk=False
    ).get_matching_blocks():
        end = (start + size + _WORD - 1, theirs + size + _WORD - 1)
        overlap = max(here - start, there - theirs, 0)
        if not size:
            start, theirs, overlap = len(wild_type), len(sequence), 0
        if (here, there) != (start + overlap, theirs + overlap):
            old, new = wild_type[here : start + overlap], sequence[there : theirs + overlap]
            same = _shared(old, new)
            last = _shared(old[same:][::-1], new[same:][::-1])
            yield here + same, here + len(old) - last, new[same : len(new) - last]
        here, there = end


def _shared(one: str, other: str) -> int:
    """How many first residues are the same."""
    return sum(takewhile(bool, map(str.__eq__, one, other, strict=False)))


def changes(wild_type: pd.Series, own: pd.Series) -> pd.DataFrame:
    """``answer, wild_type, this_sequence`` where two rows of answers differ."""
    both = pd.DataFrame({"wild_type": wild_type, "this_sequence": own}).loc[_COMPARED]
    both = both.astype(object).fillna("").astype("str")
    sets = both.map(lambda cell: set(cell.split("; ")))
    return both[sets["wild_type"] != sets["this_sequence"]].reset_index(names="answer")

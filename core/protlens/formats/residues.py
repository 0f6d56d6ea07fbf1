"""A protein sequence as people write it, made clean or else said to be something else."""

import string
from collections.abc import Sequence

from protlens.formats import limits

EMPTY = "the sequence is empty"
NUCLEOTIDE = "a nucleotide sequence, not a protein; translate it first"
TOO_LONG = f"longer than the limit of {limits.RESIDUES:,} residues"

_UPPER = bytes.maketrans(string.ascii_lowercase.encode(), string.ascii_uppercase.encode())
_LETTERS = bytes(byte if byte == 0 or 65 <= byte <= 90 else ord("?") for byte in _UPPER)
# Line breaks, the gaps of an alignment and the position numbers of a GenBank record.
_LAYOUT = f"{string.whitespace}{string.digits}-.".encode()


def clean(text: str) -> tuple[str, str]:
    """The residues in upper case and no problem, or else nothing and the problem."""
    residues = text.encode().translate(_UPPER, _LAYOUT)
    if not residues.isalpha():
        # A stop within the chain is a read-through or a selenocysteine: an unknown residue.
        residues = "".join(residues.decode().split()).strip("*").replace("*", "X").encode()
        if not residues:
            return "", EMPTY
        if not residues.isalpha():
            odd = next(c for c in residues.decode() if c not in string.ascii_uppercase)
            return "", f"not a protein sequence: it holds {odd!r}"
    sequence = residues.decode()
    if "L" not in sequence and "E" not in sequence and _is_nucleotide(residues):
        return "", NUCLEOTIDE
    return ("", TOO_LONG) if len(sequence) > limits.RESIDUES else (sequence, "")


def clean_all(texts: Sequence[str]) -> tuple[list[str], dict[int, str]]:
    """``clean`` for many at once: the sequences, and the problems by position."""
    joined = "\0".join(texts).encode().translate(_LETTERS, _LAYOUT).decode()
    sequences, problems = joined.split("\0")[: len(texts)], {}
    for index, sequence in enumerate(sequences):
        if "?" in sequence or "L" not in sequence or len(sequence) > limits.RESIDUES:
            sequences[index], problem = clean(texts[index])
            if problem:
                problems[index] = problem
    return sequences, problems


def _is_nucleotide(residues: bytes) -> bool:
    others = residues.translate(None, b"ACGTUN")
    return len(others) <= 0.1 * len(residues) and not others.translate(None, b"RYKMSWBDHVX")

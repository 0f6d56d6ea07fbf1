"""FASTA, with what UniProt, NCBI and Ensembl put in a header."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from protlens.formats import limits, residues
from protlens.formats.source import Block

_HEADER = re.compile(r"^[^\S\n]*>", re.MULTILINE)
_RECORD = re.compile(r"^>.*\n[A-Za-z*]+$", re.MULTILINE)
_INDENTED = re.compile(r"\n[^\S\n]+>")
_COMMENT = re.compile(r"^[;#`].*", re.MULTILINE)
_TAXON = re.compile(r" (?:OX|TaxID)=([0-9]{1,9})\b")
_ORGANISM = re.compile(r" OS=(.*?)(?= [A-Z]{2}=|$)| \[([A-Z][a-z]+ [^][=]+)\]$")
_GENE = re.compile(r" (?:GN=|gene_symbol:|\[gene=)([^\s\]]+)")
_FIELD = re.compile(r" (?:[A-Z]{2}=|\[|pep )")
_ROOM = 4 * limits.RESIDUES  # characters that the longest sequence may take, layout included


class Entry(NamedTuple):
    line: int
    id: str
    description: str
    sequence: str
    problem: str


def recognises(block: Block) -> bool:
    return bool(_HEADER.search(block.text, 0, 100_000))


def has_records(block: Block) -> bool:
    """Stricter than ``recognises``: a table's ids may have been copied with their '>'."""
    return bool(_RECORD.search(block.text, 0, 100_000))


def entries(blocks: Iterable[Block]) -> Iterator[Entry]:
    """Every record, in order. What comes before the first header is passed over."""
    pending, line = "", 0  # the last record so far, which the next block may continue
    for block in blocks:
        text = f"\n{block.text[:-1]}"
        if text.count(">") != text.count("\n>"):
            text = _INDENTED.sub("\n>", text)
        continued, *records = text.split("\n>")
        if len(pending.partition("\n")[2]) <= _ROOM:
            pending += continued
        at = block.line + continued.count("\n")
        for record in records:
            if line:
                yield _entry(line, pending)
            pending, line = record, at
            at += record.count("\n") + 1
    if line:
        yield _entry(line, pending)


def _entry(line: int, record: str) -> Entry:
    header, _, body = record.partition("\n")
    name, *description = header.replace("\xa0", " ").split(None, 1) or [""]
    sequence, problem = residues.clean(body)
    if problem and _COMMENT.search(body):
        sequence, problem = residues.clean(_COMMENT.sub("", body))
    if len(body) > _ROOM and not problem:
        sequence, problem = "", residues.TOO_LONG
    return Entry(line, name, "".join(description).strip(), sequence, problem)


def taxon(description: str) -> int | None:
    found = _TAXON.search(f" {description}")
    return int(found[1]) if found else None


def organism(description: str) -> str:
    found = _ORGANISM.search(f" {description}")
    return found[1] or found[2] or "" if found else ""


def gene(description: str) -> str:
    found = _GENE.search(f" {description}")
    return found[1] if found else ""


def protein_name(description: str) -> str:
    return _FIELD.split(f" {description}", 1)[0].strip()

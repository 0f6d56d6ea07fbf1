"""FASTA, with what UniProt, NCBI and Ensembl put in a header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from protlens.formats import limits, residues
from protlens.formats.source import Block

_HEADER = re.compile(r"^[^\S\n]*>", re.MULTILINE)
_RECORD = re.compile(r"^>.*\n[A-Za-z*]+$", re.MULTILINE)
_INDENTED = re.compile(r"\n[^\S\n]+>")
_COMMENT = re.compile(r"^[;#`].*", re.MULTILINE)
_FIELDS = {
    "id": r"^\s*(?P<x>\S+)",
    "name": r"^\s*\S+\s+(?P<x>[^[=]*?)\s*(?:\b[A-Za-z]{1,5}=|\[|\bpep |$)",
    "gene": r" (?:GN=|gene_symbol:|\[gene=)(?P<x>[^\s\]]+)",
    "locus": r" (?:gene:|locus=|\[locus_tag=)(?P<x>[^\s\]]+)",
    "taxon": r" (?:OX|TaxID)=(?P<x>[0-9]{1,9})\b",
    "organism": r" (?:OS=|\[)(?P<x>[A-Z][a-z]+ [^][=]*?)(?: [A-Z]{2}=|\]?\s*$)",
}
_ROOM = 4 * limits.RESIDUES  # characters that the longest sequence may take, layout included


class Batch(NamedTuple):
    """Records, a list a field."""

    lines: list[int]
    headers: list[str]
    sequences: list[str]
    problems: dict[int, str]  # by position


def recognises(block: Block) -> bool:
    return bool(_HEADER.search(block.text, 0, 100_000))


def has_records(block: Block) -> bool:
    """Stricter than ``recognises``: a table's ids may have been copied with their '>'."""
    return bool(_RECORD.search(block.text, 0, 100_000))


def batches(blocks: Iterable[Block]) -> Iterator[Batch]:
    """Every record, in order. What comes before the first header is passed over."""
    pending, line = "", 0  # the last record so far, which the next block may continue
    for block in blocks:
        text = f"\n{block.text[:-1]}"
        continued, *records = text.split("\n>")
        if text.count(">") > len(records):
            continued, *records = _INDENTED.sub("\n>", text).split("\n>")
        if len(pending.partition("\n")[2]) <= _ROOM:
            pending += continued
        if records:
            heights = (record.count("\n") + 1 for record in records[:-1])
            lines = list(accumulate(heights, initial=block.line + continued.count("\n")))
            if line:
                records, lines = [pending, *records], [line, *lines]
            pending, line = records.pop(), lines.pop()
            if records:
                yield _batch(lines, records)
    if line:
        yield _batch([line], [pending])


def _batch(lines: list[int], records: list[str]) -> Batch:
    headers, _, bodies = zip(*[record.partition("\n") for record in records], strict=True)
    sequences, problems = residues.clean_all(bodies)
    for index in [index for index in problems if _COMMENT.search(bodies[index])]:
        sequences[index], problems[index] = residues.clean(_COMMENT.sub("", bodies[index]))
    for index in [index for index, body in enumerate(bodies) if len(body) > _ROOM]:
        sequences[index], problems[index] = "", residues.TOO_LONG
    return Batch(lines, list(headers), sequences, {i: why for i, why in problems.items() if why})


def fields(headers: Sequence[str], *names: str) -> list[pa.Array]:
    """Any of id, name, gene, locus, taxon and organism, from each header; empty if absent."""
    text = pc.replace_substring(pa.array(headers, pa.string()), "\xa0", " ")
    found = (pc.extract_regex(text, _FIELDS[name]) for name in names)
    return [pc.fill_null(pc.struct_field(column, 0), "") for column in found]

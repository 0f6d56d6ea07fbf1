"""Whatever a user gives the predictor, as a stream of records."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice

from protlens.errors import InputError
from protlens.formats import fasta, ids, residues
from protlens.formats.source import Block, Source, blocks, name_of

QUERY = "query"  # the id of a sequence, or of a list of domains, that came without one

_WORD = re.compile(r"""[^\s,;"]+""")
_SEQUENCE = re.compile(r"[A-Za-z*-]{20,}")  # longer than any id that has no digit
_GROUPED = re.compile(r"(?:[0-9]+ +)?[A-Za-z]{10} [A-Za-z]{10}\b")  # GenBank and UniProt text
_MD5 = re.compile(r"[0-9a-fA-F]{32}")
_HEADING = re.compile(
    r"(?:(?:uniprot|protein|gene)[ _]?)?(?:id|accession|entry|name|symbol)s?|(?:protein|gene)s?"
    r"|uniprot|sep=",
    re.IGNORECASE,
)
_ABSENT = {"-", "none", "na", "null"}


@dataclass(frozen=True, slots=True)
class Record:
    """A protein to predict for. With only an ``id``, it has yet to be looked up."""

    id: str
    sequence: str = ""
    domains: tuple[str, ...] = ()
    taxon: int | None = None
    organism: str = ""
    problem: str = ""  # why it cannot be used, if so


def read(source: Source) -> Iterator[Record]:
    """The records in FASTA, a bare sequence, a list of ids or of domains, or a domain table."""
    stream = (block for block in blocks(source) if not block.text.isspace())
    empty = True
    for first in islice(stream, 1):
        parse = _from_fasta if fasta.recognises(first) else _from_lines
        for record in parse(chain([first], stream)):
            empty = False
            yield record
    if empty:
        raise InputError(f"There is no protein in {name_of(source)}. Give FASTA, ids or domains.")


def read_text(text: str) -> Iterator[Record]:
    return read(io.BytesIO(text.encode(errors="replace")))


def _from_fasta(stream: Iterable[Block]) -> Iterator[Record]:
    stream = iter(stream)
    first = next(stream)
    above = first.text.partition(">")[0]
    if _starts_sequence(above.strip()):
        yield _sequence(QUERY, above, first.line)
    for line, name, description, sequence, problem in fasta.entries(chain([first], stream)):
        yield Record(
            name or f"line {line}",
            sequence,
            taxon=fasta.taxon(description) if description else None,
            organism=fasta.organism(description) if description else "",
            problem=problem and f"line {line}: {problem}",
        )


def _from_lines(stream: Iterable[Block]) -> Iterator[Record]:
    lines = (
        (number, line.strip())
        for block in stream
        for number, line in enumerate(block.text[:-1].split("\n"), block.line)
        if not line.startswith(("#", "```"))
    )
    # Blank lines part bare sequences, whose own lines may be of any length.
    count = 0
    for filled, group in groupby(lines, lambda line: bool(line[1])):
        if not filled:
            continue
        first = next(group)
        paragraph = chain([first], group)  # noqa: B031
        if _starts_sequence(first[1]):
            for start, text in _bare_sequences(paragraph):
                count += 1
                yield _sequence(QUERY if count == 1 else f"{QUERY} {count}", text, start)
        else:
            yield from _merged(chain.from_iterable(_records(*line) for line in paragraph))


def _starts_sequence(line: str) -> bool:
    return bool(_SEQUENCE.fullmatch(line.partition("\n")[0].strip()) or _GROUPED.match(line))


def _bare_sequences(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """One sequence if the lines are wrapped to a width, otherwise one on each line."""
    head = list(islice(lines, 20_000))
    widths = [len(line) for _, line in head]
    wrapped = len(set(widths[:-1])) == 1 and widths[-1] <= widths[0] <= 200
    if wrapped or max(widths) <= 100:
        yield head[0][0], "".join(line for _, line in head)
    else:
        yield from chain(head, lines)


def _sequence(name: str, text: str, line: int) -> Record:
    sequence, problem = residues.clean(text)
    return Record(name, sequence, problem=problem and f"line {line}: {problem}")


def _records(number: int, line: str) -> Iterator[tuple[Record, bool]]:
    """A line's records, each with whether the next line may add domains to it."""
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) >= 11 and _MD5.fullmatch(cells[1]):  # InterProScan
        entries = [ids.domain(cell) for cell in cells[11:12] if cell.lower() not in _ABSENT]
        yield Record(cells[0], domains=tuple(filter(None, entries))), True
        return
    if len(cells) == 6 and ids.INTERPRO.fullmatch(cells[1]) and cells[5].isdigit():  # protein2ipr
        yield Record(cells[0], domains=(cells[1].upper(),)), True
        return
    words = _WORD.findall(line)
    if not words or (number == 1 and _HEADING.fullmatch(re.split("[\t,;]", line)[0].strip('" '))):
        return
    domains = tuple(word for word in map(ids.domain, words) if ids.DOMAIN.fullmatch(word))
    sequences = [word for word in words if _SEQUENCE.fullmatch(word)]
    named = not ids.DOMAIN.fullmatch(ids.domain(words[0])) and words[0] not in sequences
    if domains or sequences:
        found = _sequence("", "".join(sequences), number) if sequences else Record("")
        name = words[0] if named else QUERY
        yield Record(name, found.sequence, domains, problem=found.problem), not sequences
        return
    for word in words:
        problem = f"line {number}: {ids.DATE_PROBLEM}" if ids.DATE.fullmatch(word) else ""
        yield Record(word, problem=problem), False


def _merged(records: Iterable[tuple[Record, bool]]) -> Iterator[Record]:
    """One record for a protein whose domains take several lines."""
    for (name, open_ended), group in groupby(records, lambda pair: (pair[0].id, pair[1])):
        if open_ended:
            domains = chain.from_iterable(record.domains for record, _ in group)
            yield Record(name, domains=tuple(dict.fromkeys(domains)))
        else:
            yield from (record for record, _ in group)

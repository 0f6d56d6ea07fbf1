"""Whatever a user gives the predictor, as a stream of records."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice, takewhile

from protlens.errors import InputError
from protlens.formats import fasta, ids, residues
from protlens.formats.source import Block, Source, blocks, name_of

QUERY = "query"  # the id of a sequence, or of a list of domains, that came without one

_WORD = re.compile(r"""[^\s,;"]+""")
_SEQUENCE = re.compile(r"[A-Za-z*-]{20,}")  # longer than any id that has no digit
_GROUPED = re.compile(r"(?:[0-9]+ +)?[A-Za-z]{10} [A-Za-z]{10}\b")  # GenBank and UniProt text
_HEADING = re.compile(
    r"(?:(?:uniprot|protein|gene)[ _]?)?(?:id|accession|entry|name|symbol)s?|(?:protein|gene)s?"
    r"|uniprot",
    re.IGNORECASE,
)
_IS_DATA = re.compile(f"{ids.ACCESSION.pattern}|{ids.DOMAIN.pattern}", re.IGNORECASE).fullmatch
# Words of a title. Not "gene", "protein" or "of", which follow an id as its description.
_PROSE = re.compile(
    r"\b(?:my|genes|proteins|ids|accessions|candidates|hits|list|table|results|report|export)\b",
    re.IGNORECASE,
)
_TITLE = 10  # lines that may stand above a header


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
    for batch in fasta.batches(chain([first], stream)):
        fields = [batch.sequences, *fasta.fields(batch.headers, "id", "taxon", "organism")]
        rows = zip(batch.lines.tolist(), *(field.to_pylist() for field in fields), strict=True)
        for index, (line, sequence, name, taxon, organism) in enumerate(rows):
            problem = batch.problems.get(index, "")
            yield Record(
                name or f"line {line}",
                "" if problem else sequence,
                (),
                int(taxon) if taxon else None,
                organism,
                problem and f"line {line}: {problem}",
            )


def _from_lines(stream: Iterable[Block]) -> Iterator[Record]:
    lines = (
        (number, line.strip())
        for block in stream
        for number, line in enumerate(block.text[:-1].split("\n"), block.line)
        if not line.startswith(("#", "```", "sep="))
    )
    top = list(islice(lines, _TITLE))
    skipped, column = _header([line for _, line in top])
    # Blank lines part bare sequences, whose own lines may be of any length.
    count = 0
    for filled, group in groupby(chain(top[skipped:], lines), lambda line: bool(line[1])):
        if not filled:
            continue
        first = next(group)
        paragraph = chain([first], group)  # noqa: B031
        if _starts_sequence(first[1]):
            for start, text in _bare_sequences(paragraph):
                count += 1
                yield _sequence(QUERY if count == 1 else f"{QUERY} {count}", text, start)
        else:
            yield from _merged(chain.from_iterable(_records(*line, column) for line in paragraph))


def _cells(line: str) -> list[str]:
    separator = re.search("\t" if "\t" in line else "[,;]", line)
    if separator and '"' in line and len(line) < csv.field_size_limit():
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator[0]))]
    return [cell.strip(' "') for cell in (line.split(separator[0]) if separator else [line])]


def _header(lines: list[str]) -> tuple[int, int | None]:
    """How many lines are title and header, and which column a header says is the id."""
    for index, line in enumerate(lines):
        cells = _cells(line)
        if ids.is_interproscan(cells) or ids.is_protein2ipr(cells):
            return index, None
        if named := [column for column, cell in enumerate(cells) if _HEADING.fullmatch(cell)]:
            return index + 1, named[0] if len(cells) > 1 else None
        words = _WORD.findall(line)
        if len(words) == 1 or any(map(_IS_DATA, words)):
            break
    titles = list(takewhile(_is_title, lines))
    return len(titles) * any(lines[len(titles) :]), None


def _is_title(line: str) -> bool:
    """An id beside its description is none, since it has two cells or begins with the id."""
    words = _WORD.findall(line)
    return not words or (
        len(list(filter(None, _cells(line)))) == 1 < len(words)
        and words[0].rstrip(".:").isalpha()
        and bool(_PROSE.search(line))
        and not any(_IS_DATA(word) or _SEQUENCE.fullmatch(word) for word in words)
    )


def _starts_sequence(line: str) -> bool:
    first = line.partition("\n")[0].strip()
    return bool(
        _SEQUENCE.fullmatch(first)
        or _GROUPED.match(line)
        or residues.THREE_LETTERS.fullmatch(first)
    )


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


def _records(number: int, line: str, column: int | None) -> Iterator[tuple[Record, bool]]:
    """A line's records, each with whether the next line may add domains to it."""
    cells = _cells(line)
    if (scan := ids.is_interproscan(cells)) or ids.is_protein2ipr(cells):
        entries = filter(ids.INTERPRO.fullmatch, cells[11:12] if scan else cells[1:2])
        yield Record(cells[0] or QUERY, domains=tuple(map(str.upper, entries))), True
        return
    words = _WORD.findall(line)
    domains = tuple(word for word in map(ids.domain, words) if ids.DOMAIN.fullmatch(word))
    sequences = [word for word in words if _SEQUENCE.fullmatch(word)]
    if column is not None:
        words = list(filter(None, cells[column : column + 1]))
    if domains or sequences:
        found = _sequence("", "".join(sequences), number) if sequences else Record("")
        names = (
            word for word in words if word not in sequences and ids.domain(word) not in domains
        )
        yield (
            Record(next(names, QUERY), found.sequence, domains, problem=found.problem),
            not sequences,
        )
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

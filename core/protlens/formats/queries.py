"""Whatever a user gives the predictor, as a stream of records: one for each row or sequence."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, groupby, islice, repeat

from protlens.errors import InputError
from protlens.formats import bare, fasta, id_column, ids, query_columns, residues
from protlens.formats.id_column import Known, Recognise
from protlens.formats.opening import Text, text_of
from protlens.formats.source import Block, Source
from protlens.formats.table import Row, Table, number

QUERY = "query"  # the id of a sequence, or of a list of domains, that came without one

_BLOCK = 1 << 20  # characters
_SYMBOL = re.compile(r"[A-Z]\S*[0-9]\S*")
_ITEM = re.compile(r"[^\s,]+")  # of a list, in which a protein group stays whole


@dataclass(frozen=True, slots=True)
class Record:
    """A protein to predict for. With only an ``id``, it has yet to be looked up."""

    id: str
    sequence: str = ""
    domains: tuple[str, ...] = ()
    taxon: int | None = None
    organism: str = ""
    problem: str = ""  # why it cannot be used, if so
    remark: str = ""  # what to tell the user of how it was read
    artefact: str = ""  # 'decoy' or 'contaminant', if its row is marked as one
    cells: tuple[str, ...] = ()  # its row of a table, as written, where ``Reading.whole`` asks


@dataclass
class Reading:
    """How a table of ids is to be read. ``notes`` then says which sheet and column were."""

    recognise: Recognise = id_column.by_shape
    id_column: str | None = None
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)
    whole: bool = False  # keep each row's cells, and give a record for every row
    header: list[str] = field(default_factory=list)  # then set, if the input is a table
    id_position: int | None = None  # and which of its columns has the ids


def read(source: Source, reading: Reading | None = None) -> Iterator[Record]:
    """The records in a file of sequences, a list or table of ids, or a table of domains."""
    reading = reading or Reading()
    with text_of(source, _BLOCK, reading.sheet) as text:
        reading.notes[:] = text.notes
        if not re.search(r"^\s*[^#`\s]", text.first.text, re.MULTILINE):
            raise InputError(f"There is no protein in {text.file}. Give FASTA, ids or domains.")
        if fasta.recognises(text.first):
            yield from _from_fasta(text)
        elif bare.recognises(text.first):
            yield from _from_bare(text)
        else:
            yield from _from_table(Table(text.file, text.blocks), text.first, reading)


def read_text(text: str, reading: Reading | None = None) -> Iterator[Record]:
    """The records in what a user typed or pasted."""
    return read(io.BytesIO(text.encode(errors="replace")), reading)


def read_table(source: Source, reading: Reading) -> Iterator[Record]:
    """The records of a table whose first row is known to be its header."""
    with text_of(source, _BLOCK) as text:
        table = Table(text.file, text.blocks)
        table.take_header(table.sample[0])
        yield from _from_columns(table, id_column.known_cells(table, reading.recognise), reading)


def of_text(text: str, line: int, names: Iterator[str]) -> Record:
    """The record of one id, sequence or list of domains. Any but an id takes the next name."""
    if text.startswith(">"):
        header, _, letters = text[1:].partition("\n")
        return of_sequence(next(iter(header.split()), "") or next(names), letters)
    if bare.starts_sequence(text.partition("\n")[0].strip()):
        return of_sequence(next(names), text)
    if (domains := ids.domains_in(text)) and len(domains) == len(re.findall(r"[^\s,;|]+", text)):
        return Record(next(names), domains=domains)
    return _of_id(text, line)


def of_sequence(name: str, text: str, line: int = 0) -> Record:
    """A record of the sequence as a user wrote it, or of why it is none."""
    sequence, problem = residues.clean(text)
    stopped = sequence and "*" in text and re.search(residues.STOP, text)
    where = f"line {line}: " * bool(line and problem)
    return Record(name, sequence, problem=where + problem, remark=residues.STOPPED * bool(stopped))


def _of_id(text: str, line: int) -> Record:
    if not text:
        return Record(f"line {line}", problem="the row has no id")
    return Record(text, problem=f"line {line}: {ids.DATE_PROBLEM}" * bool(ids.DATE.fullmatch(text)))


def unnamed() -> Iterator[str]:
    """Ids for sequences that came without one."""
    return chain([QUERY], (f"{QUERY} {index}" for index in count(2)))


def _from_fasta(text: Text) -> Iterator[Record]:
    above = text.first.text.partition(">")[0].strip()
    if above and bare.recognises(Block(1, 1, f"{above}\n")):
        yield of_sequence(QUERY, above, text.first.line)
    for batch in fasta.batches(text.blocks):
        fields = [batch.sequences, *fasta.fields(batch.headers, "id", "taxon", "organism")]
        rows = zip(batch.lines.tolist(), *(field.to_pylist() for field in fields), strict=True)
        stopped = set(batch.stopped)
        for index, (line, sequence, name, taxon, organism) in enumerate(rows):
            problem = batch.problems.get(index, "")
            yield Record(
                name or f"line {line}",
                "" if problem else sequence,
                (),
                int(taxon) if taxon else None,
                organism,
                problem and f"line {line}: {problem}",
                residues.STOPPED * (index in stopped),
            )


def _from_bare(text: Text) -> Iterator[Record]:
    names = unnamed()
    for line, name, letters in bare.chains(text.file, text.first, text.blocks):
        yield of_sequence(name or next(names), letters, line) if letters else _of_id(name, line)


def _from_table(table: Table, first: Block, reading: Reading) -> Iterator[Record]:
    if any(map(_of_match, table.sample)):
        table.skip_title(lambda row: not _of_match(row))
        return _merged(_of_match(row) or _of_id(row.cells[0], row.line) for row in table.rows())
    known = id_column.known_cells(table, reading.recognise)
    if not reading.id_column and _is_list(table, known):
        # "A;B" is a protein group, and "A; B" two ids.
        glue = ";" if table.separator == ";" and "; " not in first.text else " "
        items = ((row.line, _ITEM.findall(glue.join(row.cells))) for row in table.rows())
        return (_of_id(item.strip(";[]{}()'\""), line) for line, found in items for item in found)
    if table.separator in " ;" and _is_one_column(table, known):
        table.join_cells()
        known = id_column.known_cells(table, reading.recognise)
    id_column.settle_header(table, known, reading.id_column)
    if not table.header and any(map(ids.domains_in, (" ".join(row.cells) for row in table.sample))):
        return _merged(map(_of_domain_list, table.rows()))
    return _from_columns(table, known, reading)


def _of_match(row: Row) -> Record | None:
    """The record of a row of InterProScan's TSV or of protein2ipr."""
    if not ((scan := ids.is_interproscan(row.cells)) or ids.is_protein2ipr(row.cells)):
        return None
    entries = filter(ids.INTERPRO.fullmatch, [row.cell(11 if scan else 1)])
    return Record(row.cells[0] or QUERY, domains=tuple(map(str.upper, entries)))


def _of_domain_list(row: Row) -> Record:
    text = " ".join(row.cells)
    words = [word for word in _ITEM.findall(text) if not ids.domains_in(word)]
    letters = "".join(filter(bare.SEQUENCE.fullmatch, words))
    name = next((word for word in words if not bare.SEQUENCE.fullmatch(word)), QUERY)
    record = of_sequence(name, letters, row.line) if letters else _of_id(name, row.line)
    return replace(record, domains=ids.domains_in(text))


def _merged(records: Iterable[Record]) -> Iterator[Record]:
    """One record for a protein whose domains take several rows."""
    for _, group in groupby(records, lambda record: record.id):
        first, *rest = group
        domains = chain(first.domains, *(record.domains for record in rest))
        yield replace(first, domains=tuple(dict.fromkeys(domains)))


def _is_list(table: Table, known: Known) -> bool:
    """Whether a line's cells are ids of different proteins, and not one protein's columns."""
    words = [word for row in table.sample for word in _ITEM.findall(" ".join(row.cells))]
    if any(ids.domains_in(word) or bare.SEQUENCE.fullmatch(word) for word in words):
        return False
    if len(table.sample) == 1:
        headed = any(
            id_column.is_heading(word) and not id_column.is_firm(word, known)
            for word in table.sample[0].cells
        )
        return not headed and all(number(word) is None or word.isdecimal() for word in words)
    return table.separator in ", " and _more_ids(table, known)


def _is_one_column(table: Table, known: Known) -> bool:
    """Whether the spaces are those of a few titles, or the semicolons those of protein groups."""
    return table.width == 1 if table.separator == " " else _more_ids(table, known)


def _more_ids(table: Table, known: Known) -> bool:
    """Whether there is no header, and most cells after a row's first are other proteins' ids."""
    rows = [row.cells for row in table.sample if len(row.cells) > 1]
    even = len({len(row.cells) for row in table.sample}) == 1

    def is_other(first: str, cell: str) -> bool:
        plausible = id_column.is_firm(cell, known) or (
            not even and (cell in known or _SYMBOL.fullmatch(cell))
        )
        numbers = number(first) is not None or number(cell) is not None
        return bool(plausible) and not numbers and id_column.differ(known, first, cell) is not False

    others = [is_other(first, cell) for first, *rest in rows for cell in rest]
    top = next(iter(rows), [])
    headed = not any(id_column.is_firm(cell, known) for cell in top)
    headed &= even or any(map(id_column.is_heading, top))
    return not headed and 2 * sum(others) > len(others)


def _from_columns(table: Table, known: Known, reading: Reading) -> Iterator[Record]:
    columns = query_columns.find(table, known, reading.id_column)
    if columns.id is not None and max(len(table.header), table.width) > 1:
        reading.notes.append(f"The ids are those of {id_column.describe(table, columns.id)}.")
    names = repeat(QUERY) if columns.sequence is None else unnamed()

    if reading.whole:
        width = max(len(table.header), *(len(row.cells) for row in table.sample))
        unnamed_columns = ("id" if n == columns.id else f"column {n + 1}" for n in range(width))
        reading.header = [*table.header, *islice(unnamed_columns, len(table.header), None)]
        reading.id_position, table.written = columns.id, {}

    def record(row: Row) -> Record:
        name = next(names) if columns.id is None else row.cell(columns.id)
        letters = "" if columns.sequence is None else row.cell(columns.sequence)
        if letters or (columns.sequence is not None and not columns.resolves):
            found = of_sequence(name or f"line {row.line}", letters, row.line)
        else:
            found = _of_id(name, row.line)
        if table.written is not None:
            cells = table.written.pop(row.line, row.cells)
            if any(map(str.strip, cells[len(reading.header) :])):
                raise table.error(row.line, "the row has more cells than those at the top.")
            found = replace(found, cells=tuple(cells[: len(reading.header)]))
        domains = ids.domains_in(" ".join(map(row.cell, columns.domains)))
        organism, artefact = columns.organism_of(row), columns.artefact_of(row)
        if domains or organism or artefact:
            return replace(found, domains=domains, organism=organism, artefact=artefact)
        return found

    records = map(record, table.rows())
    if reading.whole:
        return chain(records, _passed_over(table, reading))
    long_form = columns.domains and len(table.header) <= 2
    return _merged(records) if long_form else records


def _passed_over(table: Table, reading: Reading) -> Iterator[Record]:
    """No record, but a note at the end on the lines that are not rows."""
    if lines := sorted([*table.titles, *table.comments]):
        some = ", ".join(map(str, lines[:10])) + ", ..." * (len(lines) > 10)
        reading.notes.append(f"Titles and comments are not rows, and are left out: line {some}.")
    yield from ()

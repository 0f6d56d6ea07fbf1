"""Choosing the reader for a file, from what it is wanted for and what it holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from protlens.errors import InputError
from protlens.formats import (
    aliases,
    annotations,
    arff,
    domains,
    fasta,
    gmt,
    ids,
    labels,
    limits,
    network,
    sequences,
    uniprot,
    vectors,
    workbook,
)
from protlens.formats.contents import Contents
from protlens.formats.source import Block, Source, blocks_of, name_of, unpacked
from protlens.formats.table import BLOCK, Table

Role = Literal["labels", "sequences", "domains", "network", "terms", "vectors", "aliases"]

# What is taken from a UniProt table. Its GO terms may be where a user's own labels came from.
_NAMES = {"aliases", "names"}
_FROM_UNIPROT = {
    "sequences": _NAMES | {"sequences", "domains"},
    "domains": _NAMES | {"sequences", "domains"},
    "terms": _NAMES | {"terms"},
    "aliases": _NAMES,
}


@dataclass(frozen=True)
class Layout:
    """What a user says of a label file that leaves room for doubt."""

    sheet: str | None = None
    columns: Sequence[str] = ()
    separator: str | None = None
    annotations: bool = False  # its rows are GO annotations, to derive labels from


def read(source: Source, role: Role, layout: Layout | None = None) -> Contents:
    file, layout = name_of(source), layout or Layout()
    with unpacked(source) as stream:
        signature = stream.peek(4)[:4]
        if signature == workbook.OLD_SIGNATURE:
            raise InputError(f"{file} is an old or locked Excel file. Save it as xlsx or CSV.")
        if signature == workbook.SIGNATURE:
            blocks = iter([workbook.read(stream.read(limits.WORKBOOK), file, layout.sheet)])
        else:
            blocks = blocks_of(stream, file, BLOCK)
        contents = _read(file, blocks, role, layout)
    for name, table in list(contents.tables.items()):
        if (unnamed := table["id"] == "").any():
            contents.reject(table[unnamed].drop_duplicates("line"), "the row has no id")
            contents.add(name, contents.tables.pop(name)[~unnamed])
    wanted = {"network": ["nodes"], "labels": ["labels", "locations", "terms"]}.get(role, [role])
    if contents.tables.keys().isdisjoint(wanted):
        why = "".join(f" Line {line}: {reason}." for line, _, reason in contents.problems[:1])
        raise InputError(f"{file}, read as {contents.format}, has no {role}.{why}")
    return contents


def _read(file: str, blocks: Iterator[Block], role: Role, layout: Layout) -> Contents:
    first = next(blocks, Block(1, 1, "\n"))
    blocks = chain([first], blocks)
    if role == "sequences" and fasta.recognises(first):
        return sequences.read_fasta(file, blocks)
    if fasta.has_records(first):
        raise InputError(f"{file} is FASTA, which gives sequences and not {role}.")
    if role in ("labels", "vectors") and arff.recognises(first):
        contents = arff.read(file, blocks)
        return contents if role == "labels" else _only(contents, {"vectors"})
    table = Table(file, blocks)
    if role == "network":
        return network.read(table)
    if role == "vectors":
        return vectors.read(table)
    if uniprot.recognises(table):
        if role == "labels":
            return _uniprot_labels(table, layout)
        return _only(uniprot.read(table), _FROM_UNIPROT[role])
    if role == "sequences":
        return sequences.read_table(table)
    if role == "aliases":
        return aliases.read(table)
    if gmt.recognises(table):
        return _sets(table, role, layout)
    if role == "domains":
        return domains.read(table)
    if annotations.is_gaf(table):
        return annotations.read_gaf(table)
    if role == "terms" or layout.annotations:
        return annotations.read_table(table)
    if not layout.columns and annotations.has_evidence_codes(table):
        return annotations.read_table(table)
    return labels.read(table, layout.columns, layout.separator)


def _only(contents: Contents, names: set[str]) -> Contents:
    contents.tables = {name: rows for name, rows in contents.tables.items() if name in names}
    if not names & {"sequences"}:
        contents.problems = []
    return contents


def _uniprot_labels(table: Table, layout: Layout) -> Contents:
    """An export, to which a user may have added columns of labels."""
    derivable = table.column("subcellularlocationcc|geneontology.*") is not None
    if derivable and not layout.columns and table.column(labels.HEADING) is None:
        return uniprot.read(table)
    if all(map(uniprot.holds, filter(None, table.keys))) and not layout.columns:
        raise InputError(
            f"{table.file} is a UniProt table with nothing to make labels from. Export it with "
            "'Subcellular location [CC]' or 'Gene Ontology IDs', or add a 'label' column."
        )
    table.keep()
    contents = _only(uniprot.read(table), _FROM_UNIPROT["sequences"])
    found = labels.read(table, layout.columns, layout.separator, ignored=uniprot.holds)
    contents.tables |= found.tables
    contents.scheme, contents.notes = found.scheme, found.notes
    contents.problems += found.problems
    return contents


def _sets(table: Table, role: Role, layout: Layout) -> Contents:
    contents = Contents(table.file, "GMT")
    members = gmt.read(table)
    sets = members.drop_duplicates("set")
    if role == "domains":
        spelt = {name: ids.domain(name) for name in sets["set"]}
        contents.add("domains", members.assign(domain=members["set"].map(spelt)))
        contents.add("glossary", sets.assign(id=sets["set"].map(spelt)))
    elif role == "terms" or layout.annotations:
        annotations.add(contents, members.assign(term=members["set"], evidence="", qualifier=""))
    else:
        contents.add("labels", members.assign(label=members["set"]))
        contents.scheme = sets["set"].tolist()
    return contents

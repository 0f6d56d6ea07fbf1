"""Choosing the reader for a file, from what it is wanted for and what it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import NamedTuple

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
    network,
    sequences,
    uniprot,
    vectors,
)
from protlens.formats.contents import Contents, Role
from protlens.formats.opening import Text, text_of
from protlens.formats.source import Source
from protlens.formats.table import BLOCK, Table

# What is taken from a UniProt table. Its GO terms may be where a user's own labels came from.
_NAMES = {"aliases", "names"}
_FROM_UNIPROT = {
    "sequences": _NAMES | {"sequences", "domains", "taxa"},
    "domains": _NAMES | {"sequences", "domains"},
    "terms": _NAMES | {"terms"},
    "aliases": _NAMES,
}


class Format(NamedTuple):
    """A program's own output, which is recognised by its content and needs no options."""

    roles: set[Role]
    recognises: str  # module:name of a function that says whether a Table is one
    read: str  # and of the one that gives its Contents


# These are tried before the readers of tables that people lay out themselves.
_DOMAINS, _ANNOTATIONS = domains.__name__, annotations.__name__
FORMATS = [
    Format({"domains"}, f"{_DOMAINS}:is_interproscan", f"{_DOMAINS}:read_interproscan"),
    Format({"domains"}, f"{_DOMAINS}:is_protein2ipr", f"{_DOMAINS}:read_protein2ipr"),
    Format({"labels", "terms"}, f"{_ANNOTATIONS}:is_gaf", f"{_ANNOTATIONS}:read_gaf"),
]


@dataclass(frozen=True)
class Layout:
    """A user's options for a label file whose layout is ambiguous."""

    sheet: str | None = None
    id_column: str | None = None
    columns: Sequence[str] = ()
    separator: str | None = None
    annotations: bool = False  # its rows are GO annotations, to derive labels from
    terms: bool = False  # its labels are an ontology's terms


def read(source: Source, role: Role, layout: Layout | None = None) -> Contents:
    """What a file holds for this role, under its own ids, with the rows that cannot be used."""
    layout = layout or Layout()
    with text_of(source, BLOCK, layout.sheet, choice=role == "labels") as text:
        contents = _read(text, role, layout)
    contents.notes += text.notes
    for name, table in list(contents.tables.items()):
        if (unnamed := table["id"] == "").any():
            contents.reject(table[unnamed].drop_duplicates("line"), "the row has no id")
            contents.add(name, contents.tables.pop(name)[~unnamed])
    wanted = {"network": ["nodes"], "labels": ["labels", "locations", "terms"]}.get(role, [role])
    if contents.tables.keys().isdisjoint(wanted):
        why = "".join(f" Line {line}: {reason}." for line, _, reason in contents.problems[:1])
        raise InputError(f"{text.file}, read as {contents.format}, has no {role}.{why}")
    return contents


def _read(text: Text, role: Role, layout: Layout) -> Contents:
    file, first, blocks, _ = text
    if role == "sequences" and fasta.recognises(first):
        return sequences.read_fasta(file, blocks)
    if fasta.has_records(first):
        raise InputError(f"{file} is FASTA, which gives sequences and not {role}.")
    if role in ("labels", "vectors") and arff.recognises(first):
        contents = arff.read(file, blocks)
        return contents if role == "labels" else _only(contents, {"vectors"})
    table = Table(file, blocks)
    contents = _read_table(table, role, layout)
    contents.pass_over(table.titles, "above the table, so taken for a title")
    return contents


def _read_table(table: Table, role: Role, layout: Layout) -> Contents:
    for known in FORMATS:
        if role in known.roles and resolve_name(known.recognises)(table):
            return resolve_name(known.read)(table)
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
        return domains.read_lists(table)
    if role == "terms" or layout.annotations:
        return annotations.read_table(table, layout.id_column)
    if not layout.columns and (
        annotations.has_evidence_codes(table) or (layout.terms and annotations.lists_terms(table))
    ):
        return annotations.read_table(table, layout.id_column)
    return labels.read(table, layout.id_column, layout.columns, layout.separator)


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
    found = labels.read(table, layout.id_column, layout.columns, layout.separator, uniprot.holds)
    contents.tables |= found.tables
    contents.scheme, contents.notes = found.scheme, found.notes
    contents.problems += found.problems
    return contents


def _sets(table: Table, role: Role, layout: Layout) -> Contents:
    contents = Contents(table.file, "GMT")
    members = gmt.read(table)
    sets = members.drop_duplicates("set")
    if role == "domains":
        standard = {name: ids.domain(name) for name in sets["set"]}
        contents.add("domains", members.assign(domain=members["set"].map(standard)))
        contents.add("glossary", sets.assign(id=sets["set"].map(standard)))
    elif role == "terms" or layout.annotations:
        annotations.add(contents, members.assign(term=members["set"], evidence="", qualifier=""))
    else:
        contents.add("labels", members.assign(label=members["set"]))
        contents.scheme = sets["set"].tolist()
    return contents

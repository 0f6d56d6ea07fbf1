"""A study's sequences, from FASTA or from a table's column."""

from collections.abc import Iterable

import pandas as pd

from protlens.errors import InputError
from protlens.formats import fasta, headings, ids, limits, residues
from protlens.formats.contents import Contents, Problem, Rank, prevailing
from protlens.formats.source import Block, error_at, quoted
from protlens.formats.table import Table


def read_fasta(file: str, blocks: Iterable[Block]) -> Contents:
    contents = Contents(file, "FASTA")
    rows, aliases, names, described = [], [], [], []
    for line, token, description, sequence, problem in fasta.entries(blocks):
        name = ids.bare(token) if "|" in token else token
        if problem or not name:
            contents.problems.append(Problem(line, name, problem or "the header has no id"))
            continue
        rows.append((line, name, sequence))
        if "|" in token:
            aliases += [
                (line, name, part, Rank.OTHER) for part in token.split("|") if len(part) > 4
            ]
        if description:
            described.append(description)
            names.append((line, name, fasta.protein_name(description)))
            if gene := fasta.gene(description):
                aliases.append((line, name, gene, Rank.PREFERRED))
        if len(rows) > limits.PROTEINS:
            raise InputError(f"{file} has more than the limit of {limits.PROTEINS:,} proteins.")
    contents.add("sequences", rows)
    contents.add("aliases", aliases)
    contents.add("names", names)
    spread = described[:: len(described) // 500 + 1]
    contents.taxon = int(prevailing(map(fasta.taxon, spread)) or 0) or None
    contents.organism = prevailing(map(fasta.organism, spread)) or ""
    _refuse_genes(contents)
    return contents


def read_table(table: Table) -> Contents:
    headings.find_header(table, headings.SEQUENCE)
    column = table.column(headings.SEQUENCE)
    if column is None and (table.width != 2 or min(map(len, table.values(1)), default=0) < 2):
        raise InputError(
            f"{table.file} is not FASTA, which needs a '>' line before each sequence, nor a table "
            "with an id and a 'sequence' column."
        )
    contents = Contents(table.file, "sequence table")
    add(
        contents,
        table.frame(id=headings.id_column(table), sequence=1 if column is None else column),
    )
    return contents


def add(contents: Contents, rows: pd.DataFrame) -> None:
    """Add the usable ones of ``line, id, sequence`` rows, and the others' problems."""
    cleaned = list(map(residues.clean, rows["sequence"].tolist()))
    rows = rows.assign(
        sequence=[sequence for sequence, _ in cleaned], problem=[problem for _, problem in cleaned]
    )
    for problem, rejected in rows[rows["problem"] != ""].groupby("problem"):
        contents.reject(rejected, str(problem))
    contents.add("sequences", rows[rows["problem"] == ""])
    _refuse_genes(contents)


def _refuse_genes(contents: Contents) -> None:
    genes = [problem for problem in contents.problems if problem.reason == residues.NUCLEOTIDE]
    if len(genes) > len(contents.tables.get("sequences", ())):
        line, name, reason = genes[0]
        more = f" So are {len(genes) - 1:,} more." if len(genes) > 1 else ""
        raise error_at(contents.file, line, f"{quoted(name)} is {reason}.{more}")

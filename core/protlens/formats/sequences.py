"""A study's sequences, from FASTA or from a table's column."""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa

from protlens.compute.threads import overlapped
from protlens.errors import InputError
from protlens.formats import fasta, headings, ids, limits, residues
from protlens.formats.contents import Contents, Problem, Rank, prevailing
from protlens.formats.source import Block, error_at, quoted
from protlens.formats.table import Table, explode


def read_fasta(file: str, blocks: Iterable[Block]) -> Contents:
    """``sequences``, with the ``names``, ``aliases`` and species that the headers give."""
    contents = Contents(file, "FASTA")
    parts, described, stopped, count = [], [], [], 0
    for batch, rows in overlapped(_with_fields, fasta.batches(blocks)):
        if (count := count + len(batch.lines)) > limits.PROTEINS:
            raise InputError(f"{file} has more than the limit of {limits.PROTEINS:,} proteins.")
        rows["id"] = [
            ids.bare(token) if "|" in token else token for token in rows["token"].tolist()
        ]
        contents.problems += [
            Problem(int(batch.lines[index]), rows["id"][index], problem)
            for index, problem in batch.problems.items()
        ]
        stopped += rows["id"][batch.stopped].tolist()
        parts.append(rows.drop(index=list(batch.problems)) if batch.problems else rows)
        described.append(batch.headers[:: len(batch.headers) // 200 + 1])
    rows = pd.concat(parts, ignore_index=True)
    contents.add("sequences", rows)
    _note_stops(contents, stopped)
    contents.add("names", rows[rows["name"] != ""])
    contents.add("taxa", rows[rows["taxon"] != ""])
    contents.add_aliases(rows, rows["gene"], Rank.PREFERRED)
    contents.add_aliases(rows, rows["locus"], Rank.GENE)
    # The other ids in sp|P04637|P53_HUMAN, or in gi|3298468|dbj|BAA31520.1|
    piped = explode(rows[["line", "id"]].assign(alias=rows["token"]), "alias", r"\|| .*")
    piped = piped[(piped["alias"].str.len() > 4) & (piped["alias"] != piped["id"])]
    contents.add_aliases(piped, piped["alias"], Rank.OTHER)
    taxa, organisms = (
        field.to_pylist()
        for field in fasta.fields(pa.concat_arrays(described), "taxon", "organism")
    )
    contents.taxon = int(prevailing(taxa) or 0) or None
    contents.organism = prevailing(organisms) or ""
    _refuse_genes(contents)
    return contents


def _with_fields(batch: fasta.Batch) -> tuple[fasta.Batch, pd.DataFrame]:
    fields = fasta.fields(batch.headers, "id", "name", "gene", "locus", "taxon")
    columns = [batch.lines, batch.sequences, *fields]
    names = ["line", "sequence", "token", "name", "gene", "locus", "taxon"]
    return batch, pa.table(columns, names).to_pandas()


def read_table(table: Table) -> Contents:
    """``sequences``, with any other columns of ids as ``aliases``."""
    headings.find_header(table, headings.SEQUENCE)
    column = table.column(headings.SEQUENCE)
    if column is None and (table.width != 2 or min(map(len, table.values(1)), default=0) < 2):
        raise InputError(
            f"{table.file} is not FASTA, which needs a '>' line before each sequence, nor a table "
            "with an id and a 'sequence' column."
        )
    contents = Contents(table.file, "sequence table")
    protein = headings.id_column(table)
    others = headings.other_ids(table, protein)
    columns: dict[str, int | None] = {"id": protein, "sequence": 1 if column is None else column}
    columns["taxon"] = table.column("(?:ncbi)?(?:taxon(?:omy)?|tax|organism)id|taxon")
    add(contents, rows := table.frame(**columns, **{f"id{i}": i for i in others}))
    contents.add("taxa", rows[rows["taxon"].astype("str").str.isdecimal()])
    for other, rank in others.items():
        contents.add_aliases(rows, rows[f"id{other}"], rank)
    return contents


def add(contents: Contents, rows: pd.DataFrame) -> None:
    """Add the usable ones of ``line, id, sequence`` rows, and the others' problems."""
    cells = rows["sequence"].replace(["NA", "N/A", "nan", "NaN", "None", "NULL", "null"], "")
    sequences, problems = residues.clean_all(pa.array(cells.tolist(), pa.large_string()))
    lines, names = rows["line"].tolist(), rows["id"].tolist()
    contents.problems += [Problem(lines[row], names[row], why) for row, why in problems.items()]
    rows = rows.assign(sequence=pd.array(sequences, "str"))
    contents.add("sequences", rows[rows["sequence"] != ""])
    _note_stops(contents, rows["id"][cells.str.contains(residues.STOP)].tolist())
    _refuse_genes(contents)


def _note_stops(contents: Contents, names: list[str]) -> None:
    if names:
        more = f" and {len(names) - 1:,} more" * (len(names) > 1)
        contents.notes.append(f"In {quoted(names[0])}{more}, {residues.STOPPED}.")


def _refuse_genes(contents: Contents) -> None:
    genes = [problem for problem in contents.problems if problem.reason == residues.NUCLEOTIDE]
    if len(genes) > len(contents.tables.get("sequences", ())):
        line, name, reason = genes[0]
        more = f" So are {len(genes) - 1:,} more." if len(genes) > 1 else ""
        raise error_at(contents.file, line, f"{quoted(name)} is {reason}.{more}")

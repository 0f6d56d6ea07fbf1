"""Gene Ontology annotations and other terms: GAF, or a table of ids and terms."""

import re

import pandas as pd

from protlens.errors import InputError
from protlens.formats import headings, ids
from protlens.formats.contents import Contents, Rank, prevailing
from protlens.formats.table import Row, Table, explode, key

_TERM = r"go(?:ids?|terms?|termids?)?|terms?(?:ids?)?|pathways?(?:ids?)?"
_EVIDENCE = r"(?:go)?evidence(?:codes?)?"
# A GAF file's types of object that are no protein. A gene or an mRNA stands for its product.
_NOT_PROTEIN = r"complex|^rna|[^m]rna|transcript|ribozyme|intron"
# Qualifiers under which a term is not the protein's own: it is denied, or the protein is only
# seen near the component, or only affects the process.
_NOT_OWN = {
    "NOT": r"(?:^|\|)NOT(?:$|[| _])",
    "colocalizes_with": r"colocali[sz]es[_ ]with",
    "acts_upstream_of": r"acts[_ ]upstream[_ ]of",
}


def is_gaf(table: Table) -> bool:
    return any(map(_is_gaf, table.sample))


def _is_gaf(row: Row) -> bool:
    return len(row.cells) >= 13 and bool(ids.GO.fullmatch(row.cells[4])) and len(row.cells[8]) == 1


def has_evidence_codes(table: Table) -> bool:
    """Whether the table is of GO annotations with evidence codes, as NCBI's gene2go is."""
    return table.find_header(
        lambda keys: (
            any(re.fullmatch(_EVIDENCE, key) for key in keys)
            and any(re.fullmatch(r"go(?:ids?|terms?)?", key) for key in keys)
        )
    )


def read_gaf(table: Table) -> Contents:
    """The proteins' ``terms`` and ``aliases``, and the taxon. Complexes and RNAs are rejected."""
    table.skip_title(lambda row: not _is_gaf(row))
    rows = table.frame(
        id=1, symbol=2, qualifier=3, term=4, evidence=6, synonyms=10, type=11, taxon=12
    )
    contents = Contents(table.file, "GAF")
    other = rows["type"].str.contains(_NOT_PROTEIN, case=False)
    contents.reject(rows[other].drop_duplicates("id"), "it is a complex or an RNA, not a protein")
    rows = rows[~other]
    proteins = rows.drop_duplicates("id")
    contents.add_aliases(proteins, proteins["symbol"], Rank.PREFERRED)
    synonyms = explode(proteins, "synonyms", r"\|")
    contents.add_aliases(synonyms, synonyms["synonyms"], Rank.SYNONYM)
    taxon = re.search("[0-9]{1,9}", prevailing(proteins["taxon"]) or "")
    contents.taxon = int(taxon[0]) if taxon else None
    taxa = proteins["taxon"].str.extract("([0-9]{1,9})")[0]
    contents.add("taxa", proteins.assign(taxon=taxa).dropna(subset="taxon"))
    valid = rows["term"].str.fullmatch(ids.GO.pattern, case=False)
    contents.reject(rows[~valid], "the row has no GO id in column 5")
    add(contents, rows[valid])
    return contents


def lists_terms(table: Table) -> bool:
    """Whether the table has GO ids, and no sequences beside them."""
    cells = [cell for row in table.sample for cell in row.cells]
    return any(map(ids.GO.search, cells)) and not any(
        re.fullmatch(headings.SEQUENCE, key(cell)) for row in table.top() for cell in row.cells
    )


def read_table(table: Table, id_column: str | None = None) -> Contents:
    """``terms``, from rows of an id and its GO terms or pathways."""
    if not table.header and not headings.find_header(table, _TERM):
        table.skip_title(lambda row: len(row.cells) < 2)
    protein = headings.named_column(table, id_column) if id_column else headings.id_column(table)
    columns = [i for i in range(len(table.header) or table.width) if i != protein]
    go = [i for i in columns if any(map(ids.GO.search, table.values(i)))]
    term = next((i for i in [*go, table.column(_TERM), *columns] if i is not None), None)
    if term is None:
        raise InputError(f"{table.file} has one column. It needs an id and a term on each row.")
    others = {f"term{column}": column for column in go[1:]}  # as where each aspect has its own
    about = {"evidence": table.column(_EVIDENCE), "qualifier": table.column("qualifier")}
    rows = table.frame(id=protein, term=term, **about, **others)
    contents = Contents(table.file, "term table")
    for name in others:
        rows["term"] += " " + rows.pop(name)
    if others:
        contents.notes.append(f"The GO ids of {len(go)} columns are read.")
    if go:
        contents.reject(rows[~rows["term"].str.contains("(?i)GO:[0-9]{7}")], "the row has no GO id")
    rows = explode(rows, "term", r"[];,|() []+" if go else "[;|]")
    add(contents, rows[rows["term"].str.fullmatch(ids.GO.pattern, case=False)] if go else rows)
    return contents


def add(contents: Contents, rows: pd.DataFrame) -> None:
    """Add ``line, id, term, evidence, qualifier`` rows as terms, if they are the protein's own."""
    for qualifier, pattern in _NOT_OWN.items():
        if (out := rows["qualifier"].str.contains(pattern, case=False)).any():
            contents.notes.append(
                f"{out.sum():,} annotations qualified by {qualifier} are left out."
            )
            rows = rows[~out]
    go = rows["term"].str.fullmatch(ids.GO.pattern, case=False)
    contents.add(
        "terms",
        rows.assign(
            kind=pd.Series("go", rows.index, "str").where(go, "pathway"),
            term=rows["term"].str.upper().where(go, rows["term"]),
            evidence=rows["evidence"].str.upper(),
        ),
    )

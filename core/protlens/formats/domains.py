"""Proteins' domains: InterProScan's TSV, InterPro's protein2ipr, or a protein and a list."""

import re

import pandas as pd

from protlens.errors import InputError
from protlens.formats import headings, ids
from protlens.formats.contents import Contents
from protlens.formats.table import MISSING, Row, Table, explode
from protlens.membership import among

_HEADING = r"(?:interpro|ipr|pfam|domains?|signature|famil(?:y|ies))(?:ids?|acc\w*|entry|entries)?"
_MD5 = re.compile("[0-9a-fA-F]{32}")


def read(table: Table) -> Contents:
    if any(map(_is_interproscan, table.sample)):
        table.skip_title(lambda row: not _is_interproscan(row))
        rows = table.frame(id=0, domain=11, name=12)
        contents = Contents(table.file, "InterProScan TSV")
        entered = rows["domain"].str.fullmatch(ids.INTERPRO.pattern, case=False)
        without = rows[~among(rows["id"], rows["id"][entered])].drop_duplicates("id")
        contents.reject(without, "none of its matches has an InterPro entry")
        return _with_names(contents, rows[entered])
    if any(map(_is_protein2ipr, table.sample)):
        table.skip_title(lambda row: not _is_protein2ipr(row))
        return _with_names(Contents(table.file, "protein2ipr"), table.frame(id=0, domain=1, name=2))
    return _read_lists(table)


def _is_interproscan(row: Row) -> bool:
    return len(row.cells) >= 11 and bool(_MD5.fullmatch(row.cells[1]))


def _is_protein2ipr(row: Row) -> bool:
    cells = row.cells
    return len(cells) == 6 and bool(ids.INTERPRO.fullmatch(cells[1])) and cells[5].isdigit()


def _with_names(contents: Contents, rows: pd.DataFrame) -> Contents:
    rows = rows.assign(domain=rows["domain"].str.upper())
    contents.add("domains", rows[rows["domain"] != ""])
    named = rows.drop_duplicates("domain")
    contents.add("glossary", named.assign(id=named["domain"]))
    return contents


def _read_lists(table: Table) -> Contents:
    contents = Contents(table.file, "domain lists")
    if not headings.find_header(table, _HEADING):
        table.skip_title(lambda row: " " in row.cells[0] or row.cells[0].startswith("sep="))
    protein = headings.id_column(table)
    if not table.header and all(map(ids.DOMAIN.fullmatch, table.values(0))):
        protein = 1
    named = table.column(_HEADING) if len(table.header) > 2 else None
    lists = [
        (row.line, row.cell(protein), ";".join(row.cells[:protein] + row.cells[protein + 1 :]))
        + (() if named is None else (row.cell(named),))
        for row in table.rows()
    ]
    frame = pd.DataFrame(lists, columns=["line", "id", "domain", "named"][: len(lists[0])])
    rows = explode(frame, "domain", r"[;,|\s]+")
    spelt = {word: ids.domain(word) for word in rows["domain"].unique().tolist()}
    if known := {word: domain for word, domain in spelt.items() if ids.DOMAIN.fullmatch(domain)}:
        # Beside real ids, the other words are names and positions.
        rows = rows.assign(domain=rows["domain"].map(known)).dropna(subset="domain")
    else:
        rows = explode(
            frame if named is None else frame.assign(domain=frame["named"]), "domain", "[;,|]"
        )
        rows = rows[~rows["domain"].str.lower().isin(MISSING)]
    if rows.empty:
        raise InputError(f"{table.file} has no domains. A line is an id, then its domains.")
    contents.reject(frame[~frame["line"].isin(rows["line"])], "the row has no domain")
    contents.add("domains", rows)
    return contents

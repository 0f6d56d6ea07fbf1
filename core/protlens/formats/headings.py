"""What people call their columns, as patterns over ``table.key``."""

import re

from protlens.formats.contents import Rank
from protlens.formats.table import Table

# Best first: where a table has an accession and a gene name, the accession is its id.
ID = (
    r"(?:uniprot(?:kb)?|protein|primary)?(?:accession|acc|ac|entry)(?:s|number|no|id)?"
    r"|uniprot(?:kb)?(?:ids?)?",
    r"(?:string)?(?:protein|prot|seq|sequence)?(?:id|identifier)s?|stringid|proteins?|query",
    r"(?:orf|locus|locustag|systematic|ensembl\w*|entrez\w*|refseq|sgd|mgi)(?:id|name)?|geneid",
    r"genes?(?:name|symbol)?s?|(?:hgnc)?symbol|entryname",
    r"(?:protein)?names?",
)
SEQUENCE = r"(?:protein|aa|aminoacid)?(?:sequences?|seq)"

is_id = re.compile("|".join(ID)).fullmatch


def find_header(table: Table, companion: str) -> bool:
    """Take the row that names an id column first, or both an id column and a ``companion``."""

    def passes(keys: list[str]) -> bool:
        named = any(re.fullmatch(companion, key) for key in keys)
        return bool(is_id(keys[0]) or (named and (not keys[0] or any(map(is_id, keys)))))

    return table.find_header(passes)


def other_ids(table: Table, protein: int) -> dict[int, Rank]:
    """The columns that name the same proteins another way, such as a gene beside an accession."""
    ranks = dict(zip(ID, [Rank.ACCESSION, Rank.OTHER, Rank.GENE, Rank.PREFERRED], strict=False))
    found = ((table.column(pattern), rank) for pattern, rank in ranks.items())
    return {column: rank for column, rank in found if column is not None and column != protein}


def id_column(table: Table) -> int:
    return table.column(*ID) or 0

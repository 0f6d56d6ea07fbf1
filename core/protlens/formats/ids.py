"""What the ids of proteins and domains, and the rows that join them, look like."""

import re
from collections.abc import Sequence

# https://www.uniprot.org/help/accession_numbers
_UNIPROT = r"(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})"
ACCESSION = re.compile(rf"{_UNIPROT}(?:-[0-9]+)?", re.IGNORECASE)
ENTRY_NAME = re.compile(r"[A-Z0-9]{1,10}_[A-Z][A-Z0-9]{1,4}|[A-Z0-9]{1,10}_9[A-Z]{4}", re.I)
STRING_ID = re.compile(r"([0-9]{3,7})\.([^\s.]*[A-Za-z]\S*)")  # taxon, then the genome's own id
INTERPRO = re.compile(r"IPR[0-9]{6}", re.IGNORECASE)
# InterPro entries, and the signatures of its member databases.
DOMAIN = re.compile(
    r"IPR\d{6}|(?:PF|SM|PS|PR|TIGR|CD)\d{5}|PTHR\d{5}(?::SF\d+)?|SSF\d{5,6}|(?:PIRSF|NF)\d{6}"
    r"|G3DSA:[\d.]+|MF_\d{5}",
    re.IGNORECASE,
)
MD5 = re.compile(r"[0-9a-fA-F]{32}")
GO = re.compile(r"GO:[0-9]{7}", re.IGNORECASE)

_WRAPPED = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?|uniprot(?:kb)?:(.+)|MGI:(MGI:.+)", re.I)
# AC010327.1 and AC010327.2 are two genes of one clone, not versions.
_VERSIONED = r"(?![A-Z]{2}[0-9]{6}\.)[A-Z][A-Z0-9_]*[0-9]{5}"
_VARIANT = re.compile(rf"({_UNIPROT})[-.][0-9]+|({_VERSIONED})(?:\.[0-9]+)+", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sep|oct|okt|nov|dec|dez)[a-z]{0,6}\.?"
# SEPT2 and MARCH1 as a spreadsheet leaves them: 2-Sep, Mar-01, 01/03/2021, 2021-09-02.
DATE = re.compile(
    rf"\d{{1,2}}(?:[-/ ]|\. ?){_MONTH}(?:[-/ ]\d{{2,4}})?|(?:mar|sep|oct|dec)[-/ ]\d\d"
    r"|(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{2,4}|\d\d\.\d\d\.\d{4})(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
DATE_PROBLEM = (
    "a date, which a spreadsheet made of a gene name such as SEPT2 or MARCH1; type the name "
    "again in a cell formatted as text"
)


def is_interproscan(cells: Sequence[str]) -> bool:
    return len(cells) >= 11 and bool(MD5.fullmatch(cells[1]))


def is_protein2ipr(cells: Sequence[str]) -> bool:
    return len(cells) >= 6 and bool(INTERPRO.fullmatch(cells[1])) and cells[5][:1].isdigit()


def bare(text: str) -> str:
    """The id in ``sp|P04637|P53_HUMAN`` or ``UniProtKB:P04637``; any other id as it is."""
    text = text.removeprefix(">")
    found = _WRAPPED.fullmatch(text)
    return found[found.lastindex or 0] if found else text


def canonical(text: str) -> str:
    """The id without its isoform or version: ``P04637-2``, ``NP_000537.3``. Not ``NKX2-1``."""
    found = _VARIANT.fullmatch(text)
    return found[1] or found[2] if found else text


def without_taxon(text: str) -> str:
    """``YBR160W`` for STRING's ``4932.YBR160W``; any other id as it is."""
    found = STRING_ID.fullmatch(text)
    return found[2] if found else text


def domain(text: str) -> str:
    """A domain's id in InterPro's form: ``ipr000001`` in capitals, ``PF00069.28`` unversioned."""
    text = text[:7] if re.fullmatch(r"PF\d{5}\.\d+", text, re.IGNORECASE) else text
    if not DOMAIN.fullmatch(text):
        return text
    return text.lower() if text.lower().startswith("cd") else text.upper()

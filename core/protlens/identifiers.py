"""From the ids that people use to a study's accessions. Several candidates are never narrowed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from protlens.formats import ids
from protlens.study import Study

_ENDING = 2  # characters


class Match(NamedTuple):
    accessions: list[str]  # several if the id is ambiguous
    by: str = ""  # the kind of name that matched


class Names:
    """Names of one kind. Letter case counts only where two of them differ by nothing else."""

    def __init__(self, table: pd.DataFrame, column: str) -> None:
        # STRING gives a species millions of aliases. So names are only dealt into piles by their
        # ending here, and a pile is indexed when it is first looked in.
        pairs = pd.DataFrame(
            {"name": table[column], "of": table["accession"]}, dtype="str"
        ).dropna()
        self._rows = pa.Table.from_pandas(pairs, preserve_index=False).combine_chunks().columns
        endings, distinct = pairs["name"].str[-_ENDING:].factorize()
        upper, distinct = pd.factorize(np.array([ending.upper() for ending in distinct], object))
        self._endings = {ending: number for number, ending in enumerate(distinct)}
        endings = upper.astype(np.min_scalar_type(len(distinct)))[endings]
        self._order = np.argsort(endings, kind="stable")
        self._starts = np.concatenate([[0], np.bincount(endings).cumsum()])
        self._piles: dict[str, dict[str, list[tuple[str, str]]]] = {}

    def _pile(self, ending: str) -> dict[str, list[tuple[str, str]]]:
        if (pile := self._piles.get(ending)) is None:
            pile = {}
            if ending in self._endings:
                number = self._endings[ending]
                rows = self._order[self._starts[number] : self._starts[number + 1]]
                for pair in zip(
                    *(column.take(rows).to_pylist() for column in self._rows), strict=True
                ):
                    pile.setdefault(pair[0].upper(), []).append(pair)
            self._piles[ending] = pile
        return pile

    def get(self, text: str) -> list[str]:
        found = self._pile(text[-_ENDING:].upper()).get(text.upper())
        if not found:
            return []
        if len(found) == 1:
            return [found[0][1]]
        exact = {accession for name, accession in found if name == text}
        return sorted(exact or {accession for _, accession in found})


def spellings(text: str) -> set[str]:
    """Every form under which ``match`` may look for the id."""
    text = ids.bare(text)
    return {text, ids.canonical(text), ids.without_taxon(text)}


def match(text: str, names: Callable[[str], Names]) -> Match:
    """The proteins that an id stands for, by the first kind of name that knows it.

    ``names`` gives each kind: 'accession', 'stem' (an accession without its taxon, isoform or
    version), 'gene', 'node' and 'alias'.
    """
    text = ids.bare(text.strip())
    if found := names("accession").get(text):
        return Match(found, "accession")
    canonical, local = ids.canonical(text), ids.without_taxon(text)
    for by, kind, form in (
        ("isoform or version", "accession", canonical != text and canonical),
        ("accession", "stem", text),
        ("isoform or version", "stem", canonical != text and canonical),
        ("entry name", "alias", ids.ENTRY_NAME.fullmatch(text) and text),
        ("gene", "gene", text),
        ("network id", "node", text),
        ("alias", "alias", text),
        ("alias", "alias", canonical != text and canonical),
        ("STRING id", "accession", local != text and local),
        ("STRING id", "stem", local != text and local),
        ("STRING id", "alias", local != text and local),
    ):
        if form and (found := names(kind).get(form)):
            # A gene's name also fits its isoforms, and means the entry that they are of.
            entries = {ids.canonical(accession) for accession in found} if len(found) > 1 else set()
            return Match([*entries] if len(entries) == 1 and entries <= {*found} else found, by)
    return Match([])


def stems(proteins: pd.DataFrame) -> pd.DataFrame:
    """``accession, stem`` of the proteins whose accession has a taxon, an isoform or a version."""
    accessions = proteins["accession"][proteins["accession"].str.contains("[-.]")].tolist()
    found = [ids.canonical(ids.without_taxon(accession)) for accession in accessions]
    return pd.DataFrame({"accession": accessions, "stem": found}, dtype="str")


class Resolver:
    """Finds a study's proteins. A kind of name is indexed when an id first needs it."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._indexed: dict[str, Names] = {}

    def resolve(self, text: str) -> list[str]:
        """The candidate accessions: none, one, or several if the id is ambiguous."""
        return match(text, self._names).accessions

    def _names(self, kind: str) -> Names:
        if kind not in self._indexed:
            table = self._study.table({"node": "nodes", "alias": "aliases"}.get(kind, "proteins"))
            self._indexed[kind] = Names(stems(table) if kind == "stem" else table, kind)
        return self._indexed[kind]

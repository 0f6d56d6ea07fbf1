"""An ontology's terms as numbers, and the ancestors of each."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from protlens.compute.remembering import remembered
from protlens.errors import InputError
from protlens.study import Study

DESCENT = ("is_a", "part_of")
_ORDER = {"MF": 0, "BP": 1, "CC": 2}
_RENAMINGS = 4  # that one id may have gone through


class Ontology:
    """A term's number is its row in ``terms``. Matrices have a column a term, and are sparse.

    >>> terms = pd.DataFrame({"term": list("abc"), "name": "", "aspect": "MF"})
    >>> links = pd.DataFrame({"term": ["b", "c"], "relation": "is_a", "target": ["a", "b"]})
    >>> Ontology(terms, links).ancestors.toarray().astype(int).tolist()
    [[0, 0, 0], [0, 1, 0], [0, 1, 1]]
    """

    def __init__(self, terms: pd.DataFrame, relations: pd.DataFrame) -> None:
        self.terms, self._relations = terms, relations
        self.ids = pd.Index(terms["term"])
        self.aspects = sorted(terms["aspect"].unique(), key=lambda a: (_ORDER.get(a, 3), a))
        self.aspect = pd.Index(self.aspects).get_indexer(terms["aspect"])

    def __len__(self) -> int:
        return len(self.ids)

    def numbers(self, ids: Iterable[str]) -> NDArray[np.intp]:
        """Of the terms that these ids now mean, in any letter case; −1 for any other id."""
        codes, distinct = pd.Series(ids, dtype="str").factorize()
        current, wanted = pd.Index(self.ids.str.upper()), distinct.str.upper()
        renamed = self._relations[~self._relations["relation"].isin(DESCENT)]
        # An id with two successors could mean either.
        renamed = renamed.drop_duplicates(["term", "target"]).drop_duplicates("term", keep=False)
        successor = renamed["target"].str.upper().set_axis(renamed["term"].str.upper())
        found = current.get_indexer(wanted)
        for _ in range(_RENAMINGS):
            if len(lost := np.flatnonzero(found < 0)):
                wanted = pd.Index(successor.reindex(wanted, fill_value=""))
                found[lost] = current.get_indexer(wanted[lost])
        return np.append(found, -1)[codes]

    @cached_property
    def parents(self) -> csr_array:
        """Terms × terms: each row's parents."""
        links = self._relations[self._relations["relation"].isin(DESCENT)]
        child, parent = (self.ids.get_indexer(links[end]) for end in ("term", "target"))
        return matrix(child, parent, (len(self), len(self)))

    @cached_property
    def roots(self) -> NDArray[np.bool_]:
        """The terms without a parent. Every protein has them, so they say nothing."""
        return np.diff(self.parents.indptr) == 0

    @cached_property
    def ancestors(self) -> csr_array:
        """Terms × terms: each row's own term and all above it, less the roots."""
        above = frontier = self.parents
        while frontier.nnz:
            frontier = (frontier @ self.parents) > above
            above = above + frontier
        if len(looped := np.flatnonzero(above.diagonal())):
            raise InputError(
                f"In this ontology, {self.ids[looped[0]]} descends from itself. Give one without "
                "cycles, such as go-basic.obo."
            )
        return only(above + eye_array(len(self), dtype=bool, format="csr"), ~self.roots)

    def propagated(self, direct: csr_array) -> csr_array:
        """Proteins × terms, with all the ancestors of each protein's terms."""
        return (direct @ self.ancestors).sorted_indices()

    def most_specific(self, terms: csr_array) -> csr_array:
        """Of propagated terms, those with no child among the protein's."""
        return terms > terms @ self.parents

    def annotated(self, terms: csr_array) -> NDArray[np.bool_]:
        """Proteins × aspects: where each has any term."""
        of_aspect = self.aspect[:, None] == np.arange(len(self.aspects))
        return terms @ of_aspect


def matrix(rows: NDArray[np.intp], columns: NDArray[np.intp], shape: tuple[int, int]) -> csr_array:
    """True at each of these places. One with a −1 is left out."""
    kept = (rows >= 0) & (columns >= 0)
    places = rows[kept].astype(np.int32), columns[kept].astype(np.int32)
    return csr_array((np.ones(kept.sum(), bool), places), shape)


def only(values: csr_array, columns: NDArray[np.bool_]) -> csr_array:
    """The matrix with nothing in its other columns."""
    kept = values.copy()
    kept.data[~columns[kept.indices]] = 0
    kept.eliminate_zeros()
    return kept


def of_rows(values: csr_array, rows: NDArray[np.bool_]) -> csr_array:
    """The matrix with nothing in its other rows."""
    kept = values.copy()
    kept.data[~rows.repeat(np.diff(kept.indptr))] = 0
    kept.eliminate_zeros()
    return kept


@remembered(3, lambda study: (study.digest_of("ontology"), study.digest_of("relations")))
def ontology_of(study: Study) -> Ontology:
    """The ontology whose terms are the study's labels."""
    return Ontology(study.table("ontology"), study.table("relations"))


def known_terms(
    study: Study, accessions: pd.Index, table: str = "labels", direct: bool = False
) -> csr_array:
    """These distinct proteins × terms: their annotations, propagated unless ``direct``."""
    ontology, labels = ontology_of(study), study.table(table)
    places = accessions.get_indexer(labels["accession"]), ontology.ids.get_indexer(labels["label"])
    given = matrix(*places, (len(accessions), len(ontology)))
    return given if direct else ontology.propagated(given)

"""What a list of genes has more of than its background: by the hypergeometric test."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array

from protlens.annotation import predicted
from protlens.compute.membership import among
from protlens.compute.remembering import remembered
from protlens.features.profiles import domain_names
from protlens.identifiers.species import Species
from protlens.ontology.graph import Ontology, matrix, ontology_of
from protlens.prediction import chains
from protlens.prediction.chains import Chain
from protlens.prediction.terms import term_predictor_of
from protlens.studies import reference
from protlens.study import Study

FDR = 0.05
COLUMNS = ["source", "term", "name", "p", "fdr", "fold_enrichment", "hits", "list_size"]
COLUMNS += ["background_hits", "background_size", "genes", "similar_terms"]
GO, LOCATION, TYPE = "GO ", "location", "membrane type"  # sources; GO's end in their aspect
_ALIKE = 0.7  # the Jaccard index of two terms' hits, from which they are one finding
_WITHIN = 0.5  # the same, for a term and its ancestor
_SHOWN = 10  # similar terms named


@dataclass(frozen=True)
class GeneSets:
    """Genes × terms, with ``source, term, name`` of each term. GO's come first, by number."""

    genes: pd.Index
    terms: pd.DataFrame
    members: csr_array
    ontology: Ontology


@remembered(2)
def genes_of(species: Species) -> pd.Series:
    """Each bundled protein's gene, by its accession. One without a name stands for itself."""
    proteins = chains.proteome(species).table("proteins")
    return proteins["gene"].fillna(proteins["accession"]).set_axis(proteins["accession"])


@remembered(2)
def known_sets(species: Species) -> GeneSets:
    """GO terms, pathways, domains, locations and membrane types, as they are annotated."""
    proteome, gene = chains.proteome(species), genes_of(species)
    codes, genes = gene.factorize()
    ontology = ontology_of(proteome)
    products = matrix(codes, np.arange(len(codes)), (len(genes), len(codes)))
    terms = [ontology.terms.assign(source=GO + ontology.terms["aspect"])]
    members = [products @ term_predictor_of(proteome).known]
    domains = proteome.table("domains").rename(columns={"domain": "term"})
    tables = {
        "Reactome": reference.pathways(species.name).rename(columns={"pathway": "term"}),
        "domain": domains.assign(name=domains["term"].map(domain_names(proteome))),
        LOCATION: reference.locations(species.name).rename(columns={"label": "term"}),
        TYPE: reference.membrane_types(species.name).rename(columns={"label": "term"}),
    }
    for source, rows in tables.items():
        holders = rows["gene"] if "gene" in rows else rows["accession"].map(gene)
        columns, ids = rows["term"].factorize()
        named = rows.drop_duplicates("term")
        names = named.get("name", named["term"]).fillna(named["term"])
        terms.append(named.assign(source=source, name=names))
        members.append(matrix(genes.get_indexer(holders), columns, (len(genes), len(ids))))
    listed = pd.concat(terms, ignore_index=True)[COLUMNS[:3]].astype("str")
    return GeneSets(genes, listed, sparse.hstack(members, "csr"), ontology)


def with_predicted(species: Species, studies: Mapping[str, Study]) -> GeneSets:
    """``known_sets``, with the predicted terms, and the predicted labels of genes without any."""
    sets, gene = known_sets(species), genes_of(species)
    rows, terms, members = sets.genes.get_indexer(gene), sets.terms, sets.members
    answers = {
        name: predicted.stored(predicted.species_answers(study, species.name), gene.index)
        for name, study in studies.items()
    }
    protein, term = answers["function"].scores.nonzero()
    members = members + matrix(rows[protein], term, members.shape)
    for source, name in ((LOCATION, "location"), (TYPE, "membrane_type")):
        own = np.flatnonzero(terms["source"] == source)
        called = answers[name].rows["labels"].set_axis(rows).str.split("; ").explode()
        called = called[(called != "") & (members[:, own].sum(1)[called.index] == 0)]
        labels = pd.Index(studies[name].label_names)
        # The labels' known and predicted genes take the place of the known ones alone.
        renamed = matrix(
            own, labels.get_indexer(terms["term"].iloc[own]), (len(terms), len(labels))
        )
        new = matrix(
            called.index.to_numpy(), labels.get_indexer(called), (len(sets.genes), len(labels))
        )
        kept = np.flatnonzero(terms["source"] != source)
        members = sparse.hstack([members[:, kept], members @ renamed + new], "csr")
        added = pd.DataFrame({"source": source, "term": labels, "name": labels})
        terms = pd.concat([terms.iloc[kept], added], ignore_index=True)
    return GeneSets(sets.genes, terms, members, sets.ontology)


def genes_in(found: Iterable[Chain], species: Species) -> set[str]:
    """The genes of those chains that are this species' proteins."""
    return set(
        genes_of(species)[[one.accession for one in found if one.species is species]].tolist()
    )


@dataclass(frozen=True)
class Comparison:
    """A list of genes, and what it is tested against. That always includes the list."""

    species: Species
    genes: Collection[str]
    background: Collection[str] | None = None  # None for the proteome
    called: str = "the proteome"

    def enriched(self, sets: GeneSets | None = None, every: bool = False) -> pd.DataFrame:
        """``enriched``, in the known annotations unless ``sets`` are given."""
        return enriched(sets or known_sets(self.species), self.genes, self.background, every)

    def statement(self, with_predictions: bool = False) -> str:
        """A sentence that says what was tested against what."""
        pool = genes_of(self.species).tolist() if self.background is None else self.background
        return (
            f"{len(self.genes):,} {self.species.name} genes against a background of "
            f"{len({*self.genes, *pool}):,}, themselves included: {self.called}. "
            f"{'Known and predicted' if with_predictions else 'Known'} annotations are counted."
        )


def upper_tail(hits: NDArray, members: NDArray, drawn: int, total: int) -> NDArray[np.float64]:
    """The chance of at least ``hits`` among ``drawn`` of ``total``, of which ``members`` count.

    >>> upper_tail(np.array([2]), np.array([2]), drawn=2, total=4).round(4).tolist()
    [0.1667]
    """
    logs = np.r_[0, np.log(np.arange(1, total + 1, dtype=np.longdouble)).cumsum()]

    def choose(n: NDArray | int, k: NDArray | int) -> NDArray:
        return logs[n] - logs[k] - logs[n - k]

    found = np.ones(len(hits))
    order = np.argsort(members, kind="stable")
    sizes, starts = np.unique(members[order], return_index=True)
    for size, rows in zip(sizes.tolist(), np.split(order, starts[1:]), strict=False):
        least = max(drawn + size - total, 0)
        k = np.arange(least, min(size, drawn) + 1)
        each = choose(size, k) + choose(total - size, drawn - k) - choose(total, drawn)
        found[rows] = np.exp(each.astype(float))[::-1].cumsum()[::-1][hits[rows] - least]
    return found.clip(0, 1)


def benjamini_hochberg(p: NDArray[np.float64]) -> NDArray[np.float64]:
    """The adjusted values, in the same order."""
    order, adjusted = np.argsort(-p, kind="stable"), np.empty(len(p))
    adjusted[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return adjusted.clip(0, 1)


def enriched(
    sets: GeneSets, genes: Collection[str], background: Collection[str] | None, every: bool = False
) -> pd.DataFrame:
    """``COLUMNS``, the most significant first. The background always includes the list.

    Every term that the background has is tested, and all are corrected together. Unless ``every``
    term with a hit is wanted, those within the ``FDR`` are given, each with those like it.
    """
    listed = among(sets.genes, list(genes))
    pool = listed | (True if background is None else among(sets.genes, list(background)))
    drawn, total, held = int(listed.sum()), int(pool.sum()), sets.members[np.flatnonzero(listed)]
    counts = sets.members[np.flatnonzero(pool)].count_nonzero(0)
    tested = np.flatnonzero(counts)
    hits, counts = held.count_nonzero(0)[tested], counts[tested]
    p = upper_tail(hits, counts, drawn, total)
    rows = sets.terms.iloc[tested].assign(
        p=p,
        fdr=benjamini_hochberg(p),
        fold_enrichment=(hits * total / (counts * max(drawn, 1))).round(2),
        hits=hits,
        list_size=drawn,
        background_hits=counts,
        background_size=total,
        depth=np.append(np.diff(sets.ontology.ancestors.indptr), 0)[
            tested.clip(0, len(sets.ontology))
        ],
    )
    rows = rows[(hits > 0) & (every | (rows["fdr"] <= FDR))]
    rows = rows.sort_values(["p", "depth"], ascending=[True, False], kind="stable")
    holders = held[:, rows.index].T.tocsr().sorted_indices()
    names = sets.genes[listed].to_numpy(object)
    rows["genes"] = [
        "; ".join(sorted(one)) for one in np.split(names[holders.indices], holders.indptr[1:])[:-1]
    ]
    rows["similar_terms"] = ""
    if not every:
        rows = _folded(rows, holders, sets.ontology)
    return rows[COLUMNS].astype({"genes": "str", "similar_terms": "str"}).reset_index(drop=True)


def _folded(rows: pd.DataFrame, holders: csr_array, ontology: Ontology) -> pd.DataFrame:
    """Each term joins the first more significant one of its source that has much the same hits."""
    holders, sizes = holders.astype(np.float32), rows["hits"].to_numpy()
    shared = (holders @ holders.T).toarray()
    jaccard = shared / (sizes[:, None] + sizes - shared)
    numbers, sources = rows.index.to_numpy(), rows["source"].factorize()[0]
    related, terms = np.zeros(shared.shape, bool), np.flatnonzero(numbers < len(ontology))
    related[np.ix_(terms, terms)] = ontology.ancestors[numbers[terms]][:, numbers[terms]].toarray()
    alike = jaccard >= np.where(related | related.T, _WITHIN, _ALIKE)
    alike &= sources[:, None] == sources
    joined: dict[int, list[str]] = {}
    leads = np.zeros(len(rows), bool)
    for row, name in enumerate(rows["name"].tolist()):
        if len(earlier := np.flatnonzero(alike[row] & leads)):
            joined[int(earlier[0])].append(name)
        else:
            leads[row], joined[row] = True, []
    return rows[leads].assign(similar_terms=list(map(_listed, joined.values())))


def _listed(names: Sequence[str]) -> str:
    return "; ".join(
        [*names[:_SHOWN], *[f"and {len(names) - _SHOWN} more"] * (len(names) > _SHOWN)]
    )

"""For each protein, the benchmark proteins that are like it: in sequence, domains or network.

No label is looked at, so every fold shares them.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array

from protlens.compute.deferred import deferred
from protlens.compute.progress import step, track
from protlens.compute.threads import in_batches
from protlens.evidence import Evidence
from protlens.features import network, profiles
from protlens.features.embedding import membership
from protlens.features.profiles import Profiles, unit_rows
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.methods.terms import tallies
else:
    tallies = deferred("protlens.methods.terms.tallies")

# The first two are the same homologues, by their share of the best possible score and by identity.
ALIGNMENT, IDENTITY, DOMAINS, PARTNERS, SURROUNDINGS = KINDS = (
    "alignment",
    "identity",
    "domains",
    "partners",
    "surroundings",
)
Links = dict[str, csr_array]  # proteins × benchmark proteins, for each of ``KINDS``

_MOST = 48  # similar proteins of one kind
_BITS = 2.0  # a residue, when a sequence is aligned with itself
_BATCH = 4000


def of_sequences(study: Study, evidence: Evidence) -> Links:
    """The links to each protein's homologues."""
    hits = evidence.relatives
    hits = hits.assign(row=study.benchmark.get_indexer(hits["accession"])).query("row >= 0")
    lengths = np.array([len(sequence) for sequence in evidence.sequences])[hits["query"]]
    values = {
        ALIGNMENT: np.sqrt(hits["score"] / (_BITS * lengths) * hits["identity"]),
        IDENTITY: hits["identity"] * np.sqrt(hits["coverage"]),
    }
    places = tuple(hits[column].to_numpy(np.int32) for column in ("query", "row"))
    shape = len(evidence), len(study.benchmark)
    return {k: csr_array((v.to_numpy(np.float32), places), shape) for k, v in values.items()}


def of_context(study: Study, evidence: Evidence) -> Links:
    """The links by domains and by the network."""
    own, everyone = (
        study.benchmark.get_indexer(evidence.accessions),
        Evidence(study, study.benchmark),
    )
    links = dict.fromkeys(KINDS[2:], csr_array((len(own), len(everyone)), dtype=np.float32))
    if study.has("domains") and any(evidence.domains):
        known = Profiles.of(profiles.domain_profiles(study))
        links[DOMAINS] = nearest(known.sum(evidence.domains), known.sum(everyone.domains), own)
    if study.has("edges") and any(evidence.nodes):
        graph, around = network.graph(study), Profiles.of(profiles.node_profiles(study)).rows
        here, there = (
            membership([[n] for n in e.nodes], graph.nodes) for e in (evidence, everyone)
        )
        links[SURROUNDINGS] = nearest(unit_rows(here @ around), unit_rows(there @ around), own)
        # A hub says little of any one partner.
        modesty = sparse.diags_array((1 + graph.adjacency.sum(1)) ** -0.5, dtype=np.float32)
        links[PARTNERS] = nearest(here @ graph.adjacency @ modesty, there, own)
    return links


def nearest(queries: csr_array, targets: csr_array, own: NDArray[np.intp]) -> csr_array:
    """Queries × targets: each query's greatest products, but for that with its ``own`` target."""
    holders, count = arrays(targets.T.tocsr()), targets.shape[0]

    def work(start: int, stop: int) -> csr_array:
        rows = arrays(queries[start:stop]), holders, own[start:stop].astype(np.int32)
        return csr_array(tallies.nearest(*rows, count, _MOST)[::-1], (stop - start, count))

    return sparse.vstack(in_batches(work, len(own), 1000, ""), "csr")


def arrays(matrix: csr_array) -> tallies.Sparse:
    """The matrix as the kernels take it."""
    starts, columns = (one.astype(np.int32) for one in (matrix.indptr, matrix.indices))
    return starts, columns, matrix.data.astype(np.float32)


@artifact
def protein_links(study: Study) -> Parts:
    """The links of all the study's proteins, in the order of its ``proteins`` table."""
    accessions, found = study.table("proteins")["accession"], []
    with step("Searching for homologues", 0, 0.9):
        for start in track(range(0, len(accessions), _BATCH), "Searching for homologues"):
            found.append(of_sequences(study, Evidence(study, accessions[start : start + _BATCH])))
    links = {kind: sparse.vstack([some[kind] for some in found], "csr") for kind in found[0]}
    links |= of_context(study, Evidence(study, accessions))
    return {name: part for kind in KINDS for name, part in packed(kind, links[kind]).items()}


def of_proteins(study: Study, accessions: list[str]) -> Links:
    """The stored links of some of the study's proteins. Any other accession has none."""
    rows = pd.Index(study.table("proteins")["accession"]).get_indexer(accessions)
    parts = protein_links(study)
    return {kind: taken(unpacked(kind, parts), rows) for kind in KINDS}


def taken(matrix: csr_array, rows: NDArray[np.intp]) -> csr_array:
    """These rows. Row −1 is empty."""
    starts = np.append(matrix.indptr, matrix.indptr[-1])
    return csr_array((matrix.data, matrix.indices, starts), (len(starts) - 1, matrix.shape[1]))[
        rows
    ]


def packed(name: str, matrix: csr_array) -> Parts:
    """A sparse matrix as an artifact's parts."""
    values = matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return {f"{name}/{n}": one for n, one in enumerate([*values, list(map(int, matrix.shape))])}


def unpacked(name: str, parts: Parts) -> csr_array:
    """The matrix that was ``packed``."""
    *values, shape = (parts[f"{name}/{n}"] for n in range(4))
    return csr_array(tuple(values), tuple(shape))

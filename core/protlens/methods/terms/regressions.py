"""Ridge regressions of the commoner terms: on the sequence, and on all else that is known."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from protlens.arrays import Floats
from protlens.evidence import Evidence
from protlens.features import network, profiles
from protlens.features.embedding import Embedding, membership
from protlens.features.profiles import Profiles, unit_rows
from protlens.methods.fusion import kernels
from protlens.methods.fusion.stacker_inputs import SORTING, WHOLE
from protlens.models import ridge
from protlens.study import Study

CONTEXT = "context"  # domains, the network and the other aspects' terms
_PENALTIES = {SORTING: 1.0, WHOLE: 1.0, "vectors": 0.5, CONTEXT: 8.0}
_COLUMNS = 600  # the commonest features of domains, and the commonest terms
_DIMENSIONS = 256  # of the network's embedding
_TAXA = 40  # the commonest ones
_FEWEST_OF_TAXON = 20


def kinds(study: Study, esm: str) -> list[str]:
    """The regressions that the study has the evidence for, ``CONTEXT`` last."""
    kinds = [SORTING, *[WHOLE] * bool(esm)] * study.has("sequences")
    return [*kinds, *["vectors"] * study.has("vectors"), CONTEXT]


def taxa(study: Study) -> pd.Index:
    """The taxa that have proteins enough to be told apart."""
    counts = study.table("taxa")["taxon"].value_counts().sort_index().nlargest(_TAXA)
    return counts.index[counts >= _FEWEST_OF_TAXON]


def of_sequences(study: Study, kind: str, evidence: Evidence, esm: str) -> Floats:
    """The kernel to the landmarks, all zero for a protein without this evidence."""
    return kernels.to_landmarks(study, kind, evidence, esm * (kind == WHOLE))


def whitening(study: Study, kind: str, esm: str) -> Floats:
    """What turns ``of_sequences`` into features whose products are the kernel."""
    points = kernels.fusion_landmarks(study, kind, esm * (kind == WHOLE))["points"]
    return ridge.whitening(ridge.gaussian(points, points))


def of_context(study: Study, evidence: Evidence) -> Floats:
    """The commonest features of each protein's domains, and its place in the network."""
    blocks = [np.zeros((len(evidence), 0), np.float32)]
    if study.has("domains"):
        known = Profiles.of(profiles.domain_profiles(study))
        columns = commonest(known.sum(Evidence(study, study.benchmark).domains))
        blocks.append(known.sum(evidence.domains)[:, columns].toarray())
    if study.has("edges"):
        embedding = Embedding.of(network.network_embedding(study, _DIMENSIONS))
        vectors = membership([[node] for node in evidence.nodes], embedding.ids) @ embedding.vectors
        blocks.append(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))
    return np.hstack(blocks, dtype=np.float32)


def commonest(held: csr_array) -> NDArray[np.intp]:
    """The columns that most rows have."""
    counts = held.count_nonzero(0)
    order = np.argsort(-counts, kind="stable")[:_COLUMNS]
    return order[counts[order] > 1]


def with_terms(context: Floats, terms: csr_array, columns: NDArray[np.intp]) -> Floats:
    """``of_context``, beside the commonest of the other aspects' terms."""
    return np.hstack([context, unit_rows(terms[:, columns].astype(np.float32)).toarray()])


def fit(
    kind: str, features: Floats, labels: csr_array, taxon: NDArray[np.intp], taxa: int
) -> tuple[Floats, Floats, Floats]:
    """The weights, the mean score in each taxon and the leverages. Each taxon has its own mean."""
    groups = csr_array((np.ones(len(taxon), np.float32), (taxon, np.arange(len(taxon)))))
    groups.resize((taxa, len(taxon)))
    means = groups @ features / np.maximum(groups.sum(1), 1)[:, None].astype(np.float32)
    features -= means[taxon]
    weights, leverage = ridge.fit_many(features, labels, _PENALTIES[kind])
    return weights, means @ weights, leverage

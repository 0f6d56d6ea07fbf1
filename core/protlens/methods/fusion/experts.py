"""The first level of fusion: a ridge regression on each kind of evidence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from protlens.artifacts import Parts, artifact
from protlens.evaluation import folds as folding
from protlens.evaluation.nesting import FINAL, Nest
from protlens.evidence import Evidence
from protlens.features import profiles
from protlens.features.profiles import Profiles
from protlens.membership import among
from protlens.methods.fusion import kernels
from protlens.models import ridge
from protlens.study import Study

Floats = NDArray[np.float32]
_TABLES = {"sequence": "sequences", "domains": "domains", "network": "nodes", "vectors": "vectors"}
PENALTIES = {"sequence": 0.25, "vectors": 0.25, "domains": 1.0, "terms": 1.0, "network": 1.5}


@dataclass(frozen=True)
class Design:
    """Proteins as an expert sees them."""

    features: Floats | sparse.csr_array
    amount: Floats  # of evidence, as a logarithm: well-studied proteins have more labels


def kinds(study: Study) -> list[str]:
    """The evidence that fusion learns from in this study."""
    found = [
        kind
        for kind, table in _TABLES.items()
        if among(study.table(table)["accession"], study.benchmark).any()
    ]
    # Labels of function and location mostly come from terms, whether or not the study says so.
    return found or (["terms"] if study.has("terms") and not study.info.derived_from else [])


def design(study: Study, kind: str, evidence: Evidence, esm: str) -> Design:
    """``esm`` names the language model, and is empty for none."""
    if kind == "network":
        parts = profiles.node_profiles(study)
        nodes = Profiles.of(parts)
        place = profiles.incidence([[node] for node in evidence.nodes], nodes.ids)
        return Design(place @ nodes.rows, np.log1p(place @ parts["degree"]))
    if kind in ("domains", "terms"):
        stored = profiles.domain_profiles if kind == "domains" else profiles.term_profiles
        known, bags = Profiles.of(stored(study)), getattr(evidence, kind)
        # Capped, or a list from a fuller source than the study's would pass for a huge protein.
        return Design(
            known.sum(bags), np.log1p(profiles.incidence(bags, known.ids).sum(1).clip(0, 5))
        )
    kernel = kernels.to_landmarks(study, kind, evidence, esm)
    lengths = [len(s) for s in evidence.sequences] if kind == "sequence" else [0] * len(evidence)
    return Design(kernel, np.log1p(np.array(lengths, np.float32)))


def familiarity(features: Floats | sparse.csr_array, seen: NDArray[np.bool_]) -> Floats:
    """How like the training proteins each is, from 0 (nothing in common, or no evidence)."""
    if sparse.issparse(features):
        return (features.power(2) @ seen.T.astype(np.float32)).T
    return np.broadcast_to(features.any(1), (len(seen), len(features))).astype(np.float32)


@artifact
def fusion_expert(study: Study, kind: str, esm: str, folds: str, seed: int) -> Parts:
    """Every benchmark protein's scores under every fit of the nest, and the final weights."""
    training = Nest(folding.assign(study, folds, seed)).training
    proteins = design(study, kind, Evidence(study, study.benchmark), esm)
    features, penalty = proteins.features, PENALTIES[kind]
    if sparse.issparse(features):
        training = training & (features.count_nonzero(1) > 0)
        seen = (features.T @ training.T.astype(np.float32)).T > 0
        weights = ridge.fit_sparse(features, study.truth, training, penalty)
    else:
        training = training & features.any(1)
        seen = np.ones((len(training), 1), bool)
        inner = kernels.among_landmarks(study, kind, esm)
        weights = ridge.fit_kernel(features, inner, study.truth, training, penalty)
    return {
        "scores": np.stack([features @ w for w in weights]).astype(np.float16),
        "familiarity": familiarity(features, seen).astype(np.float16),
        "amount": proteins.amount,
        "seen": seen[FINAL],
        # A training protein's domains are explained by the fit that left it out.
        "weights": weights[: 1 + (folding.COUNT if kind == "domains" else 0)],
    }

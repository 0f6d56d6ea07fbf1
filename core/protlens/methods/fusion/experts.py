"""The first level of fusion: a ridge regression on each kind of evidence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from protlens.arrays import Floats, Values
from protlens.compute.membership import among
from protlens.evidence import Evidence
from protlens.features import profiles
from protlens.features.embedding import membership
from protlens.features.profiles import Profiles
from protlens.methods import folds as folding
from protlens.methods.fusion import kernels
from protlens.methods.fusion.nesting import FINAL, Nest
from protlens.methods.fusion.stacker_inputs import (
    BY_MODEL,
    ESM,
    JOINT,
    LENT,
    SORTING,
    TOPOLOGY,
    WHOLE,
)
from protlens.models import ridge
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

_TABLES = {"sequence": "sequences", "domains": "domains", "network": "nodes", "vectors": "vectors"}
_PENALTIES = {"sequence": 0.25, "domains": 2.0, "network": 4.0, ESM: 0.25, JOINT: 0.5}
_PENALTIES |= {"vectors": _PENALTIES["sequence"], "terms": _PENALTIES["domains"], TOPOLOGY: 1.0}
_PENALTIES |= {SORTING: _PENALTIES["sequence"], WHOLE: 1.0}
_ROOT = 0.25  # of a topology's probabilities, which tells the unlikely from the impossible
_SHARES = {"domains": 0.125, "network": 0.25}  # of the joint kernel, beside the sequence's 1


@dataclass(frozen=True)
class Design:
    """Proteins as an expert sees them."""

    features: Values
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


def names(study: Study, esm: str) -> list[str]:
    """An expert for each kind, and a joint one where its kernel needs no low-rank form."""
    found = kinds(study)
    joint = "sequence" in found and set(found) & set(LENT) and len(study.benchmark) <= kernels.EXACT
    found += [TOPOLOGY, SORTING] * ("sequence" in found)
    return [*found, *(BY_MODEL if esm else []), *([JOINT] if joint else [])]


def model_of(expert: str, esm: str) -> str:
    """The language model that this expert reads, if any. The others serve every fusion."""
    return esm if expert in (*BY_MODEL, JOINT) else ""


def _kernel_of(expert: str, esm: str) -> str:
    """Whose landmarks an expert has: the joint one builds on ESM-2's, or else the sequence's."""
    return (ESM if esm else "sequence") if expert == JOINT else expert


def designs(study: Study, wanted: list[str], evidence: Evidence, esm: str) -> dict[str, Design]:
    """These proteins' features for each wanted expert. ``esm`` is the language model, or empty."""
    parts = [kind for kind in kinds(study) if kind in _SHARES] if JOINT in wanted else []
    needed = {*(_kernel_of(expert, esm) for expert in wanted), *parts}
    found = {kind: _design(study, kind, evidence, model_of(kind, esm)) for kind in needed}
    if parts:
        reader = _kernel_of(JOINT, esm)
        landmarks = Evidence(study, kernels.fusion_landmarks(study, reader, esm)["accessions"])
        kernel = found[reader].features.copy()
        for kind in parts:
            theirs = _design(study, kind, landmarks, "").features
            kernel += _SHARES[kind] * (found[kind].features @ theirs.T).toarray()
        found[JOINT] = Design(kernel, found[reader].amount)
    return found


def _design(study: Study, kind: str, evidence: Evidence, esm: str) -> Design:
    if kind == TOPOLOGY:
        chances = evidence.arrangements
        features = sparse.csr_array(np.hstack([chances, chances**_ROOT / 2]))
        return Design(features, np.zeros(len(evidence), np.float32))
    if kind == "network":
        parts = profiles.node_profiles(study)
        nodes = Profiles.of(parts)
        place = membership([[node] for node in evidence.nodes], nodes.ids)
        return Design(place @ nodes.rows, np.log1p(place @ parts["degree"]))
    if kind in ("domains", "terms"):
        stored = profiles.domain_profiles if kind == "domains" else profiles.term_profiles
        known, bags = Profiles.of(stored(study)), getattr(evidence, kind)
        # Capped, or a list from a fuller source than the study's would pass for a huge protein.
        return Design(known.sum(bags), np.log1p(membership(bags, known.ids).sum(1).clip(0, 5)))
    kernel = kernels.to_landmarks(study, kind, evidence, esm)
    lengths = [0] * len(evidence) if kind == "vectors" else [len(s) for s in evidence.sequences]
    return Design(kernel, np.log1p(np.array(lengths, np.float32)))


def familiarity(features: Values, seen: NDArray[np.bool_]) -> Floats:
    """How like the training proteins each is, from 0 (nothing in common, or no evidence)."""
    if sparse.issparse(features):
        return (features.power(2) @ seen.T.astype(np.float32)).T
    return np.broadcast_to(features.any(1), (len(seen), len(features))).astype(np.float32)


@artifact
def fusion_expert(study: Study, kind: str, esm: str, folds: str, seed: int) -> Parts:
    """``fit`` for one expert, under every training set of the nested cross-validation."""
    return fit(study, kind, esm, Nest(folding.assign(study, folds, seed)).training)


def fit(study: Study, kind: str, esm: str, training: NDArray[np.bool_]) -> Parts:
    """Every benchmark protein's scores under each row of ``training``, and the final weights."""
    proteins = designs(study, [kind], Evidence(study, study.benchmark), esm)[kind]
    features, penalty = proteins.features, _PENALTIES[kind]
    if sparse.issparse(features):
        training = training & (features.count_nonzero(1) > 0)
        seen = (features.T @ training.T.astype(np.float32)).T > 0
        weights = ridge.fit_sparse(features, study.truth, training, penalty)
    else:
        training = training & features.any(1)
        seen = np.ones((len(training), 1), bool)
        landmarks = kernels.fusion_landmarks(study, _kernel_of(kind, esm), esm)
        inner = features[study.benchmark.get_indexer(landmarks["accessions"])]
        weights = ridge.fit_kernel(features, inner, study.truth, training, penalty)
    return {
        "scores": np.stack([features @ w for w in weights]).astype(np.float16),
        "familiarity": familiarity(features, seen).astype(np.float16),
        "amount": proteins.amount,
        "seen": seen[FINAL],
        # A training protein's domains are explained by the fit that left it out.
        "weights": weights[: 1 + (folding.COUNT if kind == "domains" else 0)],
    }

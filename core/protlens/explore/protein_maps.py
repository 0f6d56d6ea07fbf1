"""Flat maps of a study's proteins, one for each kind of evidence, and a domain's nearest domains.

t-SNE lays out a sample of landmarks. Every protein, a query included, is then put among its nearest
landmarks, so that a map takes seconds whatever the study's size.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.compute.deferred import deferred
from protlens.compute.progress import track
from protlens.evidence import Evidence
from protlens.explore.terms import broadly
from protlens.features.domains import domain_embedding
from protlens.features.embedding import Embedding
from protlens.features.representation import matrix
from protlens.prediction.predictor import Prediction
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.features import descriptors
else:
    descriptors = deferred("protlens.features.descriptors")
manifold = deferred("sklearn.manifold")
spatial = deferred("scipy.spatial")

Vectors = NDArray[np.float32]

LANDMARKS = 2000
_COMPONENTS = 40
_NEIGHBOURS = 8
_TOPOLOGY = ("segments", "signal", "helix", "lipidation")  # the descriptors that are mapped
_FEWEST = 4  # distinct proteins that make a map
# space -> (the table that it needs, its representation)
_SPACES = {
    "sequence": ("sequences", ""),
    "domains": ("domains", "domain-word2vec"),
    "network": ("edges", "network"),
    "vectors": ("vectors", "vectors"),
}


def _vectors(study: Study, space: str, evidence: Evidence) -> tuple[Vectors, NDArray[np.bool_]]:
    if space == "sequence":
        blocks = descriptors.describe(evidence.sequences)
        present = np.array([bool(sequence) for sequence in evidence.sequences])
        return np.hstack([blocks[name] for name in _TOPOLOGY]), present
    features = matrix(study, evidence, [_SPACES[space][1]])
    return features.values, features.present[space]


def _project(vectors: Vectors, parts: Parts) -> Vectors:
    """Principal components, at unit length so that a dot product is a cosine."""
    reduced = (vectors - parts["centre"]) @ parts["axes"]
    return reduced / np.maximum(np.linalg.norm(reduced, axis=1, keepdims=True), 1e-9)


def _among_landmarks(projected: Vectors, parts: Parts) -> Vectors:
    similarity = projected @ parts["landmarks"].T
    count = min(_NEIGHBOURS, similarity.shape[1])
    nearest = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
    distance = 1 - np.take_along_axis(similarity, nearest, axis=1)
    weights = 1 / np.maximum(distance, 1e-4) ** 2
    places = parts["places"][nearest]
    # Only those in the nearest one's cluster count, or a protein would fall between clusters.
    anchor = places[np.arange(len(places)), weights.argmax(axis=1)]
    weights *= np.exp(-((places - anchor[:, None]) ** 2).sum(axis=2) / 0.25**2)
    return (places * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)


def _agreement(study: Study, points: pd.DataFrame) -> float:
    """The mean Jaccard index of each labelled protein and its nearest labelled one on the map."""
    labels = broadly(study).label_matrix(points["accession"])
    places, labels = points[["x", "y"]].to_numpy()[labels.any(axis=1)], labels[labels.any(axis=1)]
    if len(labels) < 2:
        return 0.0
    other = labels[spatial.KDTree(places).query(places, k=2)[1][:, 1]]
    return float(((labels & other).sum(axis=1) / (labels | other).sum(axis=1)).mean())


@artifact
def protein_map(study: Study, space: str) -> Parts:
    """``points`` (accession, x, y) of the proteins that have this evidence. It sees no labels."""
    accessions = study.table("proteins")["accession"]
    vectors, present = _vectors(study, space, Evidence(study, accessions))
    vectors = vectors[present]
    distinct = np.unique(vectors, axis=0)
    if len(distinct) < _FEWEST:
        return {}
    random = np.random.default_rng(0)
    # Descriptors and imported features are in different units; an embedding's columns are not.
    scale = np.maximum(vectors.std(axis=0), 1e-6) if space in ("sequence", "vectors") else 1.0
    sample = random.permutation(distinct)[:LANDMARKS]
    parts: Parts = {"centre": vectors.mean(axis=0)}
    axes = np.linalg.svd((sample - parts["centre"]) / scale, full_matrices=False)[2]
    parts["axes"] = (axes[:_COMPONENTS] / scale).T
    parts["landmarks"] = _project(sample, parts)
    places = manifold.TSNE(
        perplexity=min(30, (len(sample) - 1) / 3),
        max_iter=500,
        init="pca" if parts["landmarks"].shape[1] > 1 else "random",
        random_state=0,
    ).fit_transform(parts["landmarks"])
    parts["places"] = places / max(places.std(), 1e-9)
    batches = np.array_split(vectors, -(-len(vectors) // 4096))
    spots = np.vstack([_among_landmarks(_project(batch, parts), parts) for batch in batches])
    spots += random.normal(0, 0.015, spots.shape)  # equal evidence would hide all but one
    points = pd.DataFrame({"accession": accessions[present], "x": spots[:, 0], "y": spots[:, 1]})
    return parts | {"points": points.reset_index(drop=True)}


@artifact
def maps(study: Study) -> Parts:
    """``spaces``: those that have a map, the one that best keeps like labels together first."""
    spaces = [space for space, (table, _) in _SPACES.items() if study.has(table)]
    drawn = {space: protein_map(study, space) for space in track(spaces, "Drawing the maps")}
    scores = {space: _agreement(study, parts["points"]) for space, parts in drawn.items() if parts}
    return {"spaces": sorted(scores, key=lambda space: -scores[space])}


def place(study: Study, space: str, predictions: Sequence[Prediction]) -> pd.DataFrame:
    """``id, x, y`` on a map, with a homologue's evidence where the predictor borrowed that.

    The place is missing for one that lacks this kind of evidence.
    """
    donors = Evidence(study, [prediction.donor for prediction in predictions]).queries()
    queries = [
        replace(
            one.query, domains=one.query.domains or lent.domains, node=one.query.node or lent.node
        )
        for one, lent in zip(predictions, donors, strict=True)
    ]
    parts = protein_map(study, space)
    vectors, present = _vectors(study, space, Evidence.of_queries(study, queries))
    x, y = np.where(present, _among_landmarks(_project(vectors, parts), parts).T, np.nan)
    return pd.DataFrame({"id": [prediction.id for prediction in predictions], "x": x, "y": y})


def nearest_domains(study: Study, domain: str, count: int = 15) -> pd.DataFrame:
    """``domain, similarity``: the cosine of word2vec vectors, high for a similar context."""
    embedding = Embedding.of(domain_embedding(study))
    unit = embedding.vectors / np.linalg.norm(embedding.vectors, axis=1, keepdims=True)
    similarity = pd.Series(unit @ unit[embedding.ids.get_loc(domain)], embedding.ids).drop(domain)
    return similarity.nlargest(count).rename_axis("domain").reset_index(name="similarity")


def co_occurs(study: Study, domain: str) -> bool:
    """Whether a protein has it beside another domain. If none does, its vector is still random."""
    held = study.table("domains")
    together = held["accession"].isin(held.loc[held["domain"] == domain, "accession"])
    return held.loc[together, "domain"].nunique() > 1

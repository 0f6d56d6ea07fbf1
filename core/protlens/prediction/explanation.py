"""The reasons behind one prediction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.evidence import Evidence
from protlens.features.hydrophobicity import hydropathy
from protlens.features.profiles import domain_names
from protlens.methods import Method
from protlens.methods.fusion import Fusion, experts
from protlens.neighbourhood import partners_of
from protlens.prediction.predictor import Prediction
from protlens.study import Study


@dataclass(frozen=True)
class Explanation:
    contributions: pd.DataFrame  # sources × labels, in log-odds against an average protein
    domains: pd.DataFrame  # domain, name, borrowed
    domain_effects: pd.DataFrame  # domains × labels: shares of the domain expert's score
    homologues: pd.DataFrame  # accession, gene, identity, coverage, labels: the annotated ones
    neighbours: pd.DataFrame  # accession, gene, weight, labels: the annotated ones
    hydropathy: NDArray[np.float64]  # empty without a sequence
    segments: list[tuple[int, int]]


def explain(study: Study, method: Method, prediction: Prediction) -> Explanation:
    query = prediction.query
    [donor] = Evidence(study, [prediction.donor]).queries()
    ids = tuple(dict.fromkeys(query.domains + donor.domains))
    names = domain_names(study).reindex(ids).fillna("").tolist()
    effects = pd.DataFrame(columns=study.label_names)
    if ids and isinstance(method, Fusion) and "domains" in experts.kinds(study):
        effects = method.domain_effects(study, ids, query.accession)
    hits = Evidence.of_queries(study, [query]).hits[["accession", "identity", "coverage"]]
    profile, segments = hydropathy(query.sequence) if query.sequence else (np.empty(0), [])
    return Explanation(
        pd.DataFrame(prediction.contributions, study.label_names, dtype=float).T.loc[
            lambda table: table.any(axis=1)
        ],
        pd.DataFrame(
            {"domain": ids, "name": names, "borrowed": [d not in query.domains for d in ids]}
        ),
        effects,
        _annotated(study, hits),
        _annotated(study, _neighbours(study, query.node or donor.node)),
        profile,
        segments,
    )


def _neighbours(study: Study, node: str) -> pd.DataFrame:
    found = partners_of(study, node).merge(study.table("nodes"))[["accession", "weight"]]
    return found.sort_values("weight", ascending=False, kind="stable")


def _annotated(study: Study, proteins: pd.DataFrame) -> pd.DataFrame:
    """Those that have labels, in the same order, with their gene and a list of the labels."""
    proteins = proteins.astype({"accession": "str"})
    labels = study.table("labels")
    labels = labels[labels["accession"].isin(proteins["accession"])].astype({"label": object})
    lists = labels.groupby("accession")["label"].agg(list).rename("labels")
    named = proteins.merge(study.table("proteins")[["accession", "gene"]]).join(
        lists, "accession", "inner"
    )
    return named[["accession", "gene", *proteins.columns[1:], "labels"]].reset_index(drop=True)

"""The reasons behind predictions, for a page or as columns of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from protlens.compute.membership import grouped
from protlens.evidence import Evidence
from protlens.features.network import partners_of
from protlens.features.profiles import domain_names
from protlens.identifiers.resolver import listed
from protlens.methods.base import Method
from protlens.prediction.predictor import Prediction
from protlens.study import Study
from protlens.topology.predictor import TopologyPredictor
from protlens.topology.segments import FAST

COLUMNS = ["explained_label", "reasons", "domains", "homologues", "neighbours", "segments"]


@dataclass(frozen=True)
class Explanation:
    """The reasons behind one prediction."""

    contributions: pd.DataFrame  # sources × labels, in log-odds against an average protein
    domains: pd.DataFrame  # domain, name, borrowed
    domain_effects: pd.DataFrame  # domains × labels: shares of the domain expert's score
    homologues: pd.DataFrame  # accession, gene, identity, coverage, labels: the annotated ones
    neighbours: pd.DataFrame  # accession, gene, weight, labels: the annotated ones


def explain(
    study: Study, method: Method, predictions: Sequence[Prediction]
) -> Iterator[Explanation]:
    """The reasons behind each prediction. One search finds the homologues of all."""
    known, names = _Annotated(study), domain_names(study)
    donors = Evidence(study, [prediction.donor for prediction in predictions]).queries()
    hits = Evidence.of_queries(study, [prediction.query for prediction in predictions]).hits
    hits_of = hits.groupby("query").indices
    for row, (prediction, donor) in enumerate(zip(predictions, donors, strict=True)):
        query = prediction.query
        ids = tuple(dict.fromkeys(query.domains + donor.domains))
        added = {source: one for source, one in prediction.contributions.items() if one.any()}
        domains = {
            "domain": ids,
            "name": names.reindex(ids).fillna("").tolist(),
            "borrowed": [domain not in query.domains for domain in ids],
        }
        yield Explanation(
            pd.DataFrame(added, study.label_names, dtype=float).T,
            pd.DataFrame(domains),
            method.domain_effects(study, ids, query.accession),
            known.among(hits.iloc[hits_of.get(row, [])][["accession", "identity", "coverage"]]),
            known.among(known.neighbours(query.node or donor.node)),
        )


class _Annotated:
    """The proteins of a study that have labels."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._labels = grouped(study.table("labels"), "accession", "label")
        self._genes = study.table("proteins").set_index("accession")["gene"].to_dict()
        self._at_node = grouped(study.table("nodes"), "node", "accession")

    def among(self, proteins: pd.DataFrame) -> pd.DataFrame:
        """Those that have labels, in the same order, with their gene and a list of the labels."""
        kept = np.array([one in self._labels for one in proteins["accession"].tolist()], bool)
        accessions = proteins["accession"][kept].tolist()
        return pd.DataFrame(
            {
                "accession": pd.array(accessions, "str"),
                "gene": pd.array([self._genes.get(one) for one in accessions], "str"),
                **{name: proteins[name].to_numpy()[kept] for name in proteins.columns[1:]},
                "labels": pd.Series([self._labels[one] for one in accessions], dtype=object),
            }
        )

    def neighbours(self, node: str) -> pd.DataFrame:
        """``accession, weight`` of the proteins linked to this node, the strongest first."""
        partners = partners_of(self._study, node).itertuples(index=False)
        found = [
            (one, weight) for other, weight in partners for one in self._at_node.get(other, ())
        ]
        return pd.DataFrame(
            sorted(found, key=lambda pair: -pair[1]), columns=["accession", "weight"]
        )


def table(study: Study, method: Method, predictions: Sequence[Prediction]) -> pd.DataFrame:
    """Each prediction's reasons for its first label, as text. Empty without a call."""
    called = [one for one in predictions if one.probability is not None]
    reasons = explain(study, method, called)
    sequences = list({one.query.sequence for one in called} - {""})
    found = zip(sequences, TopologyPredictor(FAST).look_up(sequences), strict=True)
    segments = {sequence: topology.spans.replace(";", "; ") for sequence, topology in found}
    rows = [
        [""] * len(COLUMNS)
        if one.probability is None
        else [
            *_as_text(
                next(reasons), (one.labels or [study.label_names[one.probability.argmax()]])[0]
            ),
            segments.get(one.query.sequence, ""),
        ]
        for one in predictions
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _as_text(why: Explanation, label: str) -> list[str]:
    def protein(row: Any, measure: str = "") -> str:
        name = row.gene if isinstance(row.gene, str) else row.accession
        return f"{name}{measure} ({', '.join(row.labels)})"

    effects = why.domain_effects[label].to_dict()
    sources = why.contributions[label].sort_values(key=abs, ascending=False)
    lists = [
        [f"{source} {added:+.2f}" for source, added in sources.items()],
        [
            " ".join(
                filter(None, [domain, name, f"{effects[domain]:+.2f}" if domain in effects else ""])
            )
            for domain, name in zip(why.domains["domain"], why.domains["name"], strict=True)
        ],
        [protein(row, f" {row.identity:.0%}") for row in why.homologues.itertuples()],
        [protein(row) for row in why.neighbours.itertuples()],
    ]
    return [label, *(listed(items, "; ") for items in lists)]

"""Fusion: an expert for each kind of evidence, stacked separately for each mix of them.

docs/predictor.md describes the method.
"""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.artifacts import Parts
from protlens.evaluation import folds as folding
from protlens.evaluation.nesting import FINAL
from protlens.evidence import Evidence
from protlens.features.profiles import Profiles, domain_profiles
from protlens.homology.neighbours import Neighbours
from protlens.methods import Calls, mix_name
from protlens.methods.fusion import experts, opinions
from protlens.methods.fusion.validation import expert, fusion_model, fusion_validation
from protlens.models.stacker import Stacker
from protlens.study import Study


@dataclass(frozen=True)
class Fusion:
    esm: str = ""  # the language model's name, if one is used

    def cross_validate(self, study: Study, folds: str, seed: int) -> Calls:
        parts = fusion_validation(study, self.esm, folds, seed)
        own = parts["best"], np.arange(len(parts["best"]))
        return Calls(
            parts["probability"][own],
            parts["predicted"][own],
            np.array([mix_name(mix) for mix in parts["mixes"]])[parts["best"]],
            dict(zip(parts["sources"], parts["contributions"], strict=True)),
        )

    def by_mix(self, study: Study, folds: str, seed: int) -> dict[str, tuple[NDArray, Calls]]:
        """For each mix: which benchmark proteins have it, and every one's call from it alone."""
        parts = fusion_validation(study, self.esm, folds, seed)
        each = zip(*(parts[k] for k in ("mixes", "has", "probability", "predicted")), strict=True)
        return {mix_name(mix): (has, Calls(p, called)) for mix, has, p, called in each}

    def predict(self, study: Study, evidence: Evidence) -> Calls:
        model = fusion_model(study, self.esm)
        heard, mixes = self._hear(study, model, evidence), opinions.mixes(model["kinds"])
        best = heard.best(mixes)
        probability = np.zeros((len(evidence), len(model["prior"])), np.float32)
        predicted = np.zeros(probability.shape, bool)
        contributions = np.zeros((len(heard.sources), *probability.shape), np.float32)
        for number in np.unique(best):
            stacker = Stacker(*(model[f"stacker/{number}/{f.name}"] for f in fields(Stacker)))
            mix, rows = mixes[number], np.flatnonzero(best == number)
            probability[rows], predicted[rows] = stacker.predict(heard.features(mix, rows))
            contributions[:, rows] = heard.contributions(stacker, mix, rows)
        names = np.array([mix_name(mix) for mix in mixes])[best]
        return Calls(
            probability, predicted, names, dict(zip(heard.sources, contributions, strict=True))
        )

    def usable(self, study: Study, evidence: Evidence) -> dict[str, NDArray[np.bool_]]:
        return self._hear(study, fusion_model(study, self.esm), evidence).present

    def domain_effects(
        self, study: Study, domains: tuple[str, ...], accession: str
    ) -> pd.DataFrame:
        """Domains × labels: each one's share of the domain expert's score for this protein."""
        fit = FINAL
        if accession in study.benchmark:
            fit = 1 + folding.assign(study, "random", 0)[study.benchmark.get_loc(accession)]
        known = Profiles.of(domain_profiles(study))
        ids = [domain for domain in domains if domain in known.ids]
        rows = known.rows[known.ids.get_indexer(ids)]
        length = np.linalg.norm(rows.sum(0)) or 1.0
        weights = expert(study, "domains", self.esm)["weights"][fit]
        return pd.DataFrame(rows @ weights / length, ids, study.label_names)

    def _hear(self, study: Study, model: Parts, evidence: Evidence) -> opinions.Opinions:
        def ask(names: list[str], about: Evidence) -> dict[str, tuple[NDArray, NDArray, NDArray]]:
            said, seen = {}, experts.designs(study, names, about, self.esm)
            for name in names:
                features = seen[name].features
                [familiarity] = experts.familiarity(features, model[f"{name}/seen"][None])
                said[name] = features @ model[f"{name}/weights"], familiarity, seen[name].amount
            return said

        targets, relatives = pd.factorize(evidence.hits["accession"])
        their_labels = study.label_matrix([*relatives, ""])
        near = Neighbours.of(evidence.hits.assign(target=targets), len(evidence))
        donors = Evidence(study, evidence.donors)
        lent = [kind for kind in opinions.LENT if kind in model["kinds"]]
        annotated = their_labels.any(1) | (study.benchmark.get_indexer([*relatives, ""]) >= 0)
        lends = [bool(donor.domains or donor.node) for donor in donors.queries()]
        return opinions.gather(
            model["prior"],
            ask(model["experts"], evidence),
            near.only(annotated[near.target]),
            their_labels,
            [scores for scores, _, _ in ask(lent, donors).values()],
            evidence.donor_identity * lends,
        )

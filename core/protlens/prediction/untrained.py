"""The final model's calls: for any evidence and, stored, for a study's untrained proteins."""

from dataclasses import replace

import numpy as np
import pandas as pd

from protlens import methods, settings
from protlens.compute.checksums import digest
from protlens.compute.membership import among
from protlens.compute.progress import muted, track
from protlens.evaluation import mixes
from protlens.evidence import Evidence
from protlens.methods.base import BORROWED, NO_EVIDENCE, Calls, Method
from protlens.store.artifacts import Parts, artifact
from protlens.study import Study

BATCH = 2000  # proteins predicted at once


def predictor_key(study: Study, method: str = methods.DEFAULT) -> str:
    """What a predictor is kept under for the next caller."""
    return digest([str(settings.home()), study.name, study.digests, method])


def final_calls(study: Study, method: str, evidence: Evidence) -> tuple[Calls, pd.DataFrame]:
    """The calls, and the ``donor`` and ``identity`` of each that borrows a homologue's evidence."""
    chosen = methods.resolve(method)
    if chosen.tags.borrows:
        calls = chosen.predict(study, evidence)
    else:
        calls = _with_borrowing(study, chosen, evidence)
    borrows = np.char.find(np.asarray(calls.evidence, str), BORROWED) >= 0
    donors = pd.DataFrame({"donor": "", "identity": 0.0}, range(len(evidence)))
    if borrows.any():
        donors = donors.assign(
            donor=np.where(borrows, evidence.donors, ""), identity=evidence.donor_identity
        )
    return calls, donors


def _with_borrowing(study: Study, method: Method, evidence: Evidence) -> Calls:
    """For a method that cannot read a sequence: a homologue's evidence where there is none."""
    own = mixes.mix_names(method.usable(study, evidence))
    queries = evidence.queries()
    if (lacking := own == NO_EVIDENCE).any():
        lent = Evidence(study, evidence.donors).queries()
        queries = [
            replace(query, domains=donor.domains, node=donor.node) if lacks else query
            for query, donor, lacks in zip(queries, lent, lacking, strict=True)
        ]
    filled = Evidence.of_queries(study, queries)
    used = mixes.mix_names(method.usable(study, filled))
    return replace(method.predict(study, filled), evidence=np.where(own == used, own, BORROWED))


def accessions(study: Study) -> pd.Index:
    """The study's proteins outside its benchmark."""
    every = pd.Index(study.table("proteins")["accession"])
    return every[~among(every, study.benchmark)]


@artifact
def untrained_calls(study: Study, method: str) -> Parts:
    """``final_calls`` for ``accessions``, so that an id needs no search for homologues."""
    outside, calls, donors = accessions(study), [], []
    for start in track(range(0, len(outside), BATCH), "Predicting for the unlabelled proteins"):
        with muted():
            some = final_calls(study, method, Evidence(study, outside[start : start + BATCH]))
        calls.append(some[0])
        donors.append(some[1])
    names = ("probability", "predicted", "evidence")
    parts = {name: np.concatenate([getattr(c, name) for c in calls]) for name in names}
    sources = list(calls[0].contributions)
    shares = [np.concatenate([c.contributions[source] for c in calls]) for source in sources]
    return parts | {
        "sources": sources,
        "contributions": np.array(shares),
        "donors": pd.concat(donors).set_axis(outside),
    }


def unpacked(parts: Parts) -> tuple[Calls, pd.DataFrame]:
    """``untrained_calls`` as ``final_calls`` gives them, the donors indexed by accession."""
    contributions = dict(zip(parts["sources"], parts["contributions"], strict=True))
    calls = Calls(parts["probability"], parts["predicted"], parts["evidence"], contributions)
    return calls, parts["donors"]

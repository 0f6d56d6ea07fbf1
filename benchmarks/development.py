"""Where to choose fusion's design and constants: on proteins outside impt and mouse-function.

    python -m benchmarks.development [methods] [constants]

Needs PROTLENS_MIRROR. It stores a few GB of fits, so give it a PROTLENS_HOME of its own.
"""

import sys
from importlib.util import find_spec
from itertools import product
from unittest.mock import patch

import numpy as np

from benchmarks.scores import HEADERS, SEEDS, changed, human_functions, reference, score
from benchmarks.timing import Table
from protlens import artifacts, catalog, methods
from protlens.evidence import Evidence, Query
from protlens.homology.families import homologues
from protlens.labels import membrane
from protlens.methods import Calls
from protlens.methods.fusion import Fusion, experts, kernels, validation
from protlens.models import stacker
from protlens.study import Study, digest, split_benchmark

# The first artifact that they change, the dictionary that holds them, and their keys.
CONSTANTS = [
    ("fusion_landmarks", kernels._SPREAD["sequence"], "topology lipidation composition"),
    ("fusion_expert", experts._PENALTIES, "sequence domains network joint"),
    ("fusion_expert", experts._SHARES, "domains network"),
    ("fusion_validation", vars(stacker), "_SHARED_PENALTY _OWN_PENALTY"),
    ("fusion_validation", vars(validation), "_OTHERS"),
]


def membrane_study() -> Study:
    """UniProt's human proteins of the six types, less those in impt or 80% identical to one."""
    impt = catalog.open_study("impt")
    names = {"Entry": "accession", "Sequence": "sequence"}
    table = reference("uniprot_human.tsv.gz").rename(columns=names)
    table["label"] = [membrane.derive(text)[0] for text in table["Subcellular location [CC]"]]
    typed = table["label"].map(lambda labels: labels not in ([], [membrane.SOLUBLE]))
    table = table[~table["accession"].isin(impt.benchmark) & (table["sequence"] != "") & typed]
    hits = Evidence.of_queries(impt, [Query(sequence=s) for s in table["sequence"]]).hits
    close = hits[hits["accession"].isin(impt.benchmark)].query("identity >= 0.8 & coverage >= 0.5")
    table = table.drop(table.index[close["query"]]).drop_duplicates("sequence")
    domains = table.assign(domain=table["InterPro"].str.split(";")).explode("domain")
    return changed(
        impt,
        proteins=table,
        sequences=table,
        labels=table.explode("label"),
        benchmark=split_benchmark(table["accession"].tolist()),
        domains=domains.query("domain != ''").drop_duplicates(["accession", "domain"]),
        nodes=impt.table("nodes").merge(table[["accession"]]),
    )


def function_study() -> Study:
    """Human proteins, labelled and thinned to 40% identity much as the mouse ones are."""
    human = catalog.open_study("human-membrane")
    labels = human_functions()
    tables = (labels, human.table("domains"), human.table("nodes"))
    whole = changed(
        human,
        labels=labels,
        scheme=catalog.open_study("mouse-function").table("scheme"),
        benchmark=split_benchmark([*set.intersection(*(set(t["accession"]) for t in tables))]),
    )
    close, dropped = homologues(whole)["hits"].query("identity >= 0.4 & overlap >= 0.5"), set()
    for pair in zip(close["query"], close["target"], strict=True):
        if dropped.isdisjoint(pair):
            dropped.add(max(pair))
    return changed(whole, benchmark=split_benchmark(whole.benchmark.delete([*dropped]).tolist()))


def log_loss(truth: np.ndarray, calls: Calls) -> float:
    """For each protein, summed over labels. It is far less noisy than exact match."""
    right = np.where(truth, calls.probability, 1 - calls.probability)
    return float(-np.log(right.clip(1e-5)).sum(1).mean())


def compare_methods() -> None:
    study = membrane_study()
    names = [
        "fusion",
        *(["fusion-esm:model=8M", "fusion-esm"] if find_spec("transformers") else []),
    ]
    title = f"{len(study.benchmark):,} membrane proteins, mean of 3 seeds"
    table = Table(title, "Folds", "Method", *HEADERS, "Log loss")
    for folds in ("random", "family"):
        for name in names:
            each = (methods.resolve(name).cross_validate(study, folds, seed) for seed in SEEDS)
            rows = [
                [
                    *score(study.truth, calls.probability, calls.predicted),
                    log_loss(study.truth, calls),
                ]
                for calls in each
            ]
            table.row(folds, name, *(f"{value:.4f}" for value in np.mean(rows, 0)))


def loss_over_mixes(study: Study) -> float:
    each = Fusion().by_mix(study, "random", 0).values()
    return float(np.mean([log_loss(study.truth[has], calls) for has, calls in each]))


def compare_constants() -> None:
    """What halving and doubling each constant does to the log loss."""
    types, functions = membrane_study(), function_study()
    # Folds of a non-redundant study have no close homologues, and users' queries mostly do.
    mouse = catalog.open_study("mouse-function")
    spare = mouse.table("labels")["accession"].drop_duplicates()
    spare = spare[~spare.isin(mouse.benchmark)].sample(1500, random_state=0).tolist()
    queries = [Query(sequence=sequence) for sequence in Evidence(mouse, spare).sequences]
    orthologues = Evidence.of_queries(functions, queries)

    def losses() -> np.ndarray:
        across = log_loss(mouse.label_matrix(spare), Fusion().predict(functions, orthologues))
        return np.array([loss_over_mixes(types), loss_over_mixes(functions), across])

    usual = losses()
    headers = ["Artifact", "Constant", "Value", "Membrane", "Function", "Orthologues"]
    table = Table("Change in log loss", *headers)
    for kind, holder, keys in CONSTANTS:
        for key, factor in product(keys.split(), (0.5, 2)):
            value = holder[key] * factor
            # The constants are in no artifact's key, so each variant is a revision of its own.
            revision = {kind: int(digest([keys, key, value]), 16)}
            with patch.dict(holder, {key: value}), patch.dict(artifacts.REVISIONS, revision):
                changes = losses() / usual - 1
            table.row(kind, key, value, *(f"{change:+.2%}" for change in changes))


SECTIONS = {"methods": compare_methods, "constants": compare_constants}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()

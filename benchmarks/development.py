"""The proteins that fusion's design is chosen on, none of them scored in a built-in study."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from protlens import catalog, settings
from protlens.evaluation.scored import scored
from protlens.evidence import Evidence, Query
from protlens.homology.families import homologues
from protlens.sources import bundled
from protlens.studies import funcat, membrane, proteomes
from protlens.study import TABLES, Study, split_benchmark


def mirrored(name: str) -> Path:
    if not (folder := settings.mirror()):
        sys.exit(f"Set PROTLENS_MIRROR to the folder that holds {name}.")
    return folder / name


def reference(name: str) -> pd.DataFrame:
    return pd.read_csv(mirrored(name), sep="\t", keep_default_na=False)


def human_functions() -> pd.DataFrame:
    return funcat.derive(bundled.read("human_go").rename(columns={"go": "term"}))


def changed(study: Study, **tables: pd.DataFrame) -> Study:
    own = {name: study.table(name) for name in TABLES}
    return Study.from_tables(study.name, study.info, **(own | tables))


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
    """Human proteins outside impt, labelled and thinned much as the mouse ones are."""
    labels = human_functions()
    info = catalog.open_study("human-membrane").info
    human = Study.from_tables("human", info, **proteomes.human_2014(), labels=labels)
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
    # A change to the search moves a few pairs across the cut. The bundled flags hold them in place.
    today, heirs = catalog.open_study("human-membrane"), proteomes.successors()
    unseen, seen = (
        pd.Index(heirs["id"][heirs["accession"].isin(today.benchmark[rows])])
        for rows in (scored(today), ~scored(today))
    )
    seen = seen.intersection(whole.benchmark).difference(membrane_study().benchmark)
    kept = whole.benchmark.delete([*dropped]).union(seen).difference(unseen)
    kept = kept.difference(catalog.open_study("impt").benchmark)
    return changed(whole, benchmark=split_benchmark(kept.tolist()))


def tuned_on() -> pd.Index:
    """The human development proteins, as the entries of 2014 that impt also uses."""
    return membrane_study().benchmark.union(function_study().benchmark)


def with_successors(entries: pd.Index) -> pd.Index:
    """Entries of 2014, and those of today's proteome that they were merged into."""
    heirs = proteomes.successors()
    return entries.union(heirs["accession"][heirs["id"].isin(entries)].unique())


def orthologues(study: Study) -> tuple[Evidence, np.ndarray]:
    """Mouse sequences from outside the mouse benchmark, as queries, and their labels.

    Folds of a non-redundant study have no close homologues, and users' queries mostly do.
    """
    mouse = catalog.open_study("mouse-function")
    spare = mouse.table("labels")["accession"].drop_duplicates()
    spare = spare[~spare.isin(mouse.benchmark)].sample(1500, random_state=0).tolist()
    queries = [Query(sequence=sequence) for sequence in Evidence(mouse, spare).sequences]
    return Evidence.of_queries(study, queries), mouse.label_matrix(spare)


def log_loss(truth: np.ndarray, probability: np.ndarray) -> float:
    """For each protein, summed over labels. It is far less noisy than exact match."""
    right = np.where(truth, probability, 1 - probability)
    return float(-np.log(right.clip(1e-5)).sum(1).mean())

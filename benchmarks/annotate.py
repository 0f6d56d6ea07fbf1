"""The figures of docs/annotate.md, on a PROTLENS_HOME that `protlens build` has filled.

python -m benchmarks.annotate [lists] [sequences] [enrichment] [exposure]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag

import protlens
from benchmarks import commands, pages
from benchmarks.function import unseen, write_obo
from benchmarks.generated import write_fasta
from benchmarks.timing import Table, measure, ratio
from protlens import catalog, settings
from protlens.annotation import enrichment
from protlens.annotation import exposure as exposing
from protlens.evaluation import runs
from protlens.evidence import Evidence
from protlens.identifiers.species import HUMAN
from protlens.methods.folds import FAMILY, RANDOM
from protlens.sources import bundled
from protlens.topology import held_out
from protlens.topology.predictor import TopologyPredictor
from protlens.topology.segments import FAST, METHODS


def _genes(species: str, count: int) -> list[str]:
    genes = bundled.read(f"{species}_proteins")["gene"].dropna()
    return genes.sample(count, replace=count > len(genes), random_state=0).tolist()


def lists() -> None:
    table = Table(
        "Ids, warm", "List", "`annotate`, HTML", "`enrich`", "Python", "Page, with enrichment"
    )
    with tempfile.TemporaryDirectory() as folder, pages.opened(settings.home()) as (server, tab):
        for species, count in (("human", 1), ("human", 300), ("mouse", 300), ("human", 20_000)):
            (file := Path(folder, "ids.txt")).write_text("\n".join(ids := _genes(species, count)))
            report = commands.run("annotate", file, "--out", Path(folder, "r.html"), runs=2)
            python = [measure(protlens.annotate, ids) for _ in range(2)][1]
            page = min(pages.annotated(server, tab, file, count > 1) for _ in range(2))
            enriched = commands.run("enrich", file)
            table.row(
                f"{count:,} {species}", report.time, enriched.time, python.time, f"{page:.1f} s"
            )


def sequences() -> None:
    table = Table("New sequences, by command", "Method", "Sequences", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        for method, count in zip(METHODS * 2, (1, 1, 20_000, 1000), strict=True):
            file = write_fasta(Path(folder, "in.fasta"), enumerate(unseen(count)))
            run = commands.run("annotate", file, f"--method={method}", f"--out={folder}/out.tsv")
            table.row(method, f"{count:,}", run.time, run.memory)


def beside_goatools() -> None:
    """Both are given the same genes and GO annotations, in memory and propagated."""
    whole = enrichment.known_sets(HUMAN)
    ontology, genes = whole.ontology, _genes("human", 300)
    members = whole.members[:, : len(ontology)]
    sets = enrichment.GeneSets(whole.genes, whole.terms[: len(ontology)], members, ontology)
    terms = np.split(ontology.ids.to_numpy(object)[members.indices], members.indptr[1:-1])
    held = dict(zip(sets.genes, map(set, terms), strict=True))
    with tempfile.TemporaryDirectory() as folder:
        dag = GODag(str(write_obo(Path(folder, "go.obo"), ontology)), prt=None)
    options = {"methods": ["fdr_bh"], "alternative": "greater", "log": None}
    theirs = measure(
        lambda: GOEnrichmentStudy(list(held), held, dag, False, **options).run_study(
            genes, prt=None
        )
    )
    ours = measure(enrichment.enriched, sets, genes, None, every=True)
    expected = pd.DataFrame(
        {r.GO: {"p": r.p_uncorrected, "fdr": r.p_fdr_bh} for r in theirs.value}
    ).T
    found = ours.value.set_index("term")[["p", "fdr"]]
    gap = (found / expected.loc[found.index] - 1).abs().max(axis=None)
    print(f"\nOurs {ours.time}, goatools {theirs.time}: {ratio(theirs, ours)}, apart by {gap:.0e}.")
    random = np.random.default_rng(0)
    lists = (random.choice(whole.genes, size, replace=False) for size in [30, 300] * 100)
    some = sum(not enrichment.enriched(whole, one.tolist(), None).empty for one in lists)
    print(f"{some} of 200 random lists give any term.")


def exposure() -> None:
    """From a held-out location and topology, against that from all that is known."""
    study = catalog.open_study(settings.LOCATION_STUDY)
    accessions, names = study.benchmark.tolist(), np.array(study.label_names)
    chains, predictor = Evidence(study, accessions).sequences, TopologyPredictor(FAST)
    known = protlens.annotate(accessions)["exposure"].to_numpy()
    members = held_out.members_for(accessions, chains).tolist()
    topologies = [predictor.topology(one, [m]) for one, m in zip(chains, members, strict=True)]
    table = Table(
        f"{len(known):,} proteins: precision / recall", "Folds", "Right", *exposing.EXPOSURES
    )
    for folds in (RANDOM, FAMILY):
        calls = runs.calls(study, settings.DEFAULT_METHOD, folds)
        chances = np.maximum(calls.probability, 0.5 * calls.predicted)
        given = np.array(
            [
                exposing.of(chain, topology, "", dict(zip(names, row, strict=True))).exposure
                for chain, topology, row in zip(chains, topologies, chances, strict=True)
            ]
        )
        each = (
            f"{(known[given == one] == one).mean():.2f} / {(given[known == one] == one).mean():.2f}"
            f" of {(known == one).sum():,}"
            for one in exposing.EXPOSURES
        )
        table.row(folds, (given == known).mean(), *each)


SECTIONS = {
    "lists": lists,
    "sequences": sequences,
    "enrichment": beside_goatools,
    "exposure": exposure,
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()

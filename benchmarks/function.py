"""The figures of docs/function.md, through the commands.

    python -m benchmarks.function [human] [sequences] [cafa3] [location] [human_location]

``human`` wants a PROTLENS_HOME in which human-go is not trained yet, and ``sequences`` one in which
it is. The last three need PROTLENS_MIRROR.
"""

import gzip
import io
import json
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from cafaeval.evaluation import cafa_eval
from scipy.sparse import csr_array

from benchmarks.development import mirrored, reference
from benchmarks.generated import write_fasta
from benchmarks.timing import PROTLENS, Measured, Table, command, empty_home, measure, ratio
from protlens import catalog
from protlens.evaluation import runs, term_runs
from protlens.formats import obo
from protlens.models import metrics
from protlens.ontology import cafa
from protlens.ontology.graph import Ontology, known_terms, matrix, only, ontology_of
from protlens.settings import GO_STUDY, LOCATION_STUDY
from protlens.sources import bundled

SEQUENCES = 20_000


def _protlens(*arguments: object) -> Measured:
    return command([PROTLENS, *arguments])


def unseen(count: int) -> list[str]:
    """Mouse proteins with one residue in twenty changed, so that nothing stored answers."""
    random, letters = np.random.default_rng(0), np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)
    found = []
    for one in bundled.read("mouse_proteins")["sequence"].sample(
        count, replace=True, random_state=0
    ):
        chain = np.frombuffer(one.encode(), np.uint8)
        changed = random.random(len(chain)) < 0.05
        found.append(
            np.where(changed, random.choice(letters, len(chain)), chain).tobytes().decode()
        )
    return found


def scored(
    ontology: Ontology, truth: csr_array, scores: csr_array, information: np.ndarray
) -> pd.DataFrame:
    """A row an aspect, over the proteins that have a true term in it."""
    rows = {}
    for number, aspect in enumerate(ontology.aspects):
        own, columns = ontology.annotated(truth)[:, number], ontology.aspect == number
        both = (only(one[own], columns) for one in (truth, scores))
        curve = cafa.curves(*both, information, np.ones((1, own.sum())))
        rows[aspect] = cafa.summary(curve).iloc[0].to_dict() | {"proteins": own.sum()}
    return pd.DataFrame(rows).T


def write_obo(file: Path, ontology: Ontology) -> Path:
    parents, ids = ontology.parents, ontology.ids
    stanzas = (
        f"[Term]\nid: {term}\nname: x\nnamespace: {aspect}\n"
        + "".join(
            f"is_a: {ids[p]}\n" for p in parents.indices[parents.indptr[n] : parents.indptr[n + 1]]
        )
        for n, (term, aspect) in enumerate(zip(ids, ontology.terms["aspect"], strict=True))
    )
    file.write_text("\n".join(stanzas))
    return file


def _written(
    folder: Path, ontology: Ontology, truth: csr_array, scores: csr_array, information: np.ndarray
) -> None:
    """The files that cafaeval reads."""
    ids = ontology.ids
    write_obo(folder / "go.obo", ontology)
    (folder / "scores").mkdir()
    for name, values in (("truth.tsv", truth), ("scores/ours.tsv", scores)):
        entries = values.tocoo()
        rows = pd.DataFrame({"id": entries.row, "term": ids[entries.col], "score": entries.data})
        rows.to_csv(folder / name, sep="\t", header=False, index=False)
    pd.Series(information, ids).to_csv(folder / "ia.tsv", sep="\t", header=False)


def by_cafaeval(folder: Path) -> pd.DataFrame:
    every, _ = cafa_eval(
        *(str(folder / n) for n in ("go.obo", "scores", "truth.tsv", "ia.tsv")),
        no_orphans=True,
        n_cpu=2,
    )
    return every.groupby("ns").agg(fmax=("f", "max"), smin=("s_w", "min"))


def _from_files(folder: Path) -> pd.DataFrame:
    file = obo.read(folder / "go.obo")
    ontology = Ontology(file.terms, file.relations)
    truth, given, ia = (
        pd.read_csv(folder / name, sep="\t", header=None)
        for name in ("truth.tsv", "scores/ours.tsv", "ia.tsv")
    )
    shape = truth[0].max() + 1, len(ontology)
    known = ontology.propagated(matrix(truth[0].to_numpy(), ontology.numbers(truth[1]), shape))
    given = given[given[0] < shape[0]]
    scores = csr_array((given[2], (given[0], ontology.numbers(given[1]))), shape)
    return scored(ontology, known, scores, ia[1].to_numpy())


def human() -> None:
    with tempfile.TemporaryDirectory() as name:
        (one := Path(name, "one.txt")).write_text("TP53\n")
        first = _protlens("predict", GO_STUDY, one)
        print(f"\nThe first answer: {first.time}, {first.memory}")
        run = _protlens("evaluate", GO_STUDY)
        print(f"\nThe time split: {run.time}, {run.memory}\n\n{run.value}")
        study = catalog.open_study(GO_STUDY)
        ontology, known = ontology_of(study), known_terms(study, study.benchmark)
        scores, tested = term_runs.held_out(study, "homologues", "time", 0)
        truth = csr_array(known.multiply(tested[:, ontology.aspect]))
        truth.eliminate_zeros()
        _written(Path(name), ontology, truth, scores, cafa.accretion(ontology, known))
        ours, theirs = measure(_from_files, Path(name)), measure(by_cafaeval, Path(name))
    gap = (ours.value[["fmax", "smin"]] - theirs.value).abs().max().max()
    print(f"Scoring the same files: {ours.time}, cafaeval {theirs.time}, {ratio(theirs, ours)}.")
    print(f"The largest difference is {gap:.1e}.")


def sequences() -> None:
    study = catalog.open_study(GO_STUDY)
    with tempfile.TemporaryDirectory() as name:
        queries, targets, out = (Path(name, file) for file in ("q.fasta", "t.fasta", "out.tsv"))
        write_fasta(queries, enumerate(unseen(SEQUENCES)))
        ours = _protlens("predict", GO_STUDY, queries, "--out", out)
        table = Table(f"{SEQUENCES:,} new sequences", "Program", "Time", "Peak memory", "Ratio")
        table.row("ProtLens", ours.time, ours.memory, "")
        known = study.table("sequences").set_index("accession")["sequence"][study.benchmark]
        write_fasta(targets, enumerate(known))
        for options in ([], ["--sensitive"]) if shutil.which("diamond") else ():
            run = command(["diamond", "blastp", "-q", queries, "-d", targets, "-o", out, *options])
            hits = pd.read_csv(out, sep="\t", header=None)
            weights = csr_array((hits[11], (hits[0], hits[1])), (SEQUENCES, len(known)))
            run.seconds += measure(
                lambda w: w @ known_terms(study, study.benchmark), weights
            ).seconds
            table.row(
                " ".join(["DIAMOND", *options, "and a vote"]),
                run.time,
                run.memory,
                ratio(run, ours),
            )


def cafa3() -> None:
    """The targets with no earlier knowledge, over ``is_a`` alone."""
    source = mirrored("cafa3")
    proteins, labels = (
        pd.read_csv(source / f"{n}.tsv.gz", sep="\t", dtype=str) for n in ("proteins", "labels")
    )
    targets = labels.query("knowledge == 'NK'")
    with tempfile.TemporaryDirectory() as name, empty_home():
        folder, lines = (
            Path(name),
            gzip.decompress((source / "go_2016.obo.gz").read_bytes()).splitlines(True),
        )
        (folder / "go.obo").write_bytes(
            b"".join(one for one in lines if not one.startswith(b"relationship"))
        )
        labels.query("split == 'train'").to_csv(folder / "labels.tsv", sep="\t", index=False)
        wanted = {
            "train": proteins["split"] == "train",
            "test": proteins["protein"].isin(targets["protein"]),
        }
        for split, rows in wanted.items():
            rows = proteins[rows].dropna(subset="sequence")
            write_fasta(
                folder / split,
                zip(rows["protein"] + " OX=" + rows["taxon"], rows["sequence"], strict=True),
            )
        files = [
            f"--labels={name}/labels.tsv",
            f"--sequences={name}/train",
            f"--ontology={name}/go.obo",
        ]
        steps = {"import": _protlens("import", "cafa3", *files)}
        for method in ("fusion", "homologues", "prior"):
            steps[method] = _protlens(
                "predict", "cafa3", folder / "test", "--format=cafa", f"--method={method}"
            )
        study = catalog.open_study("cafa3")
        ontology = ontology_of(study)
        information = cafa.accretion(ontology, known_terms(study, study.benchmark))
    pairs, ids = (
        targets.assign(term=targets["terms"].str.split(";")).explode("term"),
        pd.Index(targets["protein"].unique()),
    )
    shape = len(ids), len(ontology)
    truth = ontology.propagated(
        matrix(ids.get_indexer(pairs["protein"]), ontology.numbers(pairs["term"]), shape)
    )
    for step, run in steps.items():
        print(f"\n{step}: {run.time}, {run.memory}")
        if step != "import":
            given = pd.read_csv(io.StringIO(run.value), sep="\t", header=None)
            scores = csr_array(
                (given[2], (ids.get_indexer(given[0]), ontology.numbers(given[1]))), shape
            )
            print(scored(ontology, truth, scores, information).round(3))


def location() -> None:
    """Fold 0 of DeepLoc 2.0's set, from the other four."""
    rows = pd.read_csv(mirrored("deeploc2.tsv.gz"), sep="\t")
    names, test = list(rows.columns[5:-1]), rows[rows["fold"] == 0]
    with tempfile.TemporaryDirectory() as name, empty_home():
        rows.loc[rows["fold"] > 0, ["accession", *names, "sequence"]].to_csv(
            f"{name}/train.csv", index=False
        )
        write_fasta(Path(name, "test"), test[["accession", "sequence"]].to_numpy())
        _protlens("import", "deeploc", f"--labels={name}/train.csv")
        run = _protlens("predict", "deeploc", f"{name}/test")
    given = pd.read_csv(io.StringIO(run.value), sep="\t")["labels"].str.get_dummies(";")
    called, truth = (
        given.reindex(columns=names, fill_value=0).to_numpy() > 0,
        test[names].to_numpy() > 0,
    )
    found = metrics.f1_scores(*(one.sum(0)[None] for one in (called & truth, called, truth)))
    found = {metric: value[0] for metric, value in found.items()} | metrics.set_scores(
        truth, called
    )
    print(f"\n{len(test):,} proteins, {run.time}:", json.dumps(found))


def human_location() -> None:
    """Without the proteins of DeepLoc's folds 1 to 4, on which the sorting expert was chosen."""
    study, tuned = catalog.open_study(LOCATION_STUDY), reference("deeploc2.tsv.gz")
    rows = ~study.benchmark.isin(tuned["accession"][tuned["fold"].astype(int) > 0])
    table = Table(
        f"{rows.sum():,} proteins", "Folds", "Method", "Exact match", "Micro F1", "Macro F1"
    )
    for folds, method in product(("random", "family"), ("prior", "fusion")):
        truth, called = study.truth[rows], runs.calls(study, method, folds).predicted[rows]
        f1 = metrics.f1_scores(*(one.sum(0)[None] for one in (called & truth, called, truth)))
        table.row(folds, method, (truth == called).all(1).mean(), *(v[0] for v in f1.values()))


if __name__ == "__main__":
    for section in sys.argv[1:] or ("human", "sequences", "cafa3", "location", "human_location"):
        globals()[section]()

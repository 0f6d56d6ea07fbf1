"""What a user waits for at the command line, on one study in PROTLENS_HOME."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.generated import ROLES, retargeted
from benchmarks.timing import PROTLENS, Measured, command, isolated
from protlens import catalog
from protlens.evidence import Evidence
from protlens.features import representation
from protlens.features.network import network_embedding
from protlens.selection import mrmr
from protlens.store import reports

Rows = Iterator[tuple[str, Measured]]


def run(*arguments: object, runs: int = 1) -> Measured:
    return min((command([PROTLENS, *arguments]) for _ in range(runs)), key=lambda m: m.seconds)


def embed(name: str) -> None:
    network_embedding(catalog.open_study(name))


def rank(name: str) -> None:
    study = catalog.open_study(name)
    features = representation.matrix(study, Evidence(study, study.benchmark), ["network"])
    mrmr.rank(features.values, study.truth)


def imported(name: str, files: dict[str, Path]) -> Measured:
    return run("import", name, *(part for role in ROLES for part in (f"--{role}", files[role])))


def first_times(name: str, files: dict[str, Path]) -> Rows:
    yield "`import`", imported(name, files)
    yield "Network embedding", isolated(embed, name)
    yield "mRMR, 500 features", isolated(rank, name)
    yield "`evaluate`: fusion, with the search for homologues", run("evaluate", name)
    yield "`evaluate --folds family`", run("evaluate", name, "--folds", "family")
    yield "`evaluate --method paper`", run("evaluate", name, "--method", "paper")
    yield "`build`: whole-proteome predictions and maps", run("build", name)
    yield "`predict --method paper`, with the final fit", _by_paper(name, files, 1)


def _by_paper(name: str, files: dict[str, Path], runs: int) -> Measured:
    return run("predict", name, files["one"], "--method", "paper", runs=runs)


def warm(name: str, files: dict[str, Path]) -> Rows:
    yield "`--help`", run("--help", runs=3)
    yield "`studies`", run("studies", runs=3)
    yield "`evaluate --against paper`", run("evaluate", name, "--against", "paper", runs=2)
    yield "`predict`, one sequence", run("predict", name, files["one"], runs=2)
    yield "`predict --method paper`, one sequence", _by_paper(name, files, 2)
    yield "`predict`, every protein by id", run("predict", name, files["ids"])
    yield "`predict`, a seventh as many sequences", run("predict", name, files["queries"])
    archive, arff, copy = (files["one"].with_name(f"copy.{end}") for end in ("zip", "arff", "db"))
    yield "`export`", run("export", name, archive)
    yield "`export` as ARFF", run("export", name, arff)
    yield "`snapshot`", run("snapshot", copy)
    yield "`import --archive`", run("import", "copy", "--archive", archive)
    yield "`delete`", run("delete", "copy", "--yes")


def queries(name: str) -> Rows:
    yield "One row", run("sql", "SELECT count(*) FROM labels", runs=3)
    examples = (run("sql", retargeted(one.sql, name), runs=2) for one in reports.examples())
    yield "The slowest example", max(examples, key=lambda cost: cost.seconds)
    called = f"FROM predictions WHERE study = '{name}' AND predicted"
    yield "Every predicted label, as TSV", run("sql", called, runs=2)

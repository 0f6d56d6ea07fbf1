"""What is computed ahead, so that the dashboard has it to show."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from protlens import jobs, settings
from protlens.annotation.answers import STUDIES
from protlens.annotation.predicted import species_answers
from protlens.compute.progress import step, track
from protlens.errors import ProtLensError, StoreError
from protlens.evaluation import mixes, runs
from protlens.explore import protein_maps
from protlens.identifiers.species import HUMAN, MOUSE, Species
from protlens.methods import BASELINE, DEFAULT, HOMOLOGUES, folds
from protlens.methods.folds import FAMILY
from protlens.prediction.predictor import prepare
from protlens.prediction.proteome import proteome
from protlens.prediction.terms import term_scores
from protlens.prediction.topologies import topologies
from protlens.store import database, reports, studies
from protlens.store.artifacts import Artifact, Parts, artifact
from protlens.study import Study


def stored(study: Study) -> None:
    """The job that stores a built-in study. It is empty, since every job opens its study first."""


# Each stage is an artifact with no parts, which marks all that it computes as stored. A starting
# server can check the mark without loading any result.
@artifact
def predictor_ready(study: Study) -> Parts:
    """Train the default predictor, and score it and the baseline on random folds."""
    if study.has_ontology:  # whose folds take longer than its predictor, and so come later
        with step("Training the predictor", 0, 0.99):
            term_scores(study)
        prepare(study)
        return {}
    with step("Training the predictor", 0, 0.95):
        prepare(study)
    with step("Scoring the predictor", 0.95, 1):
        for method in track((DEFAULT, BASELINE), "Scoring the predictor"):
            runs.run(study, method)
    return {}


@artifact
def pages_ready(study: Study) -> Parts:
    """Predict for every protein, and lay out the maps."""
    with step("Predicting for every protein", 0, 0.4):
        proteome(study)
    with step("Drawing the maps", 0.4, 1):
        protein_maps.maps(study)
    return {}


@artifact
def families_ready(study: Study) -> Parts:
    """Score the default predictor and the baseline on family folds, if there are sequences.

    An ontology's are scored on the study's default folds instead.
    """
    if study.has_ontology:
        default = folds.available(study)[0]
        for method in track([DEFAULT, BASELINE, *[HOMOLOGUES] * study.has("sequences")], "Scoring"):
            runs.run(study, method, default)
    elif study.has("sequences"):
        with step("Holding out whole families", 0, 0.95):
            runs.run(study, DEFAULT, FAMILY)
        with step("Holding out whole families", 0.95, 1):
            runs.run(study, BASELINE, FAMILY)
            mixes.reliability_scores(study, DEFAULT, FAMILY)
    return {}


@artifact
def topology_ready(study: Study) -> Parts:
    """Store every protein's topology, if there are sequences."""
    if study.has("sequences"):
        topologies(study)
    return {}


@artifact
def answers_ready(study: Study) -> Parts:
    """Answer for every human protein, in a study that the report draws on."""
    species_answers(study, HUMAN.name)
    return {}


@artifact
def mouse_answers_ready(study: Study) -> Parts:
    """The same for every mouse protein, so that a list of those needs no search either."""
    species_answers(study, MOUSE.name)
    return {}


STAGES = {
    answers_ready: "Training the report's predictor",
    predictor_ready: "Training the predictor",
    pages_ready: "Predictions and maps",
    families_ready: "Scoring on the harder tests",
    topology_ready: "Topologies",
    mouse_answers_ready: "Predicting for mouse proteins",
}


def stages(study: str) -> list[Artifact]:
    """Those that a study of this name has."""
    reported = study in STUDIES.values()
    return [one for one in STAGES if reported or one not in (answers_ready, mouse_answers_ready)]


def build(study: Study) -> None:
    """Compute, in this process, all that the pages show of a study by default."""
    for stage in track(stages(study.name), f"Building {study.name}"):
        stage(study)


def rescore(study: Study) -> list[str]:
    """Compute again the leaderboard's outdated runs. Returns why any could not be."""
    left = []
    for run in track(reports.runs(study.name, outdated=True), "Checking the leaderboard"):
        try:
            runs.run(study, **asdict(run))
        except StoreError:
            raise
        except ProtLensError as error:
            left.append(f"In {study.name}, {run} keeps its earlier scores. {error}")
    return left


def under_way(study: str) -> jobs.Job | None:
    """The first of a study's stages that is queued or running."""
    found = (jobs.find(task(stage, study)) for stage in stages(study))
    return next((job for job in found if job and job.active), None)


def is_trained(study: Study) -> bool:
    """Whether the report can ask this study's predictor."""
    return answers_ready.stored(study) is not None


def has_answers(some: Iterable[Study], species: Species) -> bool:
    """Whether these studies' answers are stored for all of the species' proteins."""
    stage = answers_ready if species is HUMAN else mouse_answers_ready
    return all(stage.stored(study) is not None for study in some)


def task(stage: Artifact, study: str) -> jobs.Task:
    """A stage as a job."""
    described = jobs.describe(stage, study, {}, STAGES[stage], jobs.PAGES)
    return replace(described, urgent=stage in (answers_ready, predictor_ready))


def warm_up() -> None:
    """Queue what the bundled studies lack, predictors first, but nothing that was cancelled."""
    if not (database.writable() and settings.switch("PROTLENS_WARM_UP", default=True)):
        return
    cancelled = {job.task.id for job in jobs.listing() if job.status == "cancelled"}
    for stage in STAGES:
        for name in settings.BUNDLED:
            study = studies.load(name)
            due = task(stage, name)
            wanted = stage in stages(name) and due.id not in cancelled
            if wanted and (study is None or stage.stored(study) is None):
                jobs.start(due)

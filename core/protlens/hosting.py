"""Serving the dashboard: who is a visitor, and what is computed ahead for them."""

import ipaddress
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from protlens import catalog, jobs
from protlens.artifacts import Artifact, Parts, artifact
from protlens.errors import DownloadError, StoreError
from protlens.progress import step, track
from protlens.store import database, studies
from protlens.study import Study

_PROXY_HEADERS = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"}


def _switch(variable: str, default: bool) -> bool:
    value = os.environ.get(variable)
    return value.lower() not in ("0", "false", "no", "off") if value else default


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_public(address: str | None, headers: Mapping[str, str], url: str | None = None) -> bool:
    """Whether a session is a visitor's rather than the owner's.

    A server on loopback is still public to whoever comes through a proxy or a tunnel, as everyone
    does on Streamlit Community Cloud.
    """
    headers = {name.lower(): value for name, value in headers.items()}
    addresses = [f"//{headers.get('host', 'localhost')}", headers.get("origin"), url]
    try:
        hosts = [address, *(urlsplit(one).hostname for one in addresses if one)]
    except ValueError:
        return True
    return (
        _switch("PROTLENS_PUBLIC", default=False)
        or not _PROXY_HEADERS.isdisjoint(headers)
        or not all(map(is_loopback, hosts))
    )


def stored(study: Study) -> None:
    """Nothing more than opening the study, which a job does first."""


# The stages are artifacts with no parts: that one is stored says that all it asked for is, which a
# starting server can check without importing the science.
@artifact
def predictor_ready(study: Study) -> Parts:
    from protlens.evaluation import runs
    from protlens.prediction.predictor import prepare

    with step("Training the predictor", 0, 0.95):
        prepare(study)
    with step("Scoring the predictor", 0.95, 1):
        for method in track(("fusion", "prior"), "Scoring the predictor"):
            runs.run(study, method)
    return {}


@artifact
def pages_ready(study: Study) -> Parts:
    from protlens import atlas
    from protlens.prediction.proteome import proteome

    with step("Predicting for every protein", 0, 0.4):
        proteome(study)
    with step("Drawing the maps", 0.4, 1):
        atlas.maps(study)
    return {}


@artifact
def families_ready(study: Study) -> Parts:
    from protlens.evaluation import mixes, runs

    if study.has("sequences"):
        with step("Holding out whole families", 0, 0.95):
            runs.run(study, "fusion", "family")
        with step("Holding out whole families", 0.95, 1):
            runs.run(study, "prior", "family")
            mixes.track_record(study, "fusion", "family")
    return {}


STAGES = {
    predictor_ready: "Training the predictor",
    pages_ready: "Predictions and maps",
    families_ready: "Scoring on unseen families",
}


def build(study: Study) -> None:
    """Compute, in this process, all that the pages show of a study by default."""
    for stage in track(STAGES, f"Building {study.name}"):
        stage(study)


def under_way(study: str) -> jobs.Job | None:
    """The first of a study's stages that is queued or running."""
    found = (jobs.find(_task(stage, study)) for stage in STAGES)
    return next((job for job in found if job and job.active), None)


def _task(stage: Artifact, study: str) -> jobs.Task:
    task = jobs.describe(stage, study, {}, STAGES[stage], jobs.PAGES)
    return replace(task, urgent=stage is predictor_ready)


def warm_up() -> None:
    """Queue what the bundled studies lack, predictors first, but nothing that was cancelled."""
    if not (database.writable() and _switch("PROTLENS_WARM_UP", default=True)):
        return
    for stage in STAGES:
        for name in sorted(catalog.BUNDLED):
            study = studies.load(name)
            task = _task(stage, name)
            cancelled = (job := jobs.find(task)) and job.status == "cancelled"
            if not cancelled and (study is None or stage.stored(study) is None):
                jobs.start(task)


def adopt_prebuilt() -> None:
    """Start an empty home from the database at the path or URL in ``PROTLENS_DATABASE``."""
    source = os.environ.get("PROTLENS_DATABASE")
    if not source or database.path().exists():
        return
    with database.exclusive("prebuilt"):
        if database.path().exists():
            return
        draft = database.path().with_suffix(".part")
        try:
            _copy(source, draft)
            draft.replace(database.path())
        finally:
            draft.unlink(missing_ok=True)
        try:
            database.ready()
        except StoreError as error:
            database.path().unlink()
            raise StoreError(
                "PROTLENS_DATABASE is not a database that this ProtLens can read. Make one with "
                "`protlens build` and `protlens snapshot`."
            ) from error


def _copy(source: str, target: Path) -> None:
    import pooch

    try:
        if urlsplit(source).scheme in ("http", "https"):
            pooch.HTTPDownloader(timeout=30, chunk_size=1 << 20)(source, str(target), None)
        else:
            shutil.copyfile(Path(source).expanduser(), target)
    except OSError as error:
        # Visitors read this, and the address may hold a token.
        cause = error.strerror or type(error).__name__
        with suppress(AttributeError):
            cause = f"HTTP {error.response.status_code}"  # type: ignore[attr-defined]
        raise DownloadError(
            f"Could not get the database that PROTLENS_DATABASE names ({cause}). Correct it, or "
            "unset it to compute everything here."
        ) from error

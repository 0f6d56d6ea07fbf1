"""What a job is to do and how far it is, as files in ``PROTLENS_HOME/jobs/<id>/``."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil

from protlens import settings
from protlens.jobs import format1

# Each queue runs one job at a time. So a page never waits for a day's experiment.
STUDIES = "studies"
PAGES = "pages"
EXPERIMENTS = "experiments"

LOCK = "control.lock"  # in the jobs' folder, held while one is started or takes its turn
WANTED = "wanted"  # a file in a job's folder, touched while a page waits for it
RESERVE = "reserve"  # a file in a job's folder, which frees space for its last word

Status = Literal["waiting", "running", "done", "failed", "cancelled", "interrupted"]


@dataclass(frozen=True)
class Task:
    """A call to make. Equal calls are one job."""

    function: str  # module:name
    study: str | None  # None for a function that takes no study
    params: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    queue: str = EXPERIMENTS
    urgent: bool = True  # false for work done ahead, which lets what is asked for go first

    @property
    def id(self) -> str:
        """A hash of the function, the study and the parameters."""
        call = json.dumps([self.function, self.study, self.params], sort_keys=True)
        return hashlib.blake2b(call.encode(), digest_size=8).hexdigest()

    @property
    def folder(self) -> Path:
        """Where its job's state and log are kept."""
        return root() / self.id


@dataclass(frozen=True)
class Job:
    """A task's state at one moment."""

    task: Task
    pid: int
    created: float
    status: Status = "waiting"
    message: str = ""  # the step under way, the cause of a failure, or the text that it returned
    fraction: float = 0.0
    started: float | None = None
    updated: float | None = None
    due: float | None = None  # when it should end

    @property
    def active(self) -> bool:
        """Whether it is waiting or running."""
        return self.status in ("waiting", "running")

    @property
    def seconds_left(self) -> float | None:
        """None until there is an estimate, and once a step has overrun it."""
        left = (self.due or 0) - time.time()
        return left if self.status == "running" and left > 0 else None


def root() -> Path:
    """The folder that holds each job's own."""
    return settings.home() / "jobs"


def write(file: Path, content: dict[str, Any]) -> None:
    """Replace a file whole, so that neither a reader nor a kill finds half of it."""
    draft = file.with_suffix(".new")
    draft.write_text(json.dumps(content), encoding="utf-8")
    draft.replace(file)


def process(pid: int, folder: Path) -> psutil.Process | None:
    """The job's process if it lives. Its command line tells it from a later one with that id."""
    try:
        found = psutil.Process(pid)
        return found if folder.name in found.cmdline() else None
    except psutil.Error:
        return None


def _read(folder: Path) -> Job | None:
    try:
        launch = json.loads((folder / "job.json").read_bytes())
        # Asked first: a process that ends in between has by then written how it ended.
        alive = process(launch["pid"], folder)
        state = json.loads((folder / "state.json").read_bytes())
    except OSError, ValueError:
        return None
    if not alive and state["status"] in ("waiting", "running"):
        state["status"] = "interrupted"
    task = Task(**format1.migrated(launch["task"]))
    if task.folder != folder:  # its id has changed with its function's name
        if alive:
            return None
        with suppress(OSError):  # a read-only home, or the job has been started afresh
            folder.rename(task.folder)
        if folder.exists() and task.folder.exists():
            return None
    return Job(task, launch["pid"], launch["created"], **state)


def turn(job: Job) -> tuple[bool, float, bool]:
    """What a queue is sorted by: the running job, that last waited for, then the urgent ones."""
    wanted = job.task.folder / WANTED
    return (
        job.status != "running",
        -wanted.stat().st_mtime if wanted.exists() else 0,
        not job.task.urgent,
    )


def find(task: Task) -> Job | None:
    """The task's latest job."""
    return _read(task.folder)


def listing() -> list[Job]:
    """Every job, oldest first."""
    jobs = [_read(file.parent) for file in list(root().glob("*/job.json"))]
    return sorted(filter(None, jobs), key=lambda job: job.created)

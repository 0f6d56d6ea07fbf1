"""Starting, cancelling and resuming jobs."""

import inspect
import json
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any

import psutil
from filelock import FileLock

from protlens.errors import StoreError
from protlens.jobs import state
from protlens.jobs.state import EXPERIMENTS, Job, Task


def describe(
    function: Callable[..., Any],
    study: str | None,
    params: dict[str, Any],
    title: str = "",
    queue: str = EXPERIMENTS,
) -> Task:
    """The task of calling a module-level function with JSON parameters."""
    leading = [] if study is None else [study]
    signature = inspect.signature(function)
    signature.bind(*leading, **params)
    defaults = {
        name: parameter.default
        for name, parameter in signature.parameters.items()
        if parameter.default is not parameter.empty
    }
    changed = {k: value for k, value in params.items() if k not in defaults or value != defaults[k]}
    return Task(
        f"{function.__module__}:{function.__name__}",
        study,
        json.loads(json.dumps(changed)),
        title or function.__name__.replace("_", " ").capitalize(),
        queue,
    )


@contextmanager
def _changing() -> Iterator[None]:
    try:
        with FileLock(state.root() / state.LOCK):
            yield
    except OSError as error:
        raise StoreError(
            f"Cannot keep a job's state in {state.root()} ({error.strerror}). Free some space on "
            "the disk, or set PROTLENS_HOME to a folder that you can write to."
        ) from error


def start(task: Task) -> Job:
    """Queue the task, unless it is queued or running already."""
    with _changing():
        if (job := state.find(task)) and job.active:
            return job
        task.folder.mkdir(exist_ok=True)
        (task.folder / "job.json").unlink(missing_ok=True)
        (task.folder / state.WANTED).unlink(missing_ok=True)
        # Freed by the job as it ends, so that it can say that the disk is full.
        (task.folder / state.RESERVE).write_bytes(bytes(16_384))
        state.write(task.folder / "state.json", {"status": "waiting"})
        with (task.folder / "log.txt").open("wb") as log:
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", "protlens.serving.worker", task.id],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        while child.poll() is None and not state.process(child.pid, task.folder):
            time.sleep(0.002)
        threading.Thread(target=child.wait, daemon=True).start()  # or it stays a zombie
        job = Job(task, child.pid, time.time())
        launch = {"task": asdict(task), "pid": job.pid, "created": job.created}
        state.write(task.folder / "job.json", launch)
        return job


def hurry(job: Job) -> None:
    """Let a waiting job go next, as someone is looking at its progress."""
    with suppress(OSError):
        (job.task.folder / state.WANTED).touch()


def resume(job: Job) -> Job:
    """Run a job again. What it had stored is not computed twice."""
    return start(job.task)


def cancel(job: Job) -> None:
    """End a job and its workers at once. The database is safe from a kill at any moment."""
    folder = job.task.folder
    with _changing():
        latest = state.find(job.task)
        if not (latest and latest.active and (worker := state.process(latest.pid, folder))):
            return
        with suppress(psutil.NoSuchProcess):
            for member in [worker, *worker.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        while state.process(latest.pid, folder):
            time.sleep(0.005)
        (folder / state.RESERVE).unlink(missing_ok=True)
        kept = {"fraction": latest.fraction, "started": latest.started, "updated": time.time()}
        state.write(folder / "state.json", {"status": "cancelled", **kept})


def clear() -> None:
    """Forget the jobs that have ended. Their artifacts stay."""
    with _changing():
        for job in state.listing():
            if not job.active:
                shutil.rmtree(job.task.folder)

"""A job's own process: ``python -m protlens.serving.worker ID``."""

import bisect
import pkgutil
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from protlens.compute.deferred import deferred
from protlens.compute.progress import listening
from protlens.errors import ProtLensError
from protlens.jobs import state

catalog = deferred("protlens.catalog")  # so that a job that waits is small, and starts at once


class Reporter:
    """Writes progress to the job's state, with an estimate of when it will end."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "state.json"
        self._times = [time.time()]
        self._fractions = [0.0]
        self._message = ""

    def __call__(self, message: str, fraction: float) -> None:
        now = time.time()
        if now - self._times[-1] < (0.5 if message == self._message else 0.05):
            return
        self._message = message
        self._times.append(now)
        self._fractions.append(min(max(fraction, self._fractions[-1]), 1.0))
        with suppress(OSError):  # a full disk is the computation's to report
            self.write("running", message, due=due(self._times, self._fractions))

    def write(self, status: state.Status, message: str, **more: Any) -> None:
        """Replace the job's state now. ``more`` sets other fields of ``Job``."""
        content = {"status": status, "message": message, "fraction": self._fractions[-1]}
        times = {"started": self._times[0], "updated": time.time()}
        state.write(self._file, content | times | more)


def due(times: list[float], fractions: list[float]) -> float | None:
    """When the pace of the later half of the time so far would reach the end.

    The earlier half is left out since a resumed job races through what is stored.
    """
    since = bisect.bisect_right(times, (times[0] + times[-1]) / 2) - 1
    gained = fractions[-1] - fractions[since]
    if times[-1] - times[0] < 3 or gained <= 0:
        return None
    return times[-1] + (1 - fractions[-1]) * (times[-1] - times[since]) / gained


def _turn(identifier: str) -> tuple[state.Task, Reporter]:
    """Wait until this job is the first in its queue and no other runs, then mark it running."""
    while True:
        with FileLock(state.root() / state.LOCK):  # held by the starter until it is listed
            active = [job for job in state.listing() if job.active]
            task = next((job.task for job in active if job.task.id == identifier), None)
            if task is None:
                sys.exit("The job is no longer listed.")
            queue = (job for job in active if job.task.queue == task.queue)
            if task is min(queue, key=state.turn).task:
                reporter = Reporter(task.folder)
                with suppress(OSError):
                    reporter.write("running", "Starting")
                return task, reporter
        time.sleep(0.3 if len(active) < 5 else 1)


def _call(task: state.Task) -> Any:
    leading = [] if task.study is None else [catalog.open_study(task.study)]
    return pkgutil.resolve_name(task.function)(*leading, **task.params)


def _cause(error: Exception, folder: Path) -> str:
    if isinstance(error, ProtLensError):
        return str(error)
    if isinstance(error, MemoryError):
        return "It ran out of memory. Close other programs and resume it."
    with suppress(OSError):
        traceback.print_exception(error)
    return f"An unexpected error stopped it. The details are in {folder / 'log.txt'}."


def main(identifier: str) -> None:
    """Wait for the turn of the job with this id, run it, and record how it ended."""
    task, reporter = _turn(identifier)
    try:
        with listening(reporter):
            result = _call(task)
    except Exception as error:
        (task.folder / state.RESERVE).unlink(missing_ok=True)
        reporter.write("failed", _cause(error, task.folder))
    else:
        (task.folder / state.RESERVE).unlink(missing_ok=True)
        reporter.write("done", result if isinstance(result, str) else "", fraction=1.0)


if __name__ == "__main__":
    main(sys.argv[1])

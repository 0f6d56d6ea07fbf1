"""Pages compute nothing themselves: they start jobs and show how far those are."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui.markup import guarded, message, text
from pages.ui.session import is_visitor, state
from protlens import jobs
from protlens.errors import InputError, NotComputedError, ProtLensError
from protlens.serving import hosting
from protlens.settings import BUNDLED
from protlens.store import database, studies
from protlens.store.artifacts import stored_only
from protlens.study import Study

_ENDINGS = {
    "cancelled": "Cancelled. What it had finished is kept.",
    "interrupted": "Interrupted, by a restart or a lack of memory. What it had finished is kept.",
}


def ready(function: Callable[..., Any], study: Study, /, **params: Any) -> bool:
    """Whether everything that ``function(study, **params)`` asks for is stored."""
    try:
        with stored_only():
            function(study, **params)
    except NotComputedError:
        return False
    return True


def need[T](function: Callable[..., T], study: Study, /, *, title: str = "", **params: Any) -> T:
    """``function(study, **params)`` from what is stored. Otherwise a job's progress, and a stop."""
    asked = time.time()
    try:
        with stored_only():
            return function(study, **params)
    except NotComputedError:
        pass
    task = jobs.describe(function, study.name, params, title, jobs.PAGES)
    _await(task, asked, lambda: ready(function, study, **params))
    st.stop()


def need_study(name: str) -> Study:
    """The stored study. Otherwise the progress of the job that sets it up, and a stop."""
    asked = time.time()
    if study := studies.load(name):
        return study
    task = jobs.describe(hosting.stored, name, {}, "Setting up the study", jobs.STUDIES)
    _await(task, asked, lambda: studies.load(name) is not None)
    st.stop()


def ahead(task: jobs.Task, arrived: Callable[[], bool]) -> None:
    """The progress of one of the server's own jobs, which then goes next. The page goes on."""
    job = jobs.find(task)
    if (not job or job.status == "done") and not is_visitor() and database.writable():
        if arrived():
            st.rerun()
        job = jobs.start(task)
    if job and job.status != "done":
        jobs.hurry(job)
        watch(job, arrived, compact=job.active)
    else:
        st.caption("They are not being trained on this server.")


def is_preparation(job: jobs.Job) -> bool:
    """Whether it is one of the jobs of ``hosting``, which visitors may see."""
    return job.task.function.startswith(hosting.__name__)


def _await(task: jobs.Task, asked: float, arrived: Callable[[], bool]) -> None:
    # What the server is computing ahead for this study is very likely what the page lacks.
    early = [job for job in jobs.listing() if job.task.study == task.study and is_preparation(job)]
    if any(job.status == "done" and (job.updated or 0) > asked for job in early):
        st.rerun()
    # Setting up a bundled study takes seconds and downloads nothing, so anyone may ask for it.
    quick = task.queue == jobs.STUDIES and task.study in BUNDLED
    awaited = ["running"] if quick else ["running", "waiting"]
    if job := next((job for job in early if job.status in awaited), None):
        jobs.hurry(job)
        watch(job, arrived)
    elif (is_visitor() and not quick) or not database.writable():
        st.info(
            "This is not computed on this server. Run ProtLens on your own computer to see it."
            if is_visitor()
            else "This has not been computed, and the database is read-only.",
            icon=":material/lock:",
        )
    elif (job := jobs.find(task)) is None:
        watch(jobs.start(task), arrived)
    elif job.status != "done":
        watch(job, arrived)
    elif state().get(f"redone-{task.id}") == database.stamp():
        raise ProtLensError("The job ended without storing what this page needs.")
    elif (job.updated or 0) > asked:
        st.rerun()
    else:  # it ran on data that has since been replaced
        state()[f"redone-{task.id}"] = database.stamp()
        watch(jobs.start(task), arrived)


def _task(function: Callable[..., Any], study: Study | str | None, title: str, params: Any) -> Any:
    return jobs.describe(function, study.name if isinstance(study, Study) else study, params, title)


def start(
    function: Callable[..., Any], study: Study | str | None, /, *, title: str = "", **params: Any
) -> jobs.Job:
    """Start ``function(study, **params)`` as a job, or ``function(**params)`` without a study."""
    if is_visitor():
        raise InputError("Visitors cannot start jobs. Run ProtLens on your own computer for that.")
    return jobs.start(_task(function, study, title, params))


def job_of(
    function: Callable[..., Any], study: Study | str | None, /, **params: Any
) -> jobs.Job | None:
    """The latest job of this call."""
    return jobs.find(_task(function, study, "", params))


def watch(
    job: jobs.Job, arrived: Callable[[], bool] = lambda: False, compact: bool = False
) -> None:
    """Draw a job, live. The page reruns when it ends, or sooner once ``arrived()``."""

    @st.fragment(run_every=1 if job.active else None)
    def live() -> None:
        with guarded():
            latest = jobs.find(job.task)
            if job.active and (latest is None or not latest.active):
                st.rerun()
            (_progress if compact else show)(latest or job)
            if job.active and arrived():
                st.rerun()

    live()


def duration(seconds: float) -> str:
    """As text, in seconds, minutes or hours."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def name(job: jobs.Job) -> str:
    """With the parameters that are not at their defaults, which tell like jobs apart."""
    params = (key if value is True else f"{key} {value}" for key, value in job.task.params.items())
    return " · ".join(filter(None, [job.task.title, job.task.study, *params]))


def show(job: jobs.Job) -> None:
    """A job's state at this moment, with the button that cancels or resumes it."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            st.markdown(f"**{text(name(job))}**")
            if job.active:
                _progress(job)
            elif job.status == "done":
                took = duration((job.updated or 0) - (job.started or 0))
                st.caption(f":material/check_circle: Finished in {took}. {message(job.message)}")
            elif job.status == "failed":
                st.error(message(job.message), icon=":material/error:")
            else:
                st.caption(f":material/pause_circle: {_ENDINGS[job.status]}")
        if is_visitor() or job.status == "done":
            return
        label, icon, action = (
            ("Cancel", "close", jobs.cancel)
            if job.active
            else ("Try again" if job.status == "failed" else "Resume", "play_arrow", jobs.resume)
        )
        if st.button(label, key=f"{icon}-{job.task.id}", icon=f":material/{icon}:"):
            action(job)
            st.rerun()


def _progress(job: jobs.Job) -> None:
    if job.status == "running":
        left = f" · about {duration(job.seconds_left)} left" if job.seconds_left else ""
        st.progress(job.fraction, f"{text(job.message)} · {job.fraction:.0%}{left}")
        return
    queue = (other for other in jobs.listing() if other.task.queue == job.task.queue)
    first = next((other for other in queue if other.status == "running"), None)
    behind = f"Waiting for: {text(name(first))} ({first.fraction:.0%})" if first else "Starting"
    st.progress(0.0, behind)

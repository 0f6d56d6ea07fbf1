"""Choosing a run, and offering to compute one that was never made."""

from collections.abc import Iterable
from dataclasses import asdict, replace

import pandas as pd
import streamlit as st

from pages.ui import display, work
from pages.ui.markup import message, text
from pages.ui.session import is_visitor
from protlens.compute.checksums import digest
from protlens.errors import InputError
from protlens.evaluation import runs
from protlens.methods import BASELINE, DEFAULT, HOMOLOGUES, as_run, folds, names
from protlens.methods.experiments import naming
from protlens.store import database, reports
from protlens.store.reports import Run
from protlens.study import Study

OUTDATED = "The study's data or ProtLens's code has changed since."
_LETTER = 7  # pixels, on average


def usual(study: Study) -> list[Run]:
    """The runs that are on offer whether or not they have been made, the default first."""
    kinds = folds.available(study)
    offered = names(study)
    methods = [one for one in (DEFAULT, naming.PRESET, HOMOLOGUES, BASELINE) if one in offered]
    return [Run(method, kind) for method in methods for kind in kinds]


def of_run(stored: pd.DataFrame, run: Run) -> pd.DataFrame:
    """A run's rows of ``reports.scores``, by metric."""
    own = (stored["method"] == run.method) & (stored["folds"] == run.folds)
    return stored[own & (stored["seed"] == run.seed)].set_index("metric")


def width(texts: Iterable[str], least: int) -> int:
    """The pixels in which none of the names is cut: runs may differ only in their last setting."""
    return max(least, 60 + _LETTER * max(map(len, texts)))


def choose(study: Study, listed: list[Run], visible: bool = False) -> Run:
    """A menu of runs, kept in the address. It also has the one that a link asks for."""
    return _menu("Run", "run", _offered(study, "run", listed), visible)


def choose_rival(study: Study, run: Run) -> Run:
    """A menu of the other methods on the very same folds, those already scored first."""
    listed = [*reports.runs(study.name), *(replace(one, seed=run.seed) for one in usual(study))]
    rivals = [
        other
        for other in _offered(study, "against", listed)
        if (other.folds, other.seed) == (run.folds, run.seed) and other != run
    ]
    return _menu("Against", "against", rivals, visible=True)


def _menu(label: str, key: str, listed: list[Run], visible: bool) -> Run:
    named = {str(run): run for run in listed}
    choice = st.selectbox(
        label,
        named,
        key=key,
        bind="query-params",
        width=width(named, 320),
        label_visibility="visible" if visible else "collapsed",
    )
    return named[choice]


def _as_run(study: Study, run: Run) -> Run:
    return replace(run, method=as_run(study, run.method))


def _offered(study: Study, key: str, listed: list[Run]) -> list[Run]:
    """The listed runs and the one in the address. A warning says if there can be none such."""
    listed = [_as_run(study, run) for run in listed]
    asked = st.query_params.get(key) or st.session_state.get(key)  # kept from an earlier page
    if not asked or asked in map(str, listed):
        return listed
    try:
        run = _as_run(study, Run.parse(asked))
        if run.folds not in folds.available(study):
            raise InputError(f"This study has no {run.folds} folds. Family folds need sequences.")
    except InputError as error:
        st.warning(
            f"The link's run, {text(asked)}, cannot be shown. {message(error)}",
            icon=":material/error:",
        )
        return listed
    if key not in st.session_state and asked != str(run):  # the menu knows only this form
        st.query_params[key] = str(run)
        st.rerun()
    if st.session_state.get(key) == asked != str(run):  # another study has fewer labels
        st.session_state[key] = str(run)
    return [*listed, run]


def require(study: Study, run: Run) -> None:
    """Stop the page, with the offer to compute the run, unless it has been made."""
    if run in reports.runs(study.name):
        return
    if len(earlier := of_run(reports.scores(study.name), run)):
        st.warning(f"{text(run)} is outdated. {OUTDATED}", icon=":material/history:")
        rows = earlier[["value", "low", "high"]].rename(index=display.title).reset_index()
        display.table(
            rows, f"outdated-scores-{digest(str(run))[:6]}", headers={"value": "Earlier score"}
        )
    expected = run.method in (DEFAULT, BASELINE) and not run.seed  # as the server computes ahead
    if study.has_ontology:
        expected = (run.folds, run.seed) == (folds.available(study)[0], 0) and run in usual(study)
    if expected or is_visitor() or not database.writable():
        work.need(runs.run, study, title="Cross-validating", **asdict(run))
        return
    if (job := work.job_of(runs.run, study, **asdict(run))) and job.status != "done":
        work.watch(job)
    elif job and run in reports.runs(study.name):  # it ended a moment ago
        st.rerun()
    else:
        if earlier.empty:
            st.info(f"{text(run)} has not been computed for this study.", icon=":material/info:")
        if st.button("Compute it", type="primary", icon=":material/play_arrow:"):
            work.start(runs.run, study, title="Cross-validating", **asdict(run))
            st.rerun()
    st.stop()

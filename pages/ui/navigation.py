"""The menu, and the heading and choice of study above every page."""

from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import streamlit as st
from cachetools import TTLCache, cached

from pages.ui import work
from pages.ui.markup import guarded, text
from pages.ui.session import is_visitor
from protlens import catalog, settings
from protlens.compute import progress
from protlens.serving import hosting
from protlens.settings import DEFAULT_STUDY
from protlens.store import memory, prebuilt, studies
from protlens.study import Info, Study

FOLDER = Path(__file__).resolve().parents[1]

_LOOK: dict[str, Any] = {
    "page_icon": FOLDER / "ui" / "icon.svg",
    "layout": "wide",
    "initial_sidebar_state": 225,
}
_starting = Lock()


class Entry(NamedTuple):
    """A page in the menu. ``per_study`` puts the choice of study above it."""

    file: str  # in pages/, and the page's address
    title: str
    icon: str
    purpose: str
    per_study: bool = True
    owner_only: bool = False


MENU = {
    "": [
        Entry("annotate", "Annotate", "home", "", per_study=False),
        Entry("predict", "Predict", "biotech", "Labels for your own sequences, genes or domains."),
    ],
    "Explore": [
        Entry("protein", "Protein", "genetics", "What is known and predicted of one protein."),
        Entry("domain", "Domain", "extension", "A domain's proteins, and the domains like it."),
        Entry("term", "Term", "account_tree", "A GO term's proteins, and the candidates for it."),
        Entry("map", "Map", "scatter_plot", "Proteins that look alike to a model lie together."),
        Entry("discovery", "Discovery", "lightbulb", "Predictions that the annotation lacks."),
        Entry("dataset", "Dataset", "dataset", "The proteins, labels and evidence of a study."),
    ],
    "Evaluate": [
        Entry("overview", "Overview", "summarize", "Each predictor, and how well it does.", False),
        Entry("evaluation", "Evaluation", "verified", "How far to trust a method, label by label."),
        Entry("leaderboard", "Leaderboard", "leaderboard", "Every method on the same proteins."),
        Entry("papers", "Papers", "menu_book", "The two papers, reproduced.", per_study=False),
        Entry("experiment", "Experiment", "science", "Score a method of your own choosing."),
    ],
    "Data": [
        Entry("sql", "SQL", "database", "Ask the database your own questions.", per_study=False),
        Entry("import", "Import", "upload", "Make a study of your own proteins.", False, True),
        Entry("jobs", "Jobs", "manage_history", "Work that goes on when the tab closes.", False),
    ],
}


def run() -> None:
    """Draw the menu and the page that the address asks for."""
    page, entry = _menu()
    st.set_page_config(f"{entry.title} · ProtLens", **_LOOK)
    st.logo(FOLDER / "ui" / "logo.svg", size="large", icon_image=_LOOK["page_icon"])
    st.html(FOLDER / "ui" / "style.css")
    _redraw_on_reconnecting()
    with guarded(), progress.listening(_announcer()):
        heading = st.container(horizontal=True, vertical_alignment="bottom")
        if entry.purpose:
            with heading.container(gap=None):
                st.title(entry.title, anchor=False)
                st.caption(entry.purpose)
        if entry.file != "jobs":  # it has to work while the database does not
            _start_up()
        if entry.per_study:
            with heading.container(horizontal=True, width="content", wrap=False):
                _choose_study()
        try:
            page.run()
        finally:
            memory.hand_back()


@st.fragment(run_every=24 * 3600)
def _redraw_on_reconnecting() -> None:
    """The browser asks a restarted server for the page again only if a timer is set.

    Otherwise it keeps download buttons whose files went with the old server.
    """


def _menu() -> tuple[st.Page, Entry]:
    # First, or the browser fetches the page's menu icon from Google as the tab's.
    st.set_page_config(**_LOOK)
    entries: dict[str, Entry] = {}
    sections = {}
    for section, listed in MENU.items():
        shown = [entry for entry in listed if not (entry.owner_only and is_visitor())]
        entries |= {entry.title: entry for entry in shown}
        sections[section] = [
            st.Page(
                FOLDER / f"{entry.file}.py",
                title=entry.title,
                icon=f":material/{entry.icon}:",
                default=entry.file == "annotate",
            )
            for entry in shown
        ]
    page = st.navigation(sections, expanded=True)
    st.session_state["showing"] = entry = entries[page.title]
    return page, entry


def _require_menu() -> None:
    """Until a server has drawn the menu once, Streamlit runs a file of pages/ without app.py."""
    if "showing" not in st.session_state:
        _menu()
        st.rerun()


def _start_up() -> None:
    with _starting:
        _prepare(settings.home())


@cached(TTLCache(1, ttl=600))  # so that a job that was killed is taken up again
def _prepare(home: Path) -> None:
    memory.economise()
    with st.spinner("Opening the database"):
        prebuilt.adopt()
        catalog.update_stored()
        hosting.warm_up()


def _announcer() -> progress.Listener:
    """Says once why a page is stalled, where that is a wait for the database."""
    said: set[str] = set()

    def listen(message: str, fraction: float) -> None:
        if message.startswith("Waiting") and message not in said:
            said.add(message)
            st.toast(text(message), icon=":material/hourglass_top:", duration="long")

    return listen


def choices() -> dict[str, Info]:
    """The studies on offer, the default first. A visitor cannot make the server download one."""
    offered = catalog.available()
    if is_visitor():
        offered = {name: offered[name] for name in [*settings.BUNDLED, *studies.names()]}
    return {DEFAULT_STUDY: offered[DEFAULT_STUDY]} | offered


def _choose_study() -> None:
    offered = choices()
    asked = st.query_params.get("study")
    if asked and asked not in offered and "study" not in st.session_state:
        st.toast(f"There is no study called {text(asked)} here.", icon=":material/error:")
    name = st.selectbox(
        "Study",
        list(offered),
        key="study",
        bind="query-params",
        label_visibility="collapsed",
        icon=":material/folder_open:",
        width=205,
    )
    with st.popover("Label source", icon=":material/info:"):
        st.markdown(f"**{text(offered[name].title)}**")
        about(offered[name])


def about(info: Info) -> None:
    """Where a study's labels come from, and how they differ from a paper's."""
    st.markdown(text(info.label_source or "The source of these labels was not recorded."))
    if info.caveats:
        st.markdown(text(info.caveats))
    if info.releases:
        st.caption(text(" · ".join(f"{name} {value}" for name, value in info.releases.items())))


def public() -> bool:
    """Whether this is a visitor, who may not import, delete, fetch or start experiments."""
    _require_menu()
    return is_visitor()


def study(name: str | None = None) -> Study:
    """The study in the address, or the one named. The page stops here until it is stored."""
    _require_menu()
    return work.need_study(name or st.session_state.get("study") or DEFAULT_STUDY)

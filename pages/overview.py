"""Each built-in predictor, how well it does, and where to click."""

import streamlit as st

from pages import ui
from pages.ui import navigation, run_menu, scores
from protlens.evaluation.scored import scored
from protlens.explore import leaderboard
from protlens.methods import BASELINE
from protlens.methods.folds import FAMILY
from protlens.serving import hosting
from protlens.settings import BUNDLED
from protlens.store import reports, studies

STEPS = {
    "protein": ("Look up a protein", "genetics", "Its labels, domains and partners, and why."),
    "map": ("See the map", "scatter_plot", "Every protein at once, coloured by label."),
    "discovery": ("Find new labels", "lightbulb", "Confident calls that no one has annotated."),
    "evaluation": ("Check the scores", "verified", "Which labels to trust, and how far."),
}


def performance(name: str) -> None:
    """The default predictor's score, or how far it is from having one."""
    stored = reports.scores(name)
    study = studies.load(name)
    if study and study.has_ontology and (run := run_menu.usual(study)[0]) in reports.runs(name):
        with st.container(horizontal=True):
            for metric in scores.listed(stored["metric"])[:3]:
                scores.headline(stored, run, metric, scores.title(metric))
        st.caption(scores.FOLDS[run.folds])
    elif study and not study.has_ontology and reports.Run() in reports.runs(name, outdated=True):
        metric = leaderboard.headline_metric(study)
        with st.container(horizontal=True):
            scores.headline(stored, reports.Run(), metric, "ProtLens")
            scores.headline(stored, reports.Run(folds=FAMILY), metric, "Unseen families")
            scores.headline(stored, reports.Run(BASELINE), metric, "Guessing")
        # An outdated score may be of other proteins than the study has now.
        count = f"{scored(study).sum():,} " if reports.Run() in reports.runs(name) else ""
        st.caption(
            f"{scores.PLAINLY[metric]}, over {count}proteins that were each held out of training."
        )
    if job := hosting.under_way(name):
        ui.watch(job, lambda: not reports.scores(name).equals(stored), compact=True)
    elif stored.empty:
        st.caption("Not scored yet. Open Evaluation to do so.")


ui.public()
offered = navigation.choices()
featured = [name for name in offered if name in BUNDLED]
for column, name in zip([*st.columns(2), *st.columns(2)], featured, strict=False):
    info = offered[name]
    with column.card(ui.text(info.title), caption=ui.text(name)):
        performance(name)
        st.caption(f"**Labels.** {ui.text(info.label_source)}")
        st.space("stretch")
        with st.container(horizontal=True, vertical_alignment="center"):
            ui.link("predict", "Predict", "biotech", study=name)
            ui.link("dataset", "Browse", "dataset", study=name)
            with st.popover("About the labels", type="tertiary"):
                ui.about(info)

with st.grid(4, min_column_width=210, border=True):
    for page, (label, icon, purpose) in STEPS.items():
        with st.container(gap=None):
            ui.link(page, f"**{label}**", icon)
            st.caption(purpose)

if others := [name for name in offered if name not in featured]:
    with st.expander(f"Other studies ({len(others)})"):
        for name in others:
            ui.link("dataset", f"**{ui.text(offered[name].title)}** · {ui.text(name)}", study=name)
            ui.about(offered[name])

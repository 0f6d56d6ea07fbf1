"""What ProtLens does, how well, and where to click."""

import streamlit as st

from pages import ui
from pages.ui import navigation, scores
from protlens import catalog, hosting, standings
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
    if study and reports.Run() in reports.runs(name):
        metric = standings.headline_metric(study)
        with st.container(horizontal=True, gap="medium"):
            scores.headline(stored, reports.Run(), metric, "Held-out proteins")
            scores.headline(stored, reports.Run(folds="family"), metric, "Unseen families")
            scores.headline(stored, reports.Run("prior"), metric, "Guessing")
        st.caption(
            f"{scores.PLAINLY[metric]}, in 10-fold cross-validation of {len(study.benchmark):,}."
        )
    if job := hosting.under_way(name):
        ui.watch(job, lambda: len(reports.scores(name)) != len(stored), compact=True)
    elif stored.empty:
        st.caption("Not scored yet. Open Evaluation to do so.")


ui.public()
st.title("What does this protein do, and where does it sit?", anchor=False)
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.markdown(
        "Paste a sequence or a gene name. ProtLens predicts its **membrane type** and "
        "**functional categories** from sequence, domains and interaction partners, and tells you "
        "how far to trust each call and why.",
        width="stretch",
    )
    if st.button("Predict a protein", type="primary", icon=":material/biotech:", size="large"):
        st.switch_page("pages/predict.py")

offered = navigation.choices()
featured = [name for name in offered if name in catalog.BUNDLED]
for column, name in zip(st.columns(len(featured)), featured, strict=True):
    info = offered[name]
    with column.card(ui.text(info.title), caption=f"*{ui.text(info.organism)}* · {ui.text(name)}"):
        performance(name)
        st.space("stretch")
        st.caption(f"**Labels.** {ui.text(info.label_source)}")
        with st.container(horizontal=True, vertical_alignment="center"):
            ui.link("predict", "Predict", "biotech", study=name)
            ui.link("dataset", "Browse", "dataset", study=name)
            with st.popover("How these differ from the paper's", type="tertiary"):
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

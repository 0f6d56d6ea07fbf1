"""The two papers' tables and figures beside ours, and which of their conclusions hold."""

import streamlit as st

from pages import ui
from pages.ui import display, navigation
from protlens.figures.papers import draw
from protlens.papers import conclusions as verdicts
from protlens.papers import reproduce
from protlens.papers.report import Exhibit, Report
from protlens.study import Study

NAMES = {"mouse": "The mouse paper", "membrane": "The membrane paper"}
BADGES = {verdicts.HOLDS: "green", verdicts.FAILS: "red", verdicts.CLOSE: "orange"}


def controls(study: Study, paper: str, full: bool) -> None:
    """Start what is missing, and redraw the page whenever another part is stored."""
    done = reproduce.steps_done(study, paper, full)
    job = ui.job_of(reproduce.run, study, paper=paper, full=full)
    if job and job.status != "done":
        ui.watch(job, lambda: reproduce.steps_done(study, paper, full) > done)
        return
    if ui.public():
        st.info("The rest is not computed on this server. Run ProtLens yourself to see it.")
        return
    with st.container(border=True):
        st.markdown(
            "A full run makes every fit that the paper made, and can take many hours."
            if full
            else "This takes some minutes. Results appear as they finish; you may close the tab."
        )
        with st.container(horizontal=True):
            if st.button("Continue" if done else "Reproduce", type="primary"):
                ui.start(reproduce.run, study, title=NAMES[paper], paper=paper, full=full)
                st.rerun()
            if full and st.button("How long will it take?"):
                ui.start(reproduce.announce, study, title="Timing a few fits", paper=paper)
        st.code(f"protlens reproduce {paper} --study {study.name}{' --full' * full}", "bash")
    if full and (timing := ui.job_of(reproduce.announce, study, paper=paper)):
        ui.watch(timing)


def conclusions(made: Report, paper: str) -> None:
    """Draw each of the paper's claims, with its verdict and the evidence."""
    st.subheader("Which of the paper's conclusions hold here", anchor=False)
    with st.container(border=True):
        for row in made.conclusions.to_dict("records"):
            verdict, words = st.columns([1, 6])
            verdict.badge(row["verdict"], color=BADGES.get(row["verdict"], "gray"))  # type: ignore[arg-type]
            with words.container(gap=None):
                st.markdown(ui.text(row["claim"]))
                st.caption(ui.text(row["evidence"]))
    display.download(made.conclusions, f"{paper}-conclusions")


def show(exhibit: Exhibit, paper: str) -> None:
    """Draw a table or a figure, with its note and its download."""
    st.subheader(f"{exhibit.number}. {exhibit.title}", anchor=exhibit.name)
    if exhibit.note:
        st.caption(ui.text(exhibit.note))
    name = f"{paper}-{exhibit.name}"
    if exhibit.chart:
        ui.chart(draw(exhibit.rows, exhibit.chart), alt=exhibit.title, key=name)
        display.download(exhibit.rows, name)
    elif exhibit.rows.columns.str.startswith("published_").any():
        display.comparison(exhibit.rows, name)
    else:
        height = "content" if len(exhibit.rows) < 30 else "auto"
        ui.table(exhibit.rows, name, height=height)


ui.public()
with st.container(horizontal=True, vertical_alignment="bottom"):
    papers = [name.capitalize() for name in NAMES]
    paper = st.segmented_control(
        "Paper", papers, default=papers[0], required=True, key="paper", bind="query-params"
    ).lower()
    protocol, offered = reproduce.find(paper), navigation.choices()
    names = sorted(offered, key=lambda name: name != protocol.STUDY)
    chosen = st.selectbox("On the study", names, key=f"{paper}-on", bind="query-params", width=220)
    full = st.toggle("Full run", key="full", bind="query-params")

st.header(protocol.TITLE, anchor=False)
study = ui.study(chosen)
if study.has_ontology:
    st.info("The papers' methods cannot predict an ontology's terms. Choose another study.")
    st.stop()
made = protocol.report(study, full)
if made.complete:
    conclusions(made, paper)
else:
    controls(study, paper, full)
with st.expander("What differs from the paper", expanded=True, icon=":material/difference:"):
    ui.about(study.info)
    st.markdown("\n".join(f"- {ui.text(difference)}" for difference in made.differences))
for exhibit in made.exhibits:
    show(exhibit, paper)

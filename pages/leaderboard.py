"""Every run of a study, and any two side by side."""

import streamlit as st

from pages import ui
from pages.ui import run_menu, scores
from protlens.evaluation import runs
from protlens.explore import leaderboard
from protlens.figures import scores as figures
from protlens.models.metrics import described
from protlens.serving import hosting
from protlens.store import database, reports

study = ui.study()
default = run_menu.usual(study)[0]
if not reports.runs(study.name, outdated=True):
    ui.need(runs.run, study, title="Cross-validating", folds=default.folds)
stored = reports.scores(study.name)
listed = sorted(reports.runs(study.name, outdated=True), key=lambda run: run != default)

ranking, comparison = st.tabs(["Ranking", "Side by side"], key="view", bind="query-params")
if ranking.open:
    with ranking:
        if outdated := bool(stored["outdated"].any()):
            st.warning(
                f"Some of these runs are outdated. {run_menu.OUTDATED}", icon=":material/history:"
            )
            if (job := ui.job_of(hosting.rescore, study)) and job.active:
                ui.watch(job)
            elif not ui.public() and database.writable() and st.button("Compute them again"):
                ui.start(hosting.rescore, study, title="Updating the leaderboard")
                st.rerun()
        first = leaderboard.headline_metric(study)
        offered = {
            scores.title(metric): metric for metric in [first, *scores.listed(stored["metric"])]
        }
        with st.container(horizontal=True, vertical_alignment="bottom"):
            title = st.selectbox("Ranked by", offered, key="metric", bind="query-params", width=260)
            st.caption(described(metric := offered[title])[1])
        ranked = leaderboard.ranking(stored, metric)
        rows = stored[stored["metric"] == metric].assign(name=leaderboard.run_names)
        series = {
            f"{folds.capitalize()} folds": own for folds, own in rows.groupby("folds", sort=False)
        }
        names = leaderboard.run_names(ranked).unique().tolist()
        figure = figures.intervals(series, names, f"{title}, with its 95% interval", whole=True)
        ui.chart(figure, f"{title} of each method")
        shown = [name for name in offered.values() if name in ranked]
        whole = st.column_config.TextColumn("Method", width=run_menu.width(ranked["method"], 90))
        rows = ranked[["method", "folds", "seed", *["outdated"] * outdated, *shown]]
        ui.table(rows, f"{study.name}-leaderboard", columns={"method": whole})
        st.caption(
            f"{scores.methods(listed)} Family folds hold out whole sequence families, which is "
            "harder. Figures that a paper's protocol tuned on its test folds are not listed."
        )
        if not ui.public():
            ui.link("experiment", "Score another method", "science", study=study.name)

if comparison.open:
    with comparison:
        with st.container(horizontal=True):
            run = run_menu.choose(study, listed, visible=True)
            rival = run_menu.choose_rival(study, run)
        scores.side_by_side(study, run, rival)
        if study.has_ontology:  # of whose many terms some are wrong for every protein
            st.stop()

        st.subheader("The proteins that each gets wrong", anchor=False)
        wrong = reports.mistakes(study.name, run, rival)
        one, other = leaderboard.contrasted(run.method, rival.method).values()
        groups = {
            f"Only {ui.text(one)}": wrong["second_right"],
            f"Only {ui.text(other)}": wrong["first_right"],
            "Both": ~(wrong["first_right"] | wrong["second_right"]),
        }
        group = st.segmented_control(
            "Wrong in",
            groups,
            default=next(iter(groups)),
            required=True,
            format_func=lambda name: f"{name} ({groups[name].sum():,})",
            label_visibility="collapsed",
        )
        ui.table(
            wrong[groups[group]].drop(columns=["first_right", "second_right"]),
            f"{study.name}-mistakes",
            study=study.name,
            headers={"first": f"{one} says", "second": f"{other} says"},
            empty="There are none.",
        )
        st.caption("A protein counts as wrong if any one of its labels is missed or added.")

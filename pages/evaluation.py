"""One run in depth: intervals, labels, curves, evidence and paired differences."""

from dataclasses import asdict

import streamlit as st

from pages import ui
from pages.ui import display, run_menu, scores
from pages.ui.display import MOST_LABELS
from protlens.evaluation import mixes, runs, term_runs
from protlens.evaluation.scored import left_out, scored
from protlens.explore import leaderboard
from protlens.figures import palette
from protlens.figures import scores as figures
from protlens.models.metrics import SPECIFIC
from protlens.store import reports

study = ui.study()
with st.container(horizontal=True, vertical_alignment="center"):
    run = run_menu.choose(study, [*run_menu.usual(study), *reports.runs(study.name, outdated=True)])
    st.caption(f"{scores.methods([run])} {scores.FOLDS[run.folds]}", width=640)
run_menu.require(study, run)
named = asdict(run)
metrics = ui.need(runs.run, study, title="Cross-validating", **named)["metrics"]
metrics = leaderboard.named(study, metrics)
overall = metrics[metrics["label"].isna()].set_index("metric")
scores.cards(overall)
if study.has_ontology:
    sizes = ui.need(term_runs.term_run, study, **named)["proteins"]
    over = ", ".join(f"{count:,} proteins in {aspect}" for aspect, count in sizes.items())
    st.caption(ui.text(f"Over {over}. F1 is of the terms that score {term_runs.CALLED} or more."))
else:
    st.caption(f"Over {scored(study).sum():,} proteins. {left_out(study)}")
if "accuracy_specific" in overall.index:
    rest = (f"{scores.title(m).lower()} {overall['value'][f'{m}_specific']:.3f}" for m in SPECIFIC)
    st.caption(f"Without the labels that most proteins have: {', '.join(rest)}.")

by_label = leaderboard.label_scores(metrics, study)
titles = ["By label", "Curves", "Evidence", "Against others"]
labels, curves, evidence, others = st.tabs(titles, key="view", bind="query-params")

if labels.open:
    with labels:
        series = {
            scores.title(metric): metrics[metrics["metric"] == metric].rename(
                columns={"label": "name"}
            )
            for metric in ("precision", "recall")
        }
        st.caption(scores.meanings(["precision", "recall"]))
        names = by_label.query("support > 0")["label"].head(MOST_LABELS).tolist()
        ui.chart(figures.intervals(series, names, "Score"), "Precision and recall of each label")
        ui.table(
            by_label,
            f"{study.name}-label-scores",
            height="content" if len(by_label) < 30 else "auto",
        )

if curves.open:
    with curves:
        precision_recall, calibration = ui.need(runs.curves, study, **named)
        names = by_label.query("support > 0")["label"].tolist()
        names = list(sizes) if study.has_ontology else names
        most = len(palette.CATEGORICAL)
        chosen = st.multiselect(
            "Labels", names, names[: most if len(names) <= most else 5], max_selections=most
        )
        if chosen:
            left, right = st.columns(2)
            reading = "A lower threshold raises recall, at a cost in precision. Top right is best."
            with left.card("Precision and recall", caption=reading):
                ui.chart(figures.precision_recall(precision_recall, chosen), reading)
                display.download(precision_recall, f"{study.name}-precision-recall")
            reading = "On the dotted line, calls made at 80% come true 80% of the time."
            thin = f"A point that rests on fewer than {figures.FEWEST} proteins is not drawn."
            with right.card("Calibration", caption=reading, help=thin):
                ui.chart(figures.calibration(calibration, chosen), reading)
                display.download(calibration, f"{study.name}-calibration")
        else:
            st.caption("Choose a label to see its curves.")

if evidence.open and study.has_ontology:
    with evidence:
        rows = ui.need(term_runs.baselines, study, title="Scoring", folds=run.folds, seed=run.seed)
        rows.insert(2, "this_run", rows["metric"].map(overall["value"]))
        st.caption("The method beside the terms' frequencies, and beside homologues alone.")
        rows["metric"] = rows["metric"].map(scores.directed)
        ui.table(rows, f"{study.name}-baselines", height="content")
elif evidence.open:
    with evidence:
        record = ui.need(mixes.reliability_scores, study, title="Scoring the evidence", **named)
        rows = record["mixes"]
        st.subheader("What each kind of evidence adds", anchor=False)
        st.caption(
            "The score with each mix of evidence, on the proteins that have it. Go by the row that "
            "matches what is known of your protein. *Borrowed* is a close homologue's domains and "
            "network place."
        )
        metric = leaderboard.headline_metric(study)
        figure = figures.bars(rows.set_index("evidence")[metric], scores.title(metric))
        ui.chart(figure, "The score with each mix of evidence")
        ui.table(rows, f"{study.name}-evidence", height="content")
        st.subheader("What a confidence level is worth", anchor=False)
        ui.table(record["levels"], f"{study.name}-confidence")

if others.open:
    with others:
        scores.side_by_side(study, run, run_menu.choose_rival(study, run))

"""One experiment from the papers' parts: features, a selection, a classifier and folds."""

import shlex
from typing import Any

import streamlit as st

from pages import ui
from pages.ui import scores
from protlens.evaluation import runs
from protlens.features import representation
from protlens.methods import as_run, folds, published
from protlens.methods.experiments import naming
from protlens.methods.experiments.settings import BASES, SCHEMES
from protlens.methods.folds import FAMILY, RANDOM
from protlens.settings import MAX_SEED
from protlens.store import reports

LABELS = {
    "none": "All features",
    "mrmr": "mRMR",
    "boruta": "Boruta",
    "boruta-mrmr": "Boruta, then mRMR",
    "mid": "Mutual information (Peng)",
    "fcq": "F statistic over correlation",
    "efficient": "IFS: the fewest within a tolerance",
    "optimum": "IFS: the best",
    "number": "A fixed number",
    "accuracy": "Accuracy",
    "exact_match": "Exact match",
    "union": "Union",
    "majority": "Majority",
    "matched": "Matched cardinality",
    RANDOM: "Random",
    FAMILY: "Whole families held out",
    **{name: one.title for name, one in representation.REPRESENTATIONS.items()},
    **SCHEMES,
    **{name: base.title for name, base in BASES.items()},
}

study = ui.study()
if study.has_ontology:
    st.info("The papers' methods are for a few dozen labels, and not for an ontology's terms.")
    ui.link("leaderboard", "Compare the methods for terms", "leaderboard", study=study.name)
    st.stop()
settings = published.defaults(study)
if not (available := representation.available(study)):
    st.info("An experiment needs evidence on the proteins, and this study has none.")
    st.stop()


def field(key: str, label: str, **widget: Any) -> None:
    """The option's widget, if the settings so far give it an effect."""
    option = naming.OPTIONS[key]
    if not option.applies(settings):
        return
    widget["key"] = f"{study.name}-{key}"
    if option.choices:
        start = option.choices.index(settings[key])
        settings[key] = st.selectbox(label, option.choices, start, LABELS.__getitem__, **widget)
    else:
        low, high = option.limits
        settings[key] = st.number_input(label, low, high, type(low)(settings[key]), **widget)


features, selection, classifier = st.columns(3, border=True)
with features:
    st.markdown("**Features**")
    settings["features"] = st.multiselect(
        "Side by side",
        available,
        settings["features"],
        LABELS.__getitem__,
        f"{study.name}-features",
        wrap=True,
    )
    field("domain_dimensions", "Domain dimensions", step=50)
    field("network_dimensions", "Network dimensions", step=50)
    field("term_dimensions", "Term dimensions", step=50)
    field("p", "Return parameter p", step=0.25)
    field("q", "In-out parameter q", step=0.25)
with selection:
    st.markdown("**Selection**")
    field("select", "Inside each training fold", help="No test protein affects the selection.")
    field("criterion", "mRMR criterion")
    if naming.OPTIONS["keep"].applies(settings):
        keep = st.selectbox(
            "How many to keep",
            ["number", "efficient", "optimum"],
            format_func=LABELS.__getitem__,
            help="IFS makes about twenty more fits in every fold.",
        )
        settings["keep"] = (
            st.number_input("At most", 1, 100_000, 50, 10) if keep == "number" else keep
        )
    field("by", "IFS by")
    field("tolerance", "Tolerance", step=0.005, format="%.3f")
with classifier:
    st.markdown("**Classifier**")
    settings["scheme"] = st.selectbox("Multi-label scheme", SCHEMES, format_func=LABELS.__getitem__)
    settings["base"] = st.selectbox("Base classifier", BASES, format_func=LABELS.__getitem__)
    with st.container(horizontal=True):
        field("k", "Labels a member, k", width=130)
        field("m", "Members, m", width=130)
        field("trees", "Trees", step=50, width=130)
        field("C", "C", step=1.0, format="%g", width=130)
        field("exponent", "Exponent", width=130)
        field("gamma", "Gamma", step=0.01, format="%g", width=130)
    field("vote", "Vote", help="Union: any member. Matched: as many labels as in training.")

with st.container(horizontal=True, vertical_alignment="bottom"):
    kinds = folds.available(study)
    kind = st.selectbox("Ten folds", kinds, format_func=LABELS.__getitem__, width=250)
    seed = st.number_input("Seed", 0, MAX_SEED, 0, width=130)
    if not settings["features"]:
        st.info("Choose at least one kind of features.")
        st.stop()
    asked = published.shortest(study, settings)
    method = as_run(study, asked)
    run: dict[str, Any] = {"method": method, "folds": kind, "seed": seed}
    finished = ui.ready(runs.run, study, **run)
    if st.button(
        "Run", type="primary", icon=":material/play_arrow:", disabled=finished or ui.public()
    ):
        ui.start(runs.run, study, title="Experiment", **run)
command = [
    "protlens",
    "evaluate",
    study.name,
    "--method",
    method,
    "--folds",
    kind,
    "--seed",
    str(seed),
]
st.code(shlex.join(command), "bash", wrap_lines=True)
if method != asked:
    st.caption("k is at most the number of labels in use, and m at least enough to hold them all.")

if not finished:
    if ui.public():
        st.caption("Visitors cannot start experiments. The command runs this one on your computer.")
    elif (job := ui.job_of(runs.run, study, **run)) and job.status != "done":
        ui.watch(job)
    elif job and ui.ready(runs.run, study, **run):
        st.rerun()
    st.stop()

st.subheader("Scores", anchor=False)
st.caption("No model saw the proteins that it is scored on. This run is on the leaderboard.")
overall = runs.overall(study, **run)
if method != naming.PRESET and ui.ready(runs.run, study, **run | {"method": naming.PRESET}):
    gap = runs.compare(study, method, naming.PRESET, kind, seed).set_index("metric")
    better = gap["better"].replace({method: "this run"})
    overall = overall.assign(difference_from_paper=gap["difference"], better=better)
ui.table(overall.rename(index=scores.directed).reset_index(), "experiment-scores")
ui.link("evaluation", "Label by label", "verified", study=study.name, run=str(reports.Run(**run)))

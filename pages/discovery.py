"""Predictions that the annotation lacks, ranked."""

import streamlit as st

from pages import ui
from protlens.evaluation.general import general_labels
from protlens.explore import terms
from protlens.methods import DEFAULT
from protlens.prediction.proteome import proteome
from protlens.prediction.terms import term_scores
from protlens.store import reports

MOST = 20_000  # rows drawn: a low floor lets through every label of every protein

study = ui.study()
if study.has_ontology:
    ui.need(term_scores, study, title="Predicting for every protein")
    found = terms.discoveries(study)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        aspects = found["aspect"].unique().tolist()
        aspect = st.selectbox("Aspect", sorted(aspects), index=None, placeholder="Any aspect")
        floor = st.slider("Least probability", 0.3, 1.0, 0.6, 0.05)
        bare = st.toggle("Only where nothing is known in the aspect", True)
    kept = (found["probability"] >= floor) & found["aspect"].isin([aspect] if aspect else aspects)
    rows = found[kept & (found["unannotated"] | (not bare))].drop(columns="unannotated")
    st.markdown(f"**{len(rows):,} terms** on **{rows['accession'].nunique():,} proteins**.")
    ui.table(rows, f"{study.name}-new-terms", study=study.name, most=MOST, height=520)
    st.caption(
        "These are hypotheses to test. Terms that many proteins have are left out. An accession "
        "opens the reasons for each."
    )
    st.stop()
ui.need(proteome, study, title="Predicting for every protein")

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    label = st.selectbox(
        "Label",
        sorted(study.table("labels")["label"].unique()),
        index=None,
        placeholder="Any label",
        key="label",
        bind="query-params",
    )
    floor = st.slider("Least probability", 0.0, 1.0, 0.8, 0.05, key="least", bind="query-params")
    by_gene = st.toggle("One protein a gene", True, key="by-gene", bind="query-params")
found = reports.discoveries(study.name, DEFAULT, floor)
general = [] if label else general_labels(study)
found = found[found["label"] == label if label else ~found["label"].isin(general)]
if by_gene:
    keys = found.assign(
        gene=found["gene"].fillna(found["accession"]), bare=found["known_labels"].isna()
    )
    found = found[~keys.duplicated(["gene", "label", "bare"])]
bare = found["known_labels"].isna()

unannotated, lacking = st.tabs(
    ["Unannotated proteins", "Labels the annotation lacks"], key="view", bind="query-params"
)
tab, rows, name, meaning = (
    (
        unannotated,
        found[bare].drop(columns="known_labels"),
        "unannotated",
        "These proteins have no label in the study.",
    )
    if unannotated.open
    else (
        lacking,
        found[~bare],
        "missing-labels",
        "These proteins have other labels. Each probability comes from a model that never saw the "
        "protein, so either the annotation is incomplete or the model is wrong.",
    )
)
with tab:
    st.markdown(
        f"**{len(rows):,} labels** on **{rows['accession'].nunique():,} proteins**, the most "
        f"probable first. {meaning}"
    )
    ui.table(
        rows,
        f"{study.name}-{name}",
        study=study.name,
        most=MOST,
        height=min(520, 36 * len(rows) + 38),
        empty="No prediction is this probable. Lower the least probability, or clear the label.",
    )
    if general:
        st.caption(
            f"Left out unless chosen, as most proteins have them: {ui.text('; '.join(general))}."
        )
    st.caption(
        "These are hypotheses to test. Probabilities were calibrated on annotated proteins, which "
        "are better studied than the rest. An accession opens the reasons for its call."
    )

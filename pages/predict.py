"""The predictor: a user's proteins in, labels and reasons out."""

from functools import partial

import streamlit as st

from pages import ui
from pages.ui import display, explanation, proteins, terms, topology
from protlens import catalog, methods
from protlens.explore import examples, summary
from protlens.formats import queries
from protlens.identifiers.resolver import resolver_of, title
from protlens.prediction import table
from protlens.prediction.predictor import BATCH, Prediction, prepare
from protlens.settings import BUNDLED, GO_STUDY
from protlens.store import studies
from protlens.store.artifacts import stored_only

SHOWN = {
    "id": "Input",
    "gene": "Gene",
    "name": "Protein",
    "matched_by": "Matched by",
    "labels": "Labels",
    "confidence": "Confidence",
    "evidence": "Evidence",
    "held_out_labels": "The model, unaided",
    "note": "Note",
}

study = ui.study()
state, widgets = ui.state(), st.session_state


def fill(text: str) -> None:
    """Put an example in the text box, and submit it."""
    widgets["predict-text"] = text
    submit(upload=False)


def submit(upload: bool = True) -> None:
    """Take the file or the text, whichever is newer. It stays in this session alone."""
    file = widgets.get("predict-file")
    source = proteins.newer(state, widgets["predict-text"], file)
    state["source"], state["answered"] = source if upload else widgets["predict-text"], None
    state["layout"] = [
        widgets.get(f"predict-{name}") or None if upload else None for name in ("column", "sheet")
    ]


with st.form("query", border=False):
    st.text_area(
        "Sequences, ids, a table or InterPro ids",
        key="predict-text",
        persist_state="session",
        height=130,
        placeholder=">my protein\nMGQPGNGSAFLLAPNRSHAPDHDVTQQRDEVWVVGMGIVMSLIVLAIVFGNVLV…",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.form_submit_button("Predict", type="primary", icon=":material/biotech:", on_click=submit)
        with st.popover("File and options", icon=":material/tune:"):
            st.file_uploader("Sequences, ids, a table or InterProScan TSV", key="predict-file")
            left, right = st.columns(2)
            left.text_input("Id column", key="predict-column", placeholder="The one that resolves")
            right.text_input("Sheet", key="predict-sheet", placeholder="The only one")
            method = st.selectbox(
                "Method",
                methods.names(study),
                accept_new_options=not ui.public(),
                help="Fusion is the best. You can also type an experiment's name.",
            )
            lookup = not ui.public() and st.checkbox(
                "Look up unknown accessions in UniProt, and domains in InterPro",
                help="Sends those accessions and the sequences' checksums to those services.",
            )
        st.caption("Or try:", width="content")
        for kind in examples.KINDS:
            if text := examples.example(study, kind):
                st.form_submit_button(kind, on_click=fill, args=[text], type="tertiary")

method = methods.as_run(study, method or methods.DEFAULT)
ui.need(prepare, study, title="Training the predictor", method=method)
if not (source := state.get("source")):
    st.stop()

reading = queries.Reading(resolver_of(study).recognise, *state.get("layout", ()))
read = partial(proteins.read, source, reading, "predict")
if study.has_ontology:
    terms.answers(study, method, read, lookup)
    st.stop()
predictor = explanation.predictor(study, method)


def answer(records: list[queries.Record]) -> list[Prediction]:
    """A prediction for each record."""
    bar = st.empty()
    answers: list[Prediction] = []
    step = min(max(len(records) // 5, 200), BATCH)  # between moves of the bar
    for start in range(0, len(records), step):
        bar.progress(start / len(records), f"Predicting: {start:,} of {len(records):,}")
        with stored_only():
            answers += predictor.predict(records[start : start + step], lookup)
    bar.empty()
    return answers


def settle(name: str, key: str) -> None:
    """Answer every row that has this id for the candidate that was picked."""
    with stored_only():
        state["answers"] = [
            predictor.settled(one, widgets[key]) if one.id == name and one.candidates else one
            for one in state["answers"]
        ]


def offer_candidates(chosen: Prediction) -> None:
    """Let the user pick which protein the id means."""
    offered = summary.titles(study, chosen.candidates)
    key = f"predict-pick-{chosen.id}-{state['asking']}"
    st.radio(
        "Which protein do you mean?",
        list(offered),
        list(offered).index(chosen.query.accession) if chosen.query.accession else None,
        format_func=lambda accession: ui.text(offered[accession]),
        key=key,
        on_change=settle,
        args=[chosen.id, key],
    )


if state.get("answered") != (asked := (study.digests, predictor.name)):
    state["answers"], state["answered"] = answer(read()), asked
    state["notes"], state["asking"] = reading.notes, state.get("asking", 0) + 1
answers = state["answers"]

row = 0
if len(answers) > 1 or state["notes"]:
    st.caption(ui.text(" ".join([*state["notes"], "Tick a row to see why, or to settle its id."])))
    event = st.dataframe(
        table.summary(answers)[list(SHOWN)],
        column_config=SHOWN,
        hide_index=True,
        key=f"predict-rows-{state['asking']}",
        on_select="rerun",
        selection_mode="single-row",
    )
    row = next((r for r in event.selection.rows if r < len(answers)), 0)
chosen = answers[row]

with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader(ui.text(chosen.id), anchor=False, width="content")
    if accession := chosen.query.accession:
        gene, name, matched_by = chosen.identity
        ui.link(
            "protein",
            ui.text(title(accession, gene, name)),
            "genetics",
            study=study.name,
            protein=accession,
        )
        st.caption(f"Matched by {matched_by}", width="content")
if chosen.candidates:
    offer_candidates(chosen)

# One sequence, each question: what it does, where it is, and how it sits in the membrane.
others = [name for name in BUNDLED if name not in (study.name, GO_STUDY)]
if study.name not in BUNDLED or not chosen.query.sequence:
    others = []
explained = {study.name: (study, predictor, chosen)}
first, *rest = st.columns(1 + len(others), border=True)
with first:
    st.markdown(f"##### {ui.text(study.info.title)}")
    explanation.answer(chosen)
    display.download(table.full(answers, study.label_names), "predictions", "Download predictions")
for name, column in zip(others, rest, strict=True):
    with column:
        st.markdown(f"##### {ui.text(catalog.available()[name].title)}")
        if (other := studies.load(name)) and ui.ready(prepare, other):
            second = explanation.predictor(other)
            [call] = second.predict([queries.Record(chosen.id, chosen.query.sequence)])
            explanation.answer(call)
            explained[name] = (other, second, call)
            rows = table.full([call], other.label_names)
            display.download(rows, f"{name}-prediction", "Download this prediction")
        else:
            st.caption(f"Not trained yet. Choose the study {name} above to see how far it is.")
if chosen.query.sequence:
    topology.card(chosen.identity.gene or chosen.id, chosen.query.sequence)
shown = study.name
if len(explained) > 1:
    shown = st.segmented_control(
        "The reasons for",
        list(explained),
        default=shown,
        required=True,
        format_func=lambda name: ui.text(explained[name][0].info.title),
    )
explanation.details(*explained[shown])

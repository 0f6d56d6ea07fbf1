"""The predictor: a user's proteins in, labels and reasons out."""

from itertools import islice
from typing import BinaryIO

import streamlit as st

from pages import ui
from pages.ui import display, explanation
from protlens import catalog, methods
from protlens.artifacts import stored_only
from protlens.errors import InputError
from protlens.formats import queries
from protlens.prediction import examples, table
from protlens.prediction.predictor import BATCH, Prediction, prepare
from protlens.settings import BUNDLED
from protlens.store import studies

LIMIT = 1_000 if ui.public() else 50_000  # proteins at once

study = ui.study()
state = st.session_state


def fill(text: str) -> None:
    state["typed"] = text
    submit(upload=False)


def submit(upload: bool = True) -> None:
    """Take the file or the text, whichever is newer. It stays in this session alone."""
    file, typed = state.get("file"), state["typed"]
    earlier_file, earlier_text = state.get("submitted", (None, ""))
    state["submitted"], state["answered"] = (file and file.file_id, typed), None
    retyped = typed.strip() and (typed != earlier_text or state.get("source") == typed)
    by_file = upload and file and (file.file_id != earlier_file or not retyped)
    state["source"] = file if by_file else typed


with st.form("query", border=False):
    st.text_area(
        "Sequences, accessions, gene names or InterPro ids",
        key="typed",
        height=130,
        placeholder=">my protein\nMGQPGNGSAFLLAPNRSHAPDHDVTQQRDEVWVVGMGIVMSLIVLAIVFGNVLV…",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.form_submit_button("Predict", type="primary", icon=":material/biotech:", on_click=submit)
        with st.popover("File and options", icon=":material/tune:"):
            st.file_uploader("FASTA, a list of ids or InterProScan TSV; may be gzipped", key="file")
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

predictor = explanation.predictor(study, methods.canonical(method or methods.DEFAULT))
if not (source := state.get("source")):
    st.stop()


def answer(source: str | BinaryIO) -> list[Prediction]:
    if not isinstance(source, str):
        source.seek(0)
    stream = queries.read_text(source) if isinstance(source, str) else queries.read(source)
    records = list(islice(stream, LIMIT + 1))
    if len(records) > LIMIT:
        raise InputError(f"This page takes {LIMIT:,} proteins. For more, use `protlens predict`.")
    bar = st.empty()
    answers: list[Prediction] = []
    step = min(max(len(records) // 5, 200), BATCH)  # between moves of the bar
    for start in range(0, len(records), step):
        bar.progress(start / len(records), f"Predicting: {start:,} of {len(records):,}")
        with stored_only():
            answers += predictor.predict(records[start : start + step], lookup)
    bar.empty()
    return answers


if state.get("answered") != (asked := (study.digests, predictor.name)):
    state["answers"], state["answered"] = answer(source), asked
answers = state["answers"]

row = 0
if len(answers) > 1:
    st.caption("Tick a row to see why.")
    event = st.dataframe(
        table.summary(answers)[["id", "labels", "confidence", "evidence", "known_labels", "note"]],
        column_config={
            name: name.replace("_", " ").capitalize().replace("Id", "Input")
            for name in ("id", "labels", "confidence", "evidence", "known_labels", "note")
        },
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
    )
    row = next((r for r in event.selection.rows if r < len(answers)), 0)
chosen = answers[row]

with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader(ui.text(chosen.id), anchor=False, width="content")
    if accession := chosen.query.accession:
        ui.link("protein", ui.text(accession), "genetics", study=study.name, protein=accession)
    display.download(table.full(answers, study.label_names), "predictions", "Download predictions")
if chosen.candidates:
    candidates = study.table("proteins").set_index("accession").loc[chosen.candidates]
    ui.table(candidates.dropna(axis=1, how="all").reset_index(), "candidates", study=study.name)
others = [name for name in BUNDLED if name != study.name]
if study.name not in BUNDLED or not chosen.query.sequence:
    others = []
first, *rest = st.columns(1 + len(others), border=True)
with first:
    st.markdown(f"##### {ui.text(study.info.title)}")
    if chosen.known:
        st.markdown(f"**Known labels** &nbsp; {explanation.badges(chosen.known, 'green')}")
    explanation.verdict(chosen)
# One sequence, both questions: what it does, and how it sits in the membrane.
for name, column in zip(others, rest, strict=True):
    with column:
        st.markdown(f"##### {ui.text(catalog.available()[name].title)}")
        if (other := studies.load(name)) and ui.ready(prepare, other):
            record = queries.Record(chosen.id, chosen.query.sequence)
            explanation.verdict(next(explanation.predictor(other).predict([record])))
        else:
            st.caption(f"Not trained yet. Choose the study {name} above to see how far it is.")
explanation.details(study, predictor, chosen)

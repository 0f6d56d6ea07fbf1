"""One protein's terms on a page: the known and the predicted ones, why, and their graph."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pages.ui import display, topology, work
from pages.ui.markup import text
from pages.ui.session import state
from protlens import methods
from protlens.evaluation.term_runs import CALLED
from protlens.explore import terms as exploring
from protlens.figures import ontology as figures
from protlens.formats.queries import Record
from protlens.identifiers.resolver import title
from protlens.prediction import term_reasons, term_tables
from protlens.prediction.predictor import prepare
from protlens.prediction.term_tables import HEADINGS, PREDICTED
from protlens.prediction.terms import TermCalls, TermPredictor, term_predictor_of
from protlens.store.artifacts import stored_only
from protlens.study import Study

_DRAWN, _BETWEEN = 4, 4  # known terms, and as many predicted ones; and ancestors


def predictor(study: Study, method: str = methods.DEFAULT) -> TermPredictor:
    """The study's predictor. The page stops here, showing progress, until it is trained."""
    work.need(prepare, study, title="Training the predictor", method=method)
    return term_predictor_of(study, method)


def answers(study: Study, method: str, read: Callable[[], list[Record]], lookup: bool) -> None:
    """A row for each of a user's proteins, and the ``card`` of the one that is ticked."""
    chosen, kept = predictor(study, method), state()
    if kept.get("answered") != (asked := (study.digests, chosen.name)):
        with st.spinner("Predicting"), stored_only():
            batches = list(chosen.predict(read(), lookup))
            parts = [
                term_tables.by_protein(chosen, b, term_tables.shown(chosen, b)) for b in batches
            ]
        kept["answers"] = (
            [m for b in batches for m in b.matches],
            pd.concat(parts, ignore_index=True),
        )
        kept["answered"], kept["asking"] = asked, kept.get("asking", 0) + 1
    (matches, rows), row = kept["answers"], 0
    if len(rows) > 1:
        st.caption("Tick a row to see its terms and their reasons.")
        event = st.dataframe(
            rows.drop(columns=["labels", "known_labels"]).set_index(["id", "gene"]).reset_index(),
            column_config={column: display.title(column) for column in rows},
            hide_index=True,
            key=f"predict-rows-{kept['asking']}",
            on_select="rerun",
            selection_mode="single-row",
        )
        row = next((one for one in event.selection.rows if one < len(rows)), 0)
    display.download(rows, "predictions", "Download predictions")
    match = matches[row]
    st.subheader(text(match.record.id), anchor=False)
    if accession := match.query.accession:
        name = text(title(accession, *match.identity[:2]))
        display.link("protein", name, "genetics", study=study.name, protein=accession)
    with stored_only():
        explained(chosen, chosen.answer([match]))
    if match.query.sequence:
        topology.card(match.identity.gene or match.record.id, match.query.sequence)


def explained(chosen: TermPredictor, calls: TermCalls) -> None:
    """The notes on the one protein of ``calls``, and its ``card``."""
    if notes := calls.matches[0].notes:
        st.info(text(" ".join(notes)), icon=":material/info:")
    rows = term_tables.shown(chosen, calls)
    card(chosen, rows.assign(reason=term_reasons.reasons(chosen, calls.evidence, rows)))


def card(chosen: TermPredictor, rows: pd.DataFrame) -> None:
    """Of one protein's rows of ``term_tables.shown``."""
    with st.card("Function", icon=":material/account_tree:", height="content"):
        if rows.empty:
            st.caption(f"No term is known, and no specific one scores {CALLED}.")
            return
        counts = rows["aspect"].value_counts(sort=False)
        aspect = st.segmented_control(
            "Aspect",
            counts.index.tolist(),
            default=counts.index[0],
            required=True,
            format_func=lambda one: (
                f"{text(display.title(HEADINGS.get(one, one)))} ({counts[one]})"
            ),
            label_visibility="collapsed",
        )
        _aspect(chosen, rows[rows["aspect"] == aspect])
        st.caption(
            "A known term has its evidence code. A predicted term's probability is the chance that "
            "an annotated protein with such evidence has it."
        )


def _aspect(chosen: TermPredictor, rows: pd.DataFrame) -> None:
    predicted = rows["evidence"] == PREDICTED
    kinds = predicted.map({True: "Predicted", False: "Known"}).set_axis(rows["term"])
    kinds = kinds.groupby(kinds).head(_DRAWN)
    numbers = chosen.ontology.ids.get_indexer(kinds.index)
    nodes, links = exploring.lineage(chosen.ontology, numbers, _BETWEEN)
    figure = figures.graph(nodes.assign(kind=nodes["term"].map(kinds).fillna("")), links)
    display.chart(figure, "The protein's first terms, and the ancestors that join them")
    table = rows.assign(probability=rows["score"].where(predicted))
    display.table(
        table.filter(["term", "name", "evidence", "probability", "reason"]),
        "terms",
        study=chosen.study.name if "reason" in rows else None,
        height=290 if len(rows) > 7 else "auto",
    )

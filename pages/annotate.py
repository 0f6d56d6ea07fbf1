"""The front door: a list of hits in, and one report on them out."""

from functools import cache, partial

import streamlit as st

from pages import ui
from pages.ui import display, filters, proteins, report, topology, work
from pages.ui.hits import Hits
from protlens.annotation.answers import STUDIES, Annotator, Answers
from protlens.formats.queries import Reading
from protlens.prediction import chains
from protlens.prediction.untrained import BATCH
from protlens.serving import hosting
from protlens.store import studies
from protlens.store.artifacts import stored_only
from protlens.study import Study

# An interferon response, with a symbol that is ambiguous and one that is no gene.
EXAMPLE = (
    "STAT1 STAT2 IRF1 IRF7 IRF9 ISG15 MX1 MX2 OAS1 OAS2 OAS3 IFIT1 IFIT2 IFIT3 IFITM1 IFITM3 BST2 "
    "RSAD2 IFIH1 RIGI USP18 CXCL9 CXCL10 CXCL11 CCL5 IL6 IL15 CD274 ICAM1 HLA-A HLA-B B2M TAP1 "
    "TAP2 PSMB8 PSMB9 CANX CALR IFNAR1 JAK2 GBP1 TMEM140 RTP4 C19orf66 PKC GENE1"
)

ui.public()
state, widgets = ui.state(), st.session_state


def submit(example: str = "") -> None:
    """Take a new list, and forget all that was chosen of the last."""
    if example:
        widgets["annotate-text"] = example
    file = None if example else widgets.get("annotate-file")
    source = proteins.newer(state, widgets["annotate-text"], file)
    kept = {"submitted": state["submitted"], "asking": state.get("asking", 0) + 1}
    state.clear()
    options = (widgets.get(f"annotate-{name}") or None for name in ("organism", "column", "sheet"))
    state.update(kept, source=source, options=[None if example else one for one in options])


def trained() -> dict[str, Study]:
    """The report's studies whose predictors can answer."""
    found = {name: studies.load(study) for name, study in STUDIES.items()}
    return {name: one for name, one in found.items() if one and hosting.is_trained(one)}


st.title("What are these proteins, and where are they?", anchor=False)
st.markdown(
    "Give a list of hits. ProtLens says which are **secreted or on the cell surface**, their "
    "**topology, location and GO terms**, and **what they share**."
)
with st.form("annotate", border=False):
    st.text_area(
        "Human or mouse ids, a table, or any sequences",
        key="annotate-text",
        persist_state="session",
        height=100,
        placeholder="EGFR, IL6, P04637 … or FASTA",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.form_submit_button(
            "Annotate", type="primary", icon=":material/biotech:", on_click=submit
        )
        with st.popover("File and options", icon=":material/upload:"):
            st.file_uploader("A list, a table, a workbook or FASTA", key="annotate-file")
            st.selectbox(
                "Organism",
                chains.ORGANISMS,
                None,
                key="annotate-organism",
                placeholder="As the ids show",
            )
            left, right = st.columns(2)
            left.text_input("Id column", key="annotate-column", placeholder="The one that resolves")
            right.text_input("Sheet", key="annotate-sheet", placeholder="The only one")
        st.form_submit_button("Try an example", on_click=submit, args=[EXAMPLE], type="tertiary")

if not (source := state.get("source")):
    with st.container(horizontal=True):
        ui.link("overview", "How well it does", "verified")
        ui.link("papers", "The two papers, reproduced", "menu_book")
        ui.link("sql", "Ask it in SQL", "database")
    st.stop()

if "records" not in state:
    organism, column, sheet = state["options"]
    state["reading"] = Reading(chains.recognise, column, sheet, whole=True)
    records = proteins.read(source, state["reading"], "annotate")
    state["species"] = chains.ORGANISMS.get(organism) or chains.organism_of(records)
    state.update(records=records, chains=chains.of_records(records, state["species"]))
reading, species, ready = state["reading"], state["species"], trained()
annotator = Annotator(species, ready, cache(topology.predictor))


def answered() -> Answers:
    """For every record, with a bar while that takes long."""
    bar, parts, count = st.empty(), [], len(state["records"])
    step = min(max(count // 5, 400), BATCH)
    for start in range(0, count, step):
        bar.progress(start / count, f"Annotating: {start:,} of {count:,}")
        with stored_only():
            parts.append(
                annotator.answer(*(state[k][start : start + step] for k in ("records", "chains")))
            )
    bar.empty()
    return Answers.joined(parts)


if state.get("answered") != (asked := [one.digests for one in ready.values()]):
    state["answers"], state["answered"] = answered(), asked
answers: Answers = state["answers"]
if pending := [study for name, study in STUDIES.items() if name not in ready]:
    st.caption("What is known is shown now. Predictions fill in as their models are trained.")
    work.ahead(hosting.task(hosting.answers_ready, pending[0]), lambda: len(trained()) > len(ready))

key = f"annotate-{state['asking']}"
hits = Hits(answers, reading, species, ready, state, key)
own, lost = hits.own, hits.lost
counted = f"{len(own) - len(lost):,} of {len(own):,} rows have an answer."
st.caption(
    ui.text(" ".join([counted, f"Read as {species.name}." * bool(hits.genes), *reading.notes]))
)

kept = filters.by_own_columns(own, key)
if len(own) > 1:
    kept &= filters.by_charts(answers.table[kept], key).reindex(own.index, fill_value=False)
hits.rows = kept[kept].index

state["opened"] = 0 if len(own) == 1 else None
views = {"Table": hits.table, "What they share": hits.enrichment, "Network": hits.network}
views = (views if len(own) > 1 else {}) | ({"Unmatched": hits.unsettled} if lost else {})
if views:
    for tab, show in zip(
        st.tabs(list(views), key=f"{key}-view", on_change="rerun"), views.values(), strict=True
    ):
        if tab.open:
            with tab, ui.guarded():
                show()
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    name, tested = getattr(source, "name", "A list of proteins"), hits.comparison()
    for form in ("html", "xlsx", "csv", "tsv", "gff3", "gaf"):
        label = "HTML report" if form == "html" else form.upper().replace("XLSX", "Excel")
        display.offer(label, partial(hits.content, form, name, tested), f"protlens.{form}")
if state["opened"] is not None:
    st.divider()
    with stored_only():
        report.draw(annotator, answers, state["opened"])

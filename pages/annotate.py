"""The front door: a list of hits in, and one report on them out."""

import io
from dataclasses import replace
from functools import cache, partial
from typing import BinaryIO

import pandas as pd
import streamlit as st

from pages import ui
from pages.ui import display, filters, proteins, report, topology, work
from protlens.annotation import enrichment, exporting, network, tables
from protlens.annotation.answers import STUDIES, Annotator, Answers
from protlens.annotation.enrichment import Comparison
from protlens.annotation.exposure import EXPOSURES
from protlens.figures import hits as figures
from protlens.formats import spreadsheet, workbook
from protlens.formats.queries import Reading, Record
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
FIRST = ["gene", "exposure", "membrane_type", "location", "molecular_function"]
DRAWN = 15  # enriched terms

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


def settle(name: str, key: str) -> None:
    """Answer every row that has this id for the protein that was chosen or typed."""
    if not widgets[key]:
        return
    [found] = chains.of_records([Record(widgets[key].strip())], species)
    for row, chain in enumerate(state["chains"]):
        if chain.id == name and not chain.accession:
            identity = found.identity._replace(matched_by="your choice" * bool(found.accession))
            state["chains"][row] = replace(found, id=name, identity=identity)
    state["answered"] = None


if state.get("answered") != (asked := [one.digests for one in ready.values()]):
    state["answers"], state["answered"] = answered(), asked
answers: Answers = state["answers"]
if pending := [study for name, study in STUDIES.items() if name not in ready]:
    st.caption("What is known is shown now. Predictions fill in as their models are trained.")
    work.ahead(hosting.task(hosting.answers_ready, pending[0]), lambda: len(trained()) > len(ready))

own, key = tables.own_columns(answers, reading), f"annotate-{state['asking']}"
lost = [row for row, chain in enumerate(answers.chains) if not chain.sequence]
counted = f"{len(own) - len(lost):,} of {len(own):,} rows have an answer."
genes = enrichment.genes_in(answers.chains, species)
st.caption(ui.text(" ".join([counted, f"Read as {species.name}." * bool(genes), *reading.notes])))

kept = filters.by_own_columns(own, key)
if len(own) > 1:
    kept &= filters.by_charts(answers.table[kept], key).reindex(own.index, fill_value=False)
rows = kept[kept].index


def comparison() -> Comparison:
    """The rows that are shown against the user's background, the whole table or the proteome."""
    shown = enrichment.genes_in((answers.chains[row] for row in rows), species)
    if "background" in state:
        return Comparison(species, shown, state["background"], "your background")
    if not kept.all():
        return Comparison(species, shown, genes, "your whole table")
    return Comparison(species, shown)


def content(form: str, tested: Comparison) -> bytes:
    """A file of the whole table, filtered or not."""
    if form == "xlsx":
        with workbook.writing(stream := io.BytesIO()) as write:
            write(exporting.table(answers, reading, workbook=True))
        return stream.getvalue()
    if form in ("tsv", "csv"):
        separator, encoding = (",", "utf-8-sig") if form == "csv" else ("\t", "utf-8")
        return spreadsheet.to_csv(exporting.table(answers, reading), separator).encode(encoding)
    name = getattr(source, "name", "A list of proteins")
    return "".join(exporting.text(form, name, [answers], reading, species, tested)).encode()


def show_table() -> None:
    """The rows that pass the filters. A tick opens one."""
    ids = own.iloc[:, reading.id_position or 0].rename("input")
    added = answers.table[[*FIRST, *answers.table.columns.drop(FIRST)]].rename(
        columns=display.title
    )
    theirs = own.set_axis(
        [f"{name} " + "\u2060" * at for at, name in enumerate(own.columns)], axis=1
    )
    shown = pd.concat([ids.rename("Input"), added, theirs if reading.header else None], axis=1)
    st.caption(f"{len(rows):,} rows. Tick one for its full report.")
    event = st.dataframe(
        shown.loc[rows],
        hide_index=True,
        placeholder="",
        column_config={"Input": st.column_config.Column(pinned=True)},
        key=f"{key}-rows-{hash(tuple(rows))}",
        on_select="rerun",
        selection_mode="single-row",
    )
    state["opened"] = next((rows[at] for at in event.selection.rows), None)


def take_background(key: str) -> None:
    """Forget the last one. The upload is read when the tab is drawn."""
    state.pop("background", None)
    state["background-file"] = widgets[key]


def show_enrichment() -> None:
    """What the rows that pass the filters have more of."""
    with st.popover("Background and options", icon=":material/tune:"):
        name = f"{key}-background"
        st.file_uploader(
            "All that could have been hits", key=name, on_change=take_background, args=[name]
        )
        stored = len(ready) == len(STUDIES) and hosting.has_answers(ready.values(), species)
        predicted = st.toggle("Count predictions too", disabled=not stored)
    file: BinaryIO | None = state.get("background-file")
    if file and "background" not in state:
        others = proteins.read(file, Reading(chains.recognise), "enrich", most=100_000)
        state["background"] = enrichment.genes_in(chains.of_records(others, species), species)
    tested = comparison()
    if not tested.genes:
        st.caption(f"Enrichment needs {species.name} genes, and these rows name none.")
        return
    found = tested.enriched(enrichment.with_predicted(species, ready) if predicted else None)
    st.caption(tested.statement(predicted))
    if len(found):
        ui.chart(figures.enriched(found.head(DRAWN)), "The most significant terms")
    small = {
        name: st.column_config.NumberColumn(name.upper(), format="%.1e") for name in ("p", "fdr")
    }
    ui.table(found, "enrichment", columns=small, empty="Nothing is over-represented.")


def show_network() -> None:
    """The interactions among the rows that pass the filters. A click opens one."""
    nodes, links = network.among_hits(answers.table.loc[rows], species)
    if nodes.empty:
        st.caption("No two of these proteins are partners in STRING, at a score of 0.8.")
        return
    event = ui.chart(
        figures.network(nodes, links, EXPOSURES),
        "The interactions among the hits",
        key=f"{key}-network",
        on_select="rerun",
        selection_mode="points",
    )
    most = f", the {network.MOST} best connected at most"
    st.caption(
        f"{len(nodes):,} proteins with a partner here in STRING{most}. Click one to open it."
    )
    state["opened"] = next((point.get("customdata") for point in event.selection.points), None)


def show_unsettled(most: int = 30) -> None:
    """Each id without an answer, why, and a way to say which protein it is."""
    distinct = list({answers.chains[row].id: answers.chains[row] for row in lost}.values())
    resolver = chains.resolver(species)
    for chain in distinct[:most]:
        left, right = st.container(border=True).columns([3, 2], vertical_alignment="center")
        left.markdown(f"**{ui.text(chain.id)}** &nbsp; {ui.text(' '.join(chain.notes))}")
        named, name = resolver.identify(chain.candidates), f"{key}-settle-{chain.id}"
        right.selectbox(
            f"The protein that {ui.text(chain.id)} means",
            chain.candidates,
            None,
            format_func=lambda one, named=named: " · ".join(
                [one, *filter(None, named.get(one, ()))]
            ),
            placeholder="Choose, or type another id" if chain.candidates else "Type another id",
            accept_new_options=True,
            label_visibility="collapsed",
            key=name,
            on_change=settle,
            args=[chain.id, name],
        )
    st.caption(
        f"The first {most} of {len(distinct):,}. The table's notes explain them all."
        if len(distinct) > most
        else "No protein is guessed: a row stays empty until you say which it is."
    )


state["opened"] = 0 if len(own) == 1 else None
views = {"Table": show_table, "What they share": show_enrichment, "Network": show_network}
views = (views if len(own) > 1 else {}) | ({"Unmatched": show_unsettled} if lost else {})
if views:
    for tab, show in zip(
        st.tabs(list(views), key=f"{key}-view", on_change="rerun"), views.values(), strict=True
    ):
        if tab.open:
            with tab, ui.guarded():
                show()
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    tested = comparison()
    for form in ("html", "xlsx", "csv", "tsv", "gff3", "gaf"):
        label = "HTML report" if form == "html" else form.upper().replace("XLSX", "Excel")
        display.offer(label, partial(content, form, tested), f"protlens.{form}")
if state["opened"] is not None:
    st.divider()
    with stored_only():
        report.draw(annotator, answers, state["opened"])

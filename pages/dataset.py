"""A study's proteins, labels and evidence."""

import streamlit as st

from pages import ui
from pages.ui.display import MOST_LABELS
from protlens.evaluation.scored import left_out, scored
from protlens.explore import summary
from protlens.figures import dataset as figures
from protlens.store import reports

study = ui.study()
proteins = reports.proteins(study.name)
counts = summary.label_counts(study)
used = int((counts["proteins"] > 0).sum())

with st.grid(6, min_column_width=140):
    st.metric("Proteins", f"{len(proteins):,}", border=True)
    st.metric("Labelled", f"{proteins['labels'].notna().sum():,}", border=True)
    meaning = f"The proteins that models are trained and cross-validated on. {left_out(study)}"
    st.metric("Scored", f"{scored(study).sum():,}", help=meaning, border=True)
    size = used if used == len(counts) else f"{used} of {len(counts)}"
    st.metric("Labels", f"{len(study.label_names):,}" if study.has_ontology else size, border=True)
    st.metric("With domains", f"{(proteins['domains'] > 0).mean():.0%}", border=True)
    st.metric("In the network", f"{(proteins['partners'] > 0).mean():.0%}", border=True)

labels, evidence, table = st.tabs(
    ["Labels", "Evidence", "Proteins"], key="view", bind="query-params"
)
if labels.open:
    broad = "A few broad terms of each aspect, with all below them. The Term page has every one."
    left, right = labels.columns([3, 2])
    with left.card("Proteins with each label", caption=broad if study.has_ontology else None):
        ui.chart(figures.label_counts(counts.head(MOST_LABELS)), "Proteins with each label")
    with right.card("Where the labels come from", height="content"):
        ui.about(study.info)
    per_protein = summary.labels_per_protein(study)
    with right.card("Labels per protein", height="content"):
        ui.chart(figures.histogram(per_protein, "Labels"), "Proteins by their number of labels")
    if per_protein.max() > 1:
        reading = "Of the proteins with a row's label, the share that also have the column's."
        with labels.card("Labels that go together", caption=reading, height="content"):
            shares = summary.co_occurrence(study).iloc[:MOST_LABELS, :MOST_LABELS]
            ui.chart(figures.co_occurrence(shares), reading)
    else:
        labels.caption("No protein has more than one label, so no labels occur together.")
    with labels.expander("The label scheme as a table"):
        notes = counts["proteins"].map(lambda count: "" if count else "No examples")
        ui.table(counts.assign(note=notes).dropna(axis=1, how="all"), f"{study.name}-labels")

if evidence.open:
    left, right = evidence.columns(2)
    with left.card("Domains per protein"):
        if study.has("domains"):
            held = proteins["domains"]
            ui.chart(figures.histogram(held, "Domains"), "Proteins by their number of domains")
        else:
            st.caption("This study has no domains.")
    with right.card("Network degree"):
        if study.has("edges"):
            ui.chart(figures.degrees(proteins["partners"]), "Proteins by their number of partners")
        else:
            st.caption("This study has no network.")
    if study.has("domains"):
        with evidence.card("Domains, the commonest first", height="content"):
            ui.table(reports.domains(study.name), f"{study.name}-domains", study=study.name)

if table.open:
    with table:
        text = st.text_input(
            "Search",
            placeholder="Gene, accession, alias or label",
            icon=":material/search:",
            live=True,
            max_chars=200,
        )
        found = summary.search(study, text)
        st.caption(f"{len(found):,} of {len(proteins):,} proteins. An accession opens its page.")
        shown = found[proteins.columns[proteins.notna().any()]]
        ui.table(shown, f"{study.name}-proteins", study=study.name, empty="No protein matches.")

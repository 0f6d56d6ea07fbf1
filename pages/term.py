"""One term of an ontology: its definition, its place, its proteins and the candidates for it."""

import numpy as np
import streamlit as st

from pages import ui
from pages.ui import display
from protlens.explore import terms
from protlens.figures import ontology as figures
from protlens.ontology.graph import ontology_of
from protlens.prediction.terms import term_scores
from protlens.settings import GO_STUDY

MOST = 2000  # rows drawn

study = ui.study()
if not study.has_ontology:
    st.info("This study's labels are not an ontology's terms.")
    ui.link("term", f"Open {GO_STUDY}", "account_tree", study=GO_STUDY)
    st.stop()

ontology = ontology_of(study)
asked = display.finder("term", "An id such as GO:0004672, or a word such as kinase")
found = terms.search(study, asked)
if len(found) != 1:
    st.caption(f"{len(found):,} of {len(ontology):,} terms. An id opens its page.")
    ui.table(found, f"{study.name}-terms", study=study.name, most=MOST, empty="Try another word.")
    st.stop()

number = int(found.index[0])
term, name, aspect, definition = ontology.terms.iloc[number]
st.header(ui.text(name), anchor=False)
st.caption(ui.text(f"{term} · {aspect} · known in {found['proteins'].iloc[0]:,} proteins"))
st.markdown(ui.text(definition))

listing = terms.listing(study)
with st.card("Its place", icon=":material/account_tree:", height="content"):
    if not ontology.roots[number]:
        nodes, links = terms.lineage(ontology, np.array([number]), 7)
        kinds = np.where(nodes["term"] == term, "This term", "")
        ui.chart(
            figures.graph(nodes.assign(kind=kinds), links), "The term and its nearest ancestors"
        )
    near = {"Parents": ontology.parents[[number]], "Children": ontology.parents[:, [number]].T}
    for column, (title, related) in zip(st.columns(2), near.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            rows = listing[listing.index.isin(related.nonzero()[1])].drop(columns="aspect")
            height = 220 if len(rows) > 5 else "auto"
            ui.table(rows, title.lower(), study=study.name, empty="None.", height=height)

left, right = st.columns(2)
with left.card("Known proteins", caption="Annotated with this term, or with one below it."):
    ui.table(terms.holders(study, number), "known", study=study.name, most=MOST, empty="None.")
with right.card("Candidates", caption="Proteins that lack it, the most probable first."):
    ui.need(term_scores, study, title="Predicting for every protein")
    rows = terms.candidates(study, number)[["accession", "gene", "probability", "name"]]
    ui.table(rows, "candidates", study=study.name, most=MOST, empty="None scores 0.01.")

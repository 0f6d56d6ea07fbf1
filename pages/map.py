"""Every protein of a study on a flat map."""

from itertools import islice

import pandas as pd
import streamlit as st

from pages import ui
from pages.ui import display, explanation
from pages.ui.navigation import FOLDER
from protlens.explore import protein_maps, summary
from protlens.explore.terms import broadly
from protlens.figures import palette
from protlens.figures import proteins as figures
from protlens.formats import queries
from protlens.identifiers.resolver import resolver_of
from protlens.prediction.answer import Prediction
from protlens.prediction.matching import Matcher

DRAWN = 30_000  # more would only slow the browser
MOST = 12  # proteins marked at once

study = ui.study()
spaces = ui.need(protein_maps.maps, study, title="Drawing the maps")["spaces"]
if not spaces:
    st.info("A map needs sequences, domains, a network or features for several proteins.")
    st.stop()

counts = summary.label_counts(study).query("proteins > 0")["label"].tolist()
with st.container(horizontal=True, vertical_alignment="bottom"):
    space = st.segmented_control(
        "Arranged by",
        spaces,
        default=spaces[0],
        required=True,
        size="large",
        key="space",
        bind="query-params",
    )
    label = st.selectbox(
        "Coloured by", counts, None, placeholder="The main labels", key="label", bind="query-params"
    )
    # Not in the address: a visitor's sequence would reach the logs of every proxy on the way.
    with (
        st.popover("Place your protein", icon=":material/add_location:"),
        st.form("place", border=False),
    ):
        kinds = "A sequence, FASTA, gene names or InterPro ids"
        typed = st.text_area(kinds, max_chars=100_000, key="map-placed", persist_state="session")
        st.form_submit_button("Place it", type="primary")

points = ui.need(protein_maps.protein_map, study, space=space)["points"].merge(
    study.table("proteins")
)
marked = points.iloc[:0]
if typed.strip():
    with ui.guarded():
        reading = queries.Reading(resolver_of(study).recognise)
        records = list(islice(queries.read_text(typed, reading), MOST + 1))
        if len(records) > MOST:
            st.warning(f"Only the first {MOST} are placed.")
        if study.has_ontology:
            matches = Matcher(study).match(records[:MOST])
            answers = [Prediction(m.record.id, m.query, m.notes, m.candidates) for m in matches]
        else:
            answers = list(explanation.predictor(study).predict(records[:MOST]))
        marked = protein_maps.place(study, space, answers)
        for answer, lost in zip(answers, marked["x"].isna(), strict=True):
            if lost:
                why = " ".join(answer.notes) if answer.probability is None else ""
                st.warning(ui.text(f"{answer.id} has no place on the map by {space}. {why}"))
if asked := st.query_params.get("mark"):
    named = points.merge(summary.named(study, asked)[["accession"]]).head(MOST)
    marked = pd.concat([marked, named.assign(id=named["gene"].fillna(named["accession"]))])

everyone = study.table("proteins")["accession"]
shown = [label] if label else summary.telling_labels(study, everyone, len(palette.CATEGORICAL))
with st.container(border=True):
    drawn = points.sample(DRAWN, random_state=0) if len(points) > DRAWN else points
    figure = figures.protein_map(drawn, broadly(study).table("labels"), shown, marked)
    figure.update_layout(meta=f"{study.name} {space}")
    display.protein_chart(figure, f"Proteins arranged by {space}, coloured by label", "map")
display.script((FOLDER / "ui" / "zoom.js").read_text(encoding="utf-8"))
if len(drawn) < len(points):
    st.caption(f"A random {DRAWN:,} are drawn. The download has them all.")
st.caption(
    f"{len(points):,} of {len(everyone):,} proteins have this evidence. Click one to open it; drag "
    "to zoom. The layout (t-SNE) never sees the labels. Only nearness means anything, not the axes "
    "or the gaps between clusters. A protein with several of these labels shows its rarest."
)
display.download(points[["accession", "gene", "x", "y"]], f"{study.name}-{space}-map")

"""Every protein of a study on a flat map."""

from itertools import islice

import streamlit as st

from pages import ui
from pages.ui import display, explanation
from protlens import atlas, summary
from protlens.figures import palette
from protlens.figures import proteins as figures
from protlens.formats import queries

DRAWN = 30_000  # more would only slow the browser
MOST = 12  # proteins marked at once

study = ui.study()
spaces = ui.need(atlas.maps, study, title="Drawing the maps")["spaces"]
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
        typed = st.text_area("A sequence, FASTA, gene names or InterPro ids", max_chars=100_000)
        st.form_submit_button("Place it", type="primary")

points = ui.need(atlas.protein_map, study, space=space)["points"].merge(study.table("proteins"))
marked = points.iloc[:0]
if typed.strip():
    with ui.guarded():
        records = list(islice(queries.read_text(typed), MOST + 1))
        if len(records) > MOST:
            st.warning(f"Only the first {MOST} are placed.")
        answers = list(explanation.predictor(study).predict(records[:MOST]))
        marked = atlas.place(study, space, answers)
        for answer, lost in zip(answers, marked["x"].isna(), strict=True):
            if lost:
                why = " ".join(answer.notes) if answer.probability is None else ""
                st.warning(ui.text(f"{answer.id} has no place on the map by {space}. {why}"))
elif asked := st.query_params.get("mark"):
    marked = points.merge(summary.named(study, asked)[["accession"]]).head(MOST)
    marked = marked.assign(id=marked["gene"].fillna(marked["accession"]))

everyone = study.table("proteins")["accession"]
shown = [label] if label else summary.telling_labels(study, everyone, len(palette.CATEGORICAL))
with st.container(border=True):
    drawn = points.sample(DRAWN, random_state=0) if len(points) > DRAWN else points
    figure = figures.atlas(drawn, study.table("labels"), shown, marked)
    display.protein_chart(figure, f"Proteins arranged by {space}, coloured by label", "map")
if len(drawn) < len(points):
    st.caption(f"A random {DRAWN:,} are drawn. The download has them all.")
st.caption(
    f"{len(points):,} of {len(everyone):,} proteins have this evidence. Click one to open it; drag "
    "to zoom. The layout (t-SNE) never sees the labels. Only nearness means anything, not the axes "
    "or the gaps between islands. A protein with several of these labels shows its rarest."
)
display.download(points[["accession", "gene", "x", "y"]], f"{study.name}-{space}-map")

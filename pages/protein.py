"""One protein: what is known, what is predicted and why, its domains and its partners."""

import pandas as pd
import streamlit as st

from pages import ui
from pages.ui import display, explanation, terms, topology
from protlens.evaluation.general import general_labels
from protlens.explore import links, neighbourhood, summary
from protlens.explore.terms import broadly
from protlens.figures import palette
from protlens.figures import proteins as figures
from protlens.identifiers.resolver import resolver_of
from protlens.store import reports

study = ui.study()
asked = display.finder("protein", "A gene, an accession or an alias")
# Back from the map, Streamlit's history has this page with the map's parameter.
asked = asked or st.query_params.get("mark", "")


def offer(rows: pd.DataFrame) -> None:
    """Draw a link to each protein, from rows of ``reports.proteins``."""
    with st.grid(min_column_width=220, border=True):
        for row in rows.astype(object).fillna("").itertuples():
            with st.container(gap=None):
                labels = "" if study.has_ontology else row.labels
                name = ui.text(row.gene or row.accession)
                ui.link("protein", f"**{name}**", study=study.name, protein=row.accession)
                st.caption(ui.text(" · ".join(filter(None, [row.accession, row.name, labels]))))


if not asked:
    st.markdown("Or start from one of these:")
    offer(summary.showcase(study))
    st.stop()
match = resolver_of(study).match([asked])[asked]
candidates = summary.named(study, asked)
if len(match.accessions) > 1:
    st.info(f"{ui.text(asked)} names {len(match.accessions)} proteins. Choose one.")
    offer(candidates.head(60))
    st.stop()
if candidates.empty:
    near = summary.search(study, next(iter(match.related), asked)).head(12)
    advice = "These contain it:" if len(near) else "Try another name, or another study."
    st.warning(ui.text(f"No protein of {study.name} is called {asked}. {match.note or advice}"))
    offer(near)
    st.stop()

protein = candidates.astype(object).fillna("").iloc[0]
accession = protein["accession"]
with st.container(horizontal=True, vertical_alignment="center"):
    with st.container(gap=None):
        st.header(ui.text(protein["gene"] or accession), anchor=False)
        size = protein["length"] and f"{protein['length']:,.0f} residues"
        facts = [accession, protein["name"], study.info.organism, size]
        found_by = f"matched by {match.by} {asked}" * (asked not in (accession, protein["gene"]))
        st.caption(ui.text(" · ".join(filter(None, [*facts, found_by]))))
    with st.container(horizontal=True, width="content", gap="xsmall"):
        for name, url in links.of_protein(accession, protein["gene"], study.info.taxon).items():
            st.link_button(name, url, icon=":material/open_in_new:", size="small")
        ui.link("map", "On the map", "scatter_plot", study=study.name, mark=accession)

if match.note:
    st.info(ui.text(match.note), icon=":material/info:")
if match.related:
    st.caption("This is the gene's main product. It also gives:")
    offer(reports.proteins(study.name).query("accession in @match.related"))

call, context = st.container(), st.container()
labels = broadly(study).table("labels")
sequences = study.table("sequences").query("accession == @accession")["sequence"]
left, right = context.columns(2)
with left.card("Domains", icon=":material/extension:"):
    held = study.table("domains").query("accession == @accession")
    rows = reports.domains(study.name).merge(held[["domain"]])[["domain", "name", "proteins"]]
    ui.table(rows, f"{accession}-domains", study=study.name, empty="None is recorded.")
    for sequence in sequences:
        with st.expander("Sequence"):
            st.code(f">{accession}\n{sequence}", language=None, wrap_lines=True, height=180)

with right.card("Interaction partners", icon=":material/hub:"):
    if around := neighbourhood.around(study, accession):
        shown = summary.telling_labels(study, around.nodes["accession"], len(palette.CATEGORICAL))
        figure = figures.network(around, labels, shown)
        display.protein_chart(figure, "The protein's partners, by label", f"network-{accession}")
        st.caption(
            f"{len(around.nodes) - 1} of {len(around.partners):,} partners, coloured by their "
            "rarest known label. Click one to open it."
        )
        with st.expander("All partners"):
            known = reports.proteins(study.name)[["accession", "labels"]]
            rows = around.partners.merge(known, how="left")
            rows = rows[["accession", "node", "labels", "weight", "shared"]]
            headers = {"node": "Name", "shared": "Partners in common"}
            ui.table(rows, f"{accession}-partners", study=study.name, headers=headers)
    else:
        st.caption("It has none in this study's network.")

# Last, since it stops the page while the predictor is being trained.
with call, ui.guarded():
    if study.has_ontology:
        function = st.container()
        for sequence in sequences:
            topology.card(protein["gene"] or accession, sequence)
        with function:
            chosen = terms.predictor(study)
            terms.explained(chosen, chosen.of_proteins([accession]))
        st.stop()
    known = labels.loc[labels["accession"] == accession, "label"]
    explanation.annotation(sorted(known, key=general_labels(study).__contains__))
    verdict = st.container()
    for sequence in sequences:
        topology.card(protein["gene"] or accession, sequence)
    with verdict:
        predictor = explanation.predictor(study)
        explanation.verdict(prediction := predictor.of_protein(accession))
    explanation.details(study, predictor, prediction)

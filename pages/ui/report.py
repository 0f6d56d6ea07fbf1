"""One row of a list as a protein's full report: all the answers together."""

import pandas as pd
import streamlit as st

from pages.ui import display, terms, topology
from pages.ui.explanation import badges
from pages.ui.markup import text
from protlens.annotation import differences, summary
from protlens.annotation.answers import Annotator, Answers
from protlens.annotation.columns import PENDING
from protlens.evidence import Evidence, Query
from protlens.explore import links
from protlens.formats.queries import Record
from protlens.identifiers.species import HUMAN
from protlens.methods.base import KNOWN
from protlens.prediction import chains, term_reasons
from protlens.prediction.matching import MIN_RESIDUES, title
from protlens.prediction.terms import term_predictor_of
from protlens.settings import DEFAULT_STUDY

_EDITS = 30


def draw(annotator: Annotator, answers: Answers, row: int) -> None:
    """Of this row of the answers."""
    chain, cells = answers.chains[row], answers.table.iloc[row]
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.header(text(cells["gene"] or chain.id), anchor=False)
            size = f"{len(chain.sequence):,} residues" * bool(chain.sequence)
            facts = [chain.accession, cells["name"], cells["organism"], size]
            st.caption(text(" · ".join(filter(None, facts))))
        if chain.species:
            with st.container(horizontal=True, width="content", gap="xsmall"):
                found = links.of_protein(chain.accession, cells["gene"], chain.species.taxon)
                for name, url in found.items():
                    st.link_button(name, url, icon=":material/open_in_new:", size="small")
                if chain.species is HUMAN:
                    more = {"study": DEFAULT_STUDY, "protein": chain.accession}
                    display.link("protein", "Partners and reasons", "genetics", **more)
    if cells["note"]:
        st.info(text(cells["note"]), icon=":material/info:")
    if not chain.sequence:
        return
    for column, (facet, heading) in zip(st.columns(3), summary.FACETS.items(), strict=True):
        with column.card(heading):
            _labels(cells, facet)
    if not chain.accession:
        _against_wild_type(annotator, answers, row)
    topology.card(cells["gene"] or chain.id, chain.sequence)
    _function(annotator, answers, row)
    with st.card("Domains", icon=":material/extension:", height="content"):
        st.markdown(badges(filter(None, cells["domains"].split("; ")), "gray") or "None is known.")
        st.caption(text(cells["domains_evidence"][:1].upper() + cells["domains_evidence"][1:]))


def _labels(cells: pd.Series, facet: str) -> None:
    evidence, level = cells[f"{facet}_evidence"], cells[f"{facet}_confidence"]
    if not cells[facet]:
        st.caption("Its predictor is being trained." if evidence == PENDING else "No answer.")
        return
    st.markdown(badges(cells[facet].split("; "), "green" if evidence == KNOWN else "blue"))
    how = {KNOWN: "Known.", "variant": "Known of the wild type."}
    said = how.get(evidence, f"Predicted, with {level} confidence.")
    if facet == "exposure":
        said = f"From the topology and the {evidence} location, with {level} confidence."
        said += f" {cells['residues_outside']:,} residues are outside." * bool(
            cells["residues_outside"]
        )
    st.caption(said)


def _against_wild_type(annotator: Annotator, answers: Answers, row: int) -> None:
    if not (accession := answers.wild_types[row]):
        return
    wild = annotator.answer([Record(accession)])
    with st.card("Against the wild type", icon=":material/difference:", height="content"):
        edits = differences.edits(wild.chains[0].sequence, answers.chains[row].sequence)
        more = f" and {len(edits) - _EDITS:,} more" * (len(edits) > _EDITS)
        name = title(chains.proteome(HUMAN), accession)
        st.markdown(f"It differs from **{text(name)}** by {badges(edits[:_EDITS], 'orange')}{more}")
        rows = differences.changes(wild.table.iloc[0], answers.table.iloc[row])
        rows["answer"] = rows["answer"].map(display.title)
        same = "That changes neither its exposure, its type, its topology nor its location."
        display.table(rows, "changes", empty=same)


def _function(annotator: Annotator, answers: Answers, row: int) -> None:
    chain, rows = answers.chains[row], answers.terms[answers.terms["row"] == row].assign(row=0)
    study = annotator.studies.get("function")
    if study is None or len(chain.sequence) < MIN_RESIDUES:
        terms.card(term_predictor_of(chains.proteome(HUMAN)), rows)
        return
    predictor = term_predictor_of(study)
    evidence = Evidence.of_queries(study, [Query(sequence=chain.sequence)])
    if chain.species is HUMAN:
        evidence = Evidence(study, [chain.accession])
    terms.card(predictor, rows.assign(reason=term_reasons.reasons(predictor, evidence, rows)))

"""The tabs and the downloads of an annotated list."""

import io
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import pandas as pd
import streamlit as st

from pages.ui import display, proteins
from pages.ui.markup import text
from protlens.annotation import enrichment, exporting, network, tables
from protlens.annotation.answers import STUDIES, Answers
from protlens.annotation.enrichment import Comparison
from protlens.annotation.exposure import EXPOSURES
from protlens.figures import hits as figures
from protlens.formats import spreadsheet, workbook
from protlens.formats.queries import Reading, Record
from protlens.identifiers.species import Species
from protlens.prediction import chains
from protlens.serving import hosting
from protlens.study import Study

FIRST = ["gene", "exposure", "membrane_type", "location", "molecular_function"]
DRAWN = 15  # enriched terms


@dataclass
class Hits:
    """A list with its answers. ``state`` is the page's, and ``key`` starts each widget's key."""

    answers: Answers
    reading: Reading
    species: Species
    ready: dict[str, Study]  # the studies whose predictors can answer
    state: dict[str, Any]
    key: str

    def __post_init__(self) -> None:
        self.own = tables.own_columns(self.answers, self.reading)
        self.rows = self.own.index  # those that pass the filters
        self.lost = [row for row, chain in enumerate(self.answers.chains) if not chain.sequence]
        self.genes = enrichment.genes_in(self.answers.chains, self.species)

    def comparison(self) -> Comparison:
        """The rows shown, against the user's background, the whole table or the proteome."""
        shown = enrichment.genes_in((self.answers.chains[row] for row in self.rows), self.species)
        if "background" in self.state:
            return Comparison(self.species, shown, self.state["background"], "your background")
        if len(self.rows) < len(self.own):
            return Comparison(self.species, shown, self.genes, "your whole table")
        return Comparison(self.species, shown)

    def content(self, form: str, name: str, tested: Comparison) -> bytes:
        """A file of the whole table, filtered or not."""
        if form == "xlsx":
            with workbook.writing(stream := io.BytesIO()) as write:
                write(exporting.table(self.answers, self.reading, workbook=True))
            return stream.getvalue()
        if form in ("tsv", "csv"):
            separator, encoding = (",", "utf-8-sig") if form == "csv" else ("\t", "utf-8")
            return spreadsheet.to_csv(
                exporting.table(self.answers, self.reading), separator
            ).encode(encoding)
        return "".join(
            exporting.text(form, name, [self.answers], self.reading, self.species, tested)
        ).encode()

    def table(self) -> None:
        """The rows that pass the filters. A tick opens one."""
        ids = self.own.iloc[:, self.reading.id_position or 0].rename("input")
        added = self.answers.table[[*FIRST, *self.answers.table.columns.drop(FIRST)]].rename(
            columns=display.title
        )
        theirs = self.own.set_axis(
            [f"{name} " + "\u2060" * at for at, name in enumerate(self.own.columns)], axis=1
        )
        shown = pd.concat(
            [ids.rename("Input"), added, theirs if self.reading.header else None], axis=1
        )
        st.caption(f"{len(self.rows):,} rows. Tick one for its full report.")
        event = st.dataframe(
            shown.loc[self.rows],
            hide_index=True,
            placeholder="",
            column_config={"Input": st.column_config.Column(pinned=True)},
            key=f"{self.key}-rows-{hash(tuple(self.rows))}",
            on_select="rerun",
            selection_mode="single-row",
        )
        self.state["opened"] = next((self.rows[at] for at in event.selection.rows), None)

    def _take_background(self, widget: str) -> None:
        """Forget the last one. The upload is read when the tab is drawn."""
        self.state.pop("background", None)
        self.state["background-file"] = st.session_state[widget]

    def enrichment(self) -> None:
        """What the rows that pass the filters have more of."""
        with st.popover("Background and options", icon=":material/tune:"):
            name = f"{self.key}-background"
            st.file_uploader(
                "All that could have been hits",
                key=name,
                on_change=self._take_background,
                args=[name],
            )
            stored = len(self.ready) == len(STUDIES) and hosting.has_answers(
                self.ready.values(), self.species
            )
            predicted = st.toggle("Count predictions too", disabled=not stored)
        file: BinaryIO | None = self.state.get("background-file")
        if file and "background" not in self.state:
            others = proteins.read(file, Reading(chains.recognise), "enrich", most=100_000)
            self.state["background"] = enrichment.genes_in(
                chains.of_records(others, self.species), self.species
            )
        tested = self.comparison()
        if not tested.genes:
            st.caption(f"Enrichment needs {self.species.name} genes, and these rows name none.")
            return
        found = tested.enriched(
            enrichment.with_predicted(self.species, self.ready) if predicted else None
        )
        st.caption(tested.statement(predicted))
        if len(found):
            display.chart(figures.enriched(found.head(DRAWN)), "The most significant terms")
        small = {
            name: st.column_config.NumberColumn(name.upper(), format="%.1e")
            for name in ("p", "fdr")
        }
        display.table(found, "enrichment", columns=small, empty="Nothing is over-represented.")

    def network(self) -> None:
        """The interactions among the rows that pass the filters. A click opens one."""
        nodes, links = network.among_hits(self.answers.table.loc[self.rows], self.species)
        if nodes.empty:
            st.caption("No two of these proteins are partners in STRING, at a score of 0.8.")
            return
        event = display.chart(
            figures.network(nodes, links, EXPOSURES),
            "The interactions among the hits",
            key=f"{self.key}-network",
            on_select="rerun",
            selection_mode="points",
        )
        most = f", the {network.MOST} best connected at most"
        st.caption(
            f"{len(nodes):,} proteins with a partner here in STRING{most}. Click one to open it."
        )
        self.state["opened"] = next(
            (point.get("customdata") for point in event.selection.points), None
        )

    def unsettled(self, most: int = 30) -> None:
        """Each id without an answer, why, and a way to say which protein it is."""
        distinct = list(
            {self.answers.chains[row].id: self.answers.chains[row] for row in self.lost}.values()
        )
        resolver = chains.resolver(self.species)
        for chain in distinct[:most]:
            left, right = st.container(border=True).columns([3, 2], vertical_alignment="center")
            left.markdown(f"**{text(chain.id)}** &nbsp; {text(' '.join(chain.notes))}")
            named, name = resolver.identify(chain.candidates), f"{self.key}-settle-{chain.id}"
            right.selectbox(
                f"The protein that {text(chain.id)} means",
                chain.candidates,
                None,
                format_func=lambda one, named=named: " · ".join(
                    [one, *filter(None, named.get(one, ()))]
                ),
                placeholder="Choose, or type another id" if chain.candidates else "Type another id",
                accept_new_options=True,
                label_visibility="collapsed",
                key=name,
                on_change=self._settle,
                args=[chain.id, name],
            )
        st.caption(
            f"The first {most} of {len(distinct):,}. The table's notes explain them all."
            if len(distinct) > most
            else "No protein is guessed: a row stays empty until you say which it is."
        )

    def _settle(self, name: str, widget: str) -> None:
        """Answer every row that has this id for the protein that was chosen or typed."""
        if not st.session_state[widget]:
            return
        [found] = chains.of_records([Record(st.session_state[widget].strip())], self.species)
        for row, chain in enumerate(self.state["chains"]):
            if chain.id == name and not chain.accession:
                identity = found.identity._replace(matched_by="your choice" * bool(found.accession))
                self.state["chains"][row] = replace(found, id=name, identity=identity)
        self.state["answered"] = None

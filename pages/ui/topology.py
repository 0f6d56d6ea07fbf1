"""One chain's topology on a page: the figure, its downloads and each region's sequence."""

from typing import TYPE_CHECKING

import streamlit as st

from pages.ui import display
from pages.ui.markup import message
from pages.ui.session import is_visitor
from protlens.compute.checksums import digest
from protlens.compute.deferred import deferred
from protlens.errors import ProtLensError
from protlens.figures import membrane
from protlens.prediction import topologies
from protlens.prediction.chains import Chain
from protlens.sources import weights
from protlens.topology import networks
from protlens.topology.segments import ESM, FAST, Topology

if TYPE_CHECKING:
    from protlens.topology import predictor as predictors
    from protlens.topology.predictor import TopologyPredictor
else:
    predictors = deferred("protlens.topology.predictor")

_FIRST = ("outside", "periplasm", "inside", "signal")  # the order of the regions offered


def _at_hand() -> bool:
    return bool(not is_visitor() and weights.saved(networks.LANGUAGE_MODEL))


def predictor() -> TopologyPredictor:
    """ESM-2 is used once it is on this machine, but not for a demo's visitors."""
    try:
        return predictors.TopologyPredictor(ESM if _at_hand() else FAST)
    except ProtLensError:
        return predictors.TopologyPredictor(FAST)


def card(name: str, sequence: str) -> None:
    """Draw it all."""
    at_hand = _at_hand()
    with st.card("Topology", icon=":material/waves:"):
        topology = _predicted(sequence, ESM if at_hand else FAST)
        figure, file = membrane.svg(name, topology), f"topology-{digest(sequence)[:6]}"
        st.image(figure, width="stretch", alt="The chain's path through the membrane")
        st.caption(
            f"Predicted by the {topology.method} method, with a {topology.confidence:.0%} chance "
            "that all segments and sides are right. An organelle's lumen counts as outside. "
            + " ".join(topology.notes)
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            display.offer("Download SVG", figure.encode, f"{file}.svg")
            rows = topologies.by_residue([(Chain(name, sequence), topology)])
            display.download(rows, file, "Download probabilities")
            if not (at_hand or is_visitor()):
                _offer_esm()
        _regions(sequence, topology)


def _predicted(sequence: str, method: str) -> Topology:
    """Kept for the next run of the page, in this session alone."""
    asked, found = st.session_state.get("topology-shown", (None, None))
    if asked != (sequence, method):
        with st.spinner("Predicting the topology"):
            found = predictor().topology(sequence, probabilities=True)
        st.session_state["topology-shown"] = (sequence, method), found
    return found


def _offer_esm() -> None:
    about = "Downloads 136 MB once. It is more often right, above all for β-barrels."
    if st.button("Use ESM-2", help=about, type="tertiary", icon=":material/neurology:"):
        try:
            with st.spinner("Downloading ESM-2"):
                weights.fetch(networks.LANGUAGE_MODEL)
        except ProtLensError as error:
            st.error(message(error))
        else:
            st.rerun()


def _regions(sequence: str, topology: Topology) -> None:
    def order(region: tuple[str, int, int]) -> tuple[int, int]:
        kind, start, end = region
        return (*_FIRST, kind).index(kind), start - end

    # What follows a GPI site is cut off, and is on no cell's surface.
    last = topology.gpi_site or len(sequence)
    regions = sorted(((k, start, min(end, last)) for k, start, end in topology.segments), key=order)
    _, start, end = st.selectbox(
        "Copy a region's sequence",
        regions,
        format_func=lambda r: f"{r[0].capitalize()}: {r[1]}–{r[2]} ({r[2] - r[1] + 1} residues)",
    )
    st.code(sequence[start - 1 : end], language=None, wrap_lines=True, height=90)

"""Make a study from files or from UniProt and STRING; export or delete one."""

from itertools import chain

import streamlit as st

from pages import ui
from pages.ui import display, drafts
from protlens import catalog
from protlens.formats.contents import Role
from protlens.importing import archive, drafting, fetching, meka
from protlens.importing.report import Report
from protlens.methods import published
from protlens.settings import STRING_RELEASE
from protlens.store import studies
from protlens.studies import evidence_codes
from protlens.studies.builtin import RECIPES

if ui.public():
    st.info("Visitors cannot import. Run ProtLens on your own computer for that.")
    st.stop()

EVIDENCE: dict[Role, str] = {
    "sequences": "FASTA, or a UniProt table.",
    "domains": "InterProScan TSV, protein2ipr, GMT, or an id and its domains on each line.",
    "network": "STRING links (plain, detailed or full), or an edge list.",
    "aliases": "STRING aliases and info, or any table of ids and their other names.",
    "terms": "GO terms or pathways: GAF, GMT or a table.",
    "vectors": "Precomputed embeddings: an id and numbers on each row.",
}
DERIVED = {"membrane": "Membrane types", "function": "FunCat functions"}


def ask_name(key: str) -> str:
    """The name typed for the new study."""
    return st.text_input("Name of the study", key=key, placeholder="my-yeast", width=320).strip()


def ask_floors(key: str) -> tuple[int, float]:
    """The fewest proteins that a label needs, and the least score of an edge, from 0 to 1."""
    left, right = st.columns(2)
    return (
        left.number_input("Drop labels with fewer proteins than", 0, key=f"{key}-examples"),
        right.number_input("Drop edges that score below", 0.0, 1.0, step=0.1, key=f"{key}-score"),
    )


# These are not forms: a change has to reach the server at once, to withdraw the draft.
def from_files() -> None:
    """The tab that makes a study from uploaded files."""
    name = ask_name("files-name")
    labels = st.file_uploader(
        "**Labels.** CSV, TSV, xlsx, GMT or MEKA ARFF; or a UniProt table or GAF to derive "
        "them from.",
        key="labels",
    )
    st.caption("Add any one kind of evidence, or several. Files may be gzipped.")
    sources = {}
    for place, (role, formats) in zip(2 * st.columns(3), EVIDENCE.items(), strict=True):
        sources[role] = place.file_uploader(
            f"**{role.title()}**", accept_multiple_files=True, key=role, help=formats
        )
    with st.expander("Options"):
        left, right = st.columns(2)
        derive = left.selectbox(
            "Derive the labels",
            [None, *DERIVED],
            format_func=lambda choice: DERIVED.get(choice, "As the file suggests"),
        )
        codes = right.selectbox("GO evidence codes", evidence_codes.GROUPS, accept_new_options=True)
        id_column = left.text_input("Id column", placeholder="Found by its heading")
        column = right.text_input("Label column", placeholder="Found by its heading")
        separator = left.text_input("Label separator", placeholder="Found from the cells")
        sheet = right.text_input("Sheet", placeholder="The only one with a table")
        organism = st.text_input("Organism", placeholder="As the files say")
        ontology = st.file_uploader(
            "An ontology (OBO). Its terms become the labels, unless those are derived.", key="obo"
        )
        examples, score = ask_floors("files")
    checked = st.button("Check the files", type="primary")
    sources["labels"] = [labels] if labels else []
    options = drafting.Options(
        derive,
        codes,
        sheet or None,
        [column] if column else (),
        separator or None,
        examples,
        score,
        organism=organism,
        id_column=id_column or None,
        ontology=ontology,
    )
    if checked and not labels:
        st.error("Choose a file of labels.", icon=":material/error:")
    elif checked:
        for file in filter(None, [ontology, *chain(*sources.values())]):
            file.seek(0)
        drafts.make(
            "import", name, (sources, options), lambda: drafting.draft(name, sources, options)
        )
    drafts.review("import", name, (sources, options))


def from_services() -> None:
    """The tab that makes a study from UniProt and STRING."""
    st.caption("Downloads one species from UniProt and STRING. Only the taxon is sent.")
    name = ask_name("fetch-name")
    left, right = st.columns(2)
    taxon = left.number_input(
        "NCBI taxon id", 1, value=None, placeholder="10116 is the rat", key="taxon"
    )
    derive = right.selectbox("Labels", list(DERIVED), format_func=DERIVED.__getitem__)
    network = st.checkbox("STRING's network", True)
    unreviewed = st.checkbox("Unreviewed entries too")
    with st.expander("Options"):
        string_taxon = st.number_input("STRING's taxon id, if it differs", 1, value=None)
        release = st.text_input("STRING's release", STRING_RELEASE).strip()
        examples, score = ask_floors("fetch")
    asked = st.button("Download and check", type="primary")
    options = drafting.Options(derive, min_examples=examples, min_score=score)
    inputs = (options, "links" if network else None, string_taxon, unreviewed, release)
    if asked and not taxon:
        st.error("Enter the species' taxon id.", icon=":material/error:")
    elif asked and taxon:
        drafts.make("fetch", name, (taxon, inputs), lambda: fetching.draft(name, taxon, *inputs))
    drafts.review("fetch", name, (taxon, inputs))


def from_archive() -> None:
    """The tab that restores an exported study."""
    name = ask_name("archive-name")
    file = st.file_uploader("A study that ProtLens exported", "zip", key="archive-file")
    checked = st.button("Check the archive", type="primary")
    if checked and not file:
        st.error("Choose an exported study.", icon=":material/error:")
    elif checked and file:
        drafts.make("restore", name, file, lambda: Report(archive.read(name, file)))
    drafts.review("restore", name, file)


def export_or_delete() -> None:
    if deleted := ui.state().pop("deleted", None):
        st.success(f"Deleted {ui.text(deleted)}.", icon=":material/check_circle:")
    if not (names := studies.names()):
        st.caption("No study is stored yet.")
        return
    if not (name := st.selectbox("Study", names[::-1], None, key="stored", width=320)):
        return
    study = catalog.open_study(name)
    st.subheader("Export", anchor=False)
    display.offer("The whole study, to import again", lambda: archive.content(study), f"{name}.zip")
    has_features = bool(published.names(study))
    if has_features and ui.ready(meka.prepare, study):
        display.offer("ARFF for MEKA", lambda: b"".join(meka.pieces(study)), f"{name}.arff")
    elif (job := ui.job_of(meka.prepare, study)) and job.status != "done":
        ui.watch(job)
    elif has_features and st.button("Compute the features for MEKA's ARFF"):
        ui.start(meka.prepare, study, title="Computing features for ARFF")
        st.rerun()
    st.subheader("Delete", anchor=False)
    if name in RECIPES:
        st.caption("A built-in study is set up again when it is next used, without its results.")
    sure = st.checkbox(f"Delete {ui.text(name)} and its results for good", key=f"sure-{name}")
    if st.button("Delete", icon=":material/delete:", disabled=not sure):
        studies.delete(name)
        ui.state()["deleted"] = name
        st.rerun()


VIEWS = {
    "Your files": from_files,
    "UniProt and STRING": from_services,
    "An exported study": from_archive,
    "Export or delete": export_or_delete,
}
for tab, view in zip(st.tabs(list(VIEWS), key="import-tab"), VIEWS.values(), strict=True):
    with tab, ui.guarded():
        view()

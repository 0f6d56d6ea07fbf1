"""Which release of the Gene Ontology gives an imported study its functions."""

import pytest

from protlens.errors import InputError
from protlens.store import studies
from tests.formats.test_obo import OBO
from tests.formats.test_readers import GAF
from tests.importing.test_commands import run
from tests.importing.test_drafting import FASTA, draft, rows

TERMS = {
    "Abc": "GO:0141124",  # intracellular signaling cassette: newer than 2021
    "NA": "GO:0006266",  # DNA ligation: obsolete in 2026, with no successor
    "Xyz": "GO:7000001",  # in no release yet
}
ANNOTATIONS = "".join(
    GAF.format(gene, gene, "involved_in", go, "IDA") for gene, go in TERMS.items()
)


def test_new_and_obsolete_terms_give_labels_and_unknown_ones_are_reported():
    report = draft(labels=ANNOTATIONS, sequences=FASTA)
    assert rows(report, "labels") == {
        ("P00000", "Cellular communication / signal transduction mechanism"),
        ("P00001", "Cell cycle and DNA processing"),
    }
    assert any("1 GO terms give no label" in note for note in report.notes)
    assert "Ontology: 2026-05-19." in report.study.info.label_source


def test_a_users_ontology_places_still_newer_terms(tmp_path):
    arguments = []
    for option, content in {"labels": ANNOTATIONS, "sequences": FASTA, "ontology": OBO}.items():
        (tmp_path / option).write_text(content)
        arguments += [f"--{option}", tmp_path / option]
    run("import", "mine", "--derive", "function", *arguments)
    study = studies.load("mine")
    assert study.table("labels").set_index("accession")["label"]["P00004"] == "Protein synthesis"
    assert "Ontology: 2031-01-01." in study.info.label_source
    (tmp_path / "labels").write_text("id,label\nAbc,x\nXyz,y\n")
    with pytest.raises(InputError, match="is a term of this ontology"):
        run("import", "other", *arguments)

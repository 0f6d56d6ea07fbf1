"""The import page: a report first, then a save only when asked, and nothing for visitors."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from protlens.importing import archive
from protlens.store import studies
from tests.formats.test_obo import OBO
from tests.importing import files
from tests.importing.test_drafting import FASTA
from tests.importing.test_ontology import ANNOTATIONS
from tests.sources import services
from tests.synthetic import small_study

ROOT = Path(__file__).parents[2]


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setenv("PROTLENS_WARM_UP", "0")
    monkeypatch.chdir(ROOT)
    app = AppTest.from_file(str(ROOT / "pages" / "import.py"), default_timeout=60)
    app.session_state["has_menu"] = True
    return app


def press(page, label):
    next(button for button in page.button if button.label == label).click().run()
    assert not page.exception


def replace_tick(page):
    return next(box for box in page.checkbox if box.label.startswith("Replace"))


def check_files(page, tmp_path, name):
    files.write(tmp_path)
    page.text_input("files-name").set_value(name)
    for role in ("labels", "sequences"):
        upload = (f"{role}.txt", (tmp_path / f"{role}.txt").read_bytes(), "text/plain")
        page.file_uploader(role).set_value(upload if role == "labels" else [upload])
    press(page, "Check the files")


def test_the_report_comes_before_the_save(page, tmp_path):
    check_files(page.run(), tmp_path, "mine")
    assert any("60 are labelled" in text.value for text in page.markdown)
    assert studies.names() == []
    page.button("import-discard").click().run()
    assert not any("are labelled" in text.value for text in page.markdown)


def test_a_study_is_replaced_only_when_ticked(page, study, tmp_path, monkeypatch):
    monkeypatch.setattr("pages.ui.link", lambda *_, **__: None)
    check_files(page.run(), tmp_path, "small")
    assert page.button("import-save").disabled
    replace_tick(page).check().run()
    page.button("import-save").click().run()
    assert len(studies.load("small").benchmark) == 60


def test_the_tick_is_for_one_name_only(page, study, tmp_path):
    studies.save(small_study("other"))
    check_files(page.run(), tmp_path, "small")
    replace_tick(page).check().run()
    check_files(page, tmp_path, "other")
    assert not replace_tick(page).value and page.button("import-save").disabled


@pytest.mark.parametrize("change", ["name", "file", "option"])
def test_a_draft_is_withdrawn_when_what_it_was_made_from_changes(page, tmp_path, change):
    check_files(page.run(), tmp_path, "mine")
    {
        "name": lambda: page.text_input("files-name").set_value("yours"),
        "file": lambda: page.file_uploader("labels").set_value(("b.csv", b"a,b", "text/plain")),
        "option": lambda: page.number_input("files-examples").set_value(5),
    }[change]().run()
    assert "Check them again" in page.info[0].value
    assert "Save" not in [button.label for button in page.button]


def test_a_message_names_the_pages_own_fields(page, inputs):
    page.run().text_input("files-name").set_value("mine")
    book = (inputs / "import" / "two_batches.xlsx").read_bytes()
    page.file_uploader("labels").set_value(("a.xlsx", book, "text/plain"))
    press(page, "Check the files")
    assert "Choose one with “Sheet”" in page.error[0].value


def test_a_refusal_is_a_message(page, tmp_path):
    check_files(page.run(), tmp_path, "impt")
    assert "built" in page.error[0].value


def test_fetch_restore_and_delete(page, study, monkeypatch):
    monkeypatch.setattr("pages.ui.link", lambda *_, **__: None)
    with services.serving(monkeypatch):
        page.run().text_input("fetch-name").set_value("yeast")
        page.number_input("taxon").set_value(services.TAXON)
        press(page, "Download and check")
    assert any("1,100 are labelled" in text.value for text in page.markdown)
    page.text_input("archive-name").set_value("copy")
    page.file_uploader("archive-file").set_value(
        ("a.zip", archive.content(study), "application/zip")
    )
    press(page, "Check the archive")
    page.button("restore-save").click().run()
    page.selectbox("stored").select("small").run()
    page.checkbox("sure-small").check().run()
    press(page, "Delete")
    assert studies.names() == ["copy"]
    assert studies.load("copy").digests == study.digests


def test_visitors_get_none_of_it(page, study, monkeypatch):
    monkeypatch.setattr("pages.ui.public", lambda: True)
    page.run()
    assert "Visitors cannot" in page.info[0].value
    assert not [*page.button, *page.file_uploader]


def test_an_ontology_and_strings_release_reach_the_draft(page, monkeypatch):
    page.run().text_input("files-name").set_value("mine")
    page.file_uploader("labels").set_value(("a.gaf", ANNOTATIONS.encode(), "text/plain"))
    page.file_uploader("sequences").set_value([("a.fasta", FASTA.encode(), "text/plain")])
    page.file_uploader("obo").set_value(("go.obo", OBO.encode(), "text/plain"))
    next(box for box in page.selectbox if box.label == "Derive the labels").set_value("function")
    for _ in range(2):  # the second check reads the same uploads again
        press(page, "Check the files")
        assert any("3 are labelled" in text.value for text in page.markdown)
    with services.serving(monkeypatch) as server:
        page.text_input("fetch-name").set_value("yeast")
        page.number_input("taxon").set_value(services.TAXON)
        next(box for box in page.text_input if box.label == "STRING's release").set_value("12.0")
        press(page, "Download and check")
    assert server.seen[-1].endswith(".v12.0.txt.gz")

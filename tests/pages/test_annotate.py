"""The first page, from an empty home: what is known shows while nothing is trained."""

import pytest

from tests.pages.test_pages import open_page, quiet_server, said  # noqa: F401


@pytest.fixture(autouse=True)
def visitor(monkeypatch):
    """Who starts no job."""
    monkeypatch.setenv("PROTLENS_PUBLIC", "1")


def annotated(text):
    app = open_page("annotate")
    app.text_area(key="annotate-text").set_value(text)
    return app.button[0].click().run()


def on_tab(app, name):
    app.session_state["annotate-1-view"] = name
    return app.run()


def test_the_rows_are_filtered_and_tested_against_the_rest_of_the_table():
    app = annotated("gene,p\nIL6,0.01\nCD4,0.01\nTP53,0.9\nCANX,0.9\n")
    assert not app.error and app.dataframe[0].value["Exposure"][0] == "secreted"
    app.multiselect(key="annotate-1-exposure").set_value(["intracellular"]).run()
    assert app.dataframe[0].value["Gene"].tolist() == ["TP53", "CANX"]
    app.multiselect(key="annotate-1-exposure").set_value([])
    app.selectbox(key="annotate-1-column-0").set_value(1)
    app.text_input(key="annotate-1-value-0").set_value("0,05").run()
    assert app.dataframe[0].value["Gene"].tolist() == ["IL6", "CD4"]
    assert "2 human genes against a background of 4" in said(on_tab(app, "What they share"))
    assert not on_tab(app, "Network").error


def test_an_ambiguous_id_is_settled_for_all_its_rows():
    app = on_tab(annotated("PKC\nIL6\nPKC\n"), "Unmatched")
    app.selectbox(key="annotate-1-settle-PKC").set_value("P05771")
    app = on_tab(app, "Table")
    assert app.dataframe[0].value["Gene"].tolist() == ["PRKCB", "IL6", "PRKCB"]


def test_one_protein_opens_its_report():
    app = annotated("CD4")
    assert not app.error and app.header[0].value == "CD4"
    assert "cell surface" in said(app) and "371 residues are outside" in said(app)

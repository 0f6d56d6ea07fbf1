"""The pages without a browser: what they show of odd studies, to visitors, and when things fail."""

import ast
import re
import socket
from pathlib import Path

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from protlens import jobs
from protlens.evaluation import runs
from protlens.prediction.topologies import topologies
from protlens.serving import hosting
from protlens.sources import bundled
from protlens.store import database, reports, studies
from protlens.study import Info, Study
from tests.jobs.work import ended
from tests.synthetic import small_study, small_tables

ROOT = Path(__file__).parents[2]
PAGES = sorted(file.stem for file in (ROOT / "pages").glob("[!_]*.py"))
VIEWS = [
    ("overview", {}),
    ("protein", {}),
    ("protein", {"protein": "Q00001"}),
    ("protein", {"protein": "Q00239"}),
    ("domain", {}),
    ("domain", {"domain": "IPR000001"}),
    ("map", {"mark": "Q00001"}),
    ("discovery", {"least": "0"}),
    ("discovery", {"view": "Labels the annotation lacks"}),
    *(("dataset", {"view": view}) for view in ("Labels", "Evidence", "Proteins")),
    *(("evaluation", {"view": v}) for v in ("By label", "Curves", "Evidence", "Against others")),
    *(("leaderboard", {"view": view}) for view in ("Ranking", "Side by side")),
]


@pytest.fixture(autouse=True)
def quiet_server(monkeypatch):
    monkeypatch.setenv("PROTLENS_WARM_UP", "0")
    monkeypatch.chdir(ROOT)  # for .streamlit/config.toml
    yield
    for job in jobs.listing():
        jobs.cancel(job)


def open_page(page, **params):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=90)
    app.query_params.update({"study": "small"} | params)
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def said(app):
    kinds = (app.markdown, app.caption, app.info, app.warning, app.error)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


@pytest.mark.parametrize("page", PAGES)
def test_every_page_starts_with_a_call_that_repairs_a_cold_deep_link(page):
    statements = ast.parse((ROOT / "pages" / f"{page}.py").read_text(encoding="utf-8")).body
    code = [ast.unparse(s) for s in statements if not isinstance(s, ast.FunctionDef)]
    first = re.search(r"\b(ui|st)\.\w+\(", "\n".join(code))
    assert first[0] in ("ui.study(", "ui.public(")


def test_every_page_works_for_an_ontologys_terms(built_home):
    terms = [("term", {}), ("term", {"term": "go:9000004"}), ("term", {"term": "term 0 0"})]
    for page, params in [*VIEWS, *terms, ("predict", {}), ("experiment", {})]:
        app = open_page(page, study="terms", **params)
        assert not app.error and not app.get("progress"), (page, params)
    assert "Q00004" in " ".join(
        open_page("term", study="terms", **terms[1][1]).dataframe[-1].value["accession"][:25]
    )
    app = open_page("predict", study="terms")
    app.text_area(key="predict-text").set_value("Q00004 Q00005")
    assert "predicted" in app.button[0].click().run().dataframe[1].value["evidence"].tolist()


@pytest.mark.parametrize("lacking", [("domains", "edges", "nodes"), ("sequences", "domains")])
def test_a_study_with_little_evidence_and_no_gene_names(lacking):
    tables = small_tables()
    unused = pd.concat([tables["scheme"], pd.DataFrame({"label": ["unused"]})])
    changes = {"proteins": tables["proteins"][["accession"]], "scheme": unused}
    studies.save(small_study(**changes, **dict.fromkeys(lacking, pd.DataFrame())))
    hosting.build(studies.load("small"))
    for page, params in VIEWS:
        assert not open_page(page, **params).error, (page, params)
    assert jobs.listing() == []


def test_a_built_home_shows_everything_to_visitors_and_is_never_written(built_home, monkeypatch):
    monkeypatch.setenv("PROTLENS_PUBLIC", "1")
    monkeypatch.setattr(database, "writable", lambda: False)
    before = database.path().stat().st_mtime_ns
    for page, params in VIEWS:
        app = open_page(page, **params)
        assert not app.error and "not computed" not in said(app), (page, params)
    assert database.path().stat().st_mtime_ns == before


def test_the_scores_shown_are_the_runs(built_home):
    scores = runs.overall(studies.load("small"), "fusion", "family")["value"]
    app = open_page("evaluation", run="fusion, family folds")
    assert app.metric[0].value == f"{scores['exact_match']:.3f}"
    assert "share of proteins" in app.metric[0].help


def test_the_proteins_listed_as_wrong_are_those_that_the_run_gets_wrong(built_home):
    study = studies.load("small")
    wrong = reports.mistakes("small", reports.Run("fusion"), reports.Run("prior"))
    for method, column in (("fusion", "first_right"), ("prior", "second_right")):
        missed = (runs.calls(study, method).predicted != study.truth).any(axis=1)
        assert set(wrong.loc[~wrong[column], "accession"]) == set(study.benchmark[missed])


def test_discovery_lists_only_what_is_not_annotated_most_probable_first(built_home):
    found = reports.discoveries("small", "fusion", 0.3)
    assert found.merge(studies.load("small").table("labels")).empty
    assert found["probability"].is_monotonic_decreasing
    bare = found.loc[found["known_labels"].isna(), "accession"]
    assert set(bare) == {f"Q{number:05d}" for number in range(220, 240)}


def test_a_low_floor_shows_labels_that_were_not_called(built_home):
    rows = open_page("discovery", least="0").dataframe[0].value
    assert len(rows) == 20 * 4 and 20 <= rows["called"].sum() < len(rows)
    assert rows["confidence"].notna().tolist() == rows["called"].tolist()


def test_the_dataset_page_tells_a_number_from_those_that_begin_with_it():
    studies.save(small_study(**small_tables(labels=12)))
    app = open_page("dataset", view="Proteins")
    [table] = app.text_input[0].set_value("label 1").run().dataframe
    assert all("label 1" in labels.split("; ") for labels in table.value["labels"])


def turn_to(app, page):
    """Another page, in the same visit."""
    del app.session_state["showing"]  # AppTest runs the page without app.py, as a cold server does
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception and not app.error
    return app


def test_sql_and_predict_keep_their_state_apart(built_home):
    app = open_page("predict")
    app.button[0].click().run()  # with nothing typed, which leaves no answer
    turn_to(app, "sql").text_area[0].set_value("SELECT 7 AS n")
    app.button[0].click().run()
    turn_to(app, "predict").text_area[0].set_value("Gene1")
    assert "Predicted" in said(app.button[0].click().run())
    assert turn_to(app, "sql").dataframe[0].value["n"].tolist() == [7]


@pytest.fixture
def receptors(home, monkeypatch):
    monkeypatch.setenv("PROTLENS_HOME", str(home))
    some = bundled.read("human_proteins").query("gene in ('EGFR', 'ADRB2')")
    tables = {"proteins": some, "sequences": some, "labels": some.assign(label="receptor")}
    studies.save(Study.from_tables("human-membrane", Info("Two receptors"), **tables))
    topologies(studies.load("human-membrane"))


@pytest.mark.parametrize("example", reports.examples(), ids=lambda example: example.question)
def test_every_example_query_finds_rows(built_home, example, request):
    sql = re.sub("human-membrane|mouse-function", "small", example.sql)
    sql = re.sub("Trp53|EGFR|Brca1", "Gene1", sql).replace("GPI-anchor", "label 1")
    sql = sql.replace("'fusion' AND folds", "'prior' AND folds")  # which makes mistakes
    sql = sql.replace("human-go", "terms").replace("GO:0016301", "GO:9000004")
    assert example.question.endswith("?")
    if " topology " in sql:  # the generated study has no membrane protein
        sql = example.sql
        request.getfixturevalue("receptors")
    assert len(database.query(sql))


def test_every_view_and_column_is_documented():
    schema = reports.schema()
    assert schema.notna().all(axis=None)
    manual = (ROOT / "docs" / "sql.md").read_text(encoding="utf-8")
    for view, columns in schema.groupby("view")["column"]:
        [row] = [line for line in manual.splitlines() if line.startswith(f"| `{view}` |")]
        assert ", ".join(columns) in row


def test_what_is_missing_becomes_a_job_with_a_progress_bar(study):
    app = open_page("leaderboard", study="small")
    [job] = jobs.listing()
    assert app.get("progress")
    app.button(key=f"close-{job.task.id}").click().run()
    assert "Cancelled" in said(app)
    app.button(key=f"play_arrow-{job.task.id}").click().run()
    assert ended(job).status == "done"
    assert app.run().dataframe[0].value["method"].tolist() == ["fusion"]


def test_a_visitor_starts_no_job_and_is_offered_no_download(study, monkeypatch):
    monkeypatch.setenv("PROTLENS_PUBLIC", "1")
    for page in ("evaluation", "map", "discovery", "predict"):
        app = open_page(page)
        assert "not computed on this server" in said(app)
    assert "impt" not in app.selectbox(key="study").options
    assert jobs.listing() == []


def test_a_bundled_study_is_set_up_even_for_a_visitor(monkeypatch):
    monkeypatch.setenv("PROTLENS_PUBLIC", "1")
    assert open_page("dataset", study="mouse-function").get("progress")
    assert [job.task.queue for job in jobs.listing()] == [jobs.STUDIES]


def test_impt_offline_gives_its_one_line_message(monkeypatch):
    with socket.socket() as deaf:  # as the proxy, it refuses the download on this machine
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "localhost")
        open_page("dataset", study="impt")
        ended(jobs.listing()[0])
    [error] = open_page("dataset", study="impt").error
    assert "PROTLENS\\_MIRROR" in error.value and "\n" not in error.value


def test_a_damaged_database_is_a_message_and_the_jobs_page_still_opens(study):
    draft = database.path().with_suffix(".bad")
    draft.write_text("not a database" * 1000)
    draft.replace(database.path())
    assert "damaged" in open_page("dataset").error[0].value
    assert not open_page("jobs").error


def test_a_fault_shows_no_traceback_and_logs_nothing_of_a_visitors(study, monkeypatch, caplog):
    monkeypatch.setenv("PROTLENS_PUBLIC", "1")
    monkeypatch.setattr(reports, "proteins", lambda name: {}["private".upper()])
    app = open_page("dataset")
    assert "Something went wrong" in app.error[0].value
    assert "KeyError" in caplog.text
    assert "PRIVATE" not in caplog.text + said(app)

"""Servers from their first moment: empty, cold, public and read-only."""

import shutil
import socket
import subprocess

import psutil
from playwright.sync_api import expect

from protlens import jobs
from protlens.sources import bundled
from protlens.store import database, studies
from tests.browser.driving import PROTLENS, serving, settle, visit
from tests.browser.visitor import Visitor
from tests.jobs.work import ended, until
from tests.pages import built
from tests.synthetic import small_tables

expect.set_options(timeout=60_000)


def menu(page):
    return page.get_by_test_id("stSidebarNav")


def test_a_fresh_start_trains_the_default_study_first_and_shows_its_progress(page, home, tmp_path):
    with serving(home, tmp_path / "log", PROTLENS_WARM_UP="1") as server:
        listening = psutil.Process(server.pid).net_connections()
        assert {c.laddr.ip for c in listening if c.status == "LISTEN"} == {"127.0.0.1"}
        page.goto(server.url)
        expect(page.get_by_role("button", name="Annotate")).to_be_visible()
        first, *later = jobs.listing()
        assert first.task.study == "human-membrane"
        for job in reversed(later):  # they would only slow the test
            assert job.status == "waiting"
            jobs.cancel(job)
        page.locator("textarea").fill("ADRB2")
        page.get_by_role("button", name="Annotate").click()
        expect(page.get_by_text("cell surface", exact=True)).to_be_visible()  # known at once
        expect(page.get_by_role("progressbar")).to_have_count(1)
        jobs.cancel(first)
        assert ended(first).status == "cancelled"
    with serving(home, tmp_path / "log", PROTLENS_WARM_UP="1"):
        assert not any(job.active for job in jobs.listing())


def test_an_answer_and_its_topology_appear_after_training(page, study, home, tmp_path):
    [sequence] = bundled.read("mouse_proteins").query("gene == 'Adrb2'")["sequence"]
    with serving(home, tmp_path / "log") as server:
        page.goto(f"{server.url}/predict?study=small")
        expect(page.get_by_role("progressbar")).to_have_count(1)
        page.locator("textarea").fill(f">mine\n{sequence}")
        page.get_by_role("button", name="Predict").click()
        expect(page.get_by_alt_text("path through the membrane")).to_be_visible(timeout=300_000)
        settle(page)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        region = page.get_by_test_id("stCode").inner_text().strip()
        assert sequence.startswith(region) and 25 < len(region) < 40  # the N terminus, outside
        with page.expect_download() as saved:
            page.get_by_role("button", name="Download SVG").click()
        assert saved.value.path().read_text(encoding="utf-8").count("rotate(-90") == 7 + 1


def test_a_deep_link_into_a_cold_server_gets_the_menu_and_the_page(page, run_folder, tmp_path):
    with serving(built.home(run_folder), tmp_path / "log", plain=True) as server:
        page.goto(f"{server.url}/protein?study=small&protein=Q00007")
        expect(page.locator("h2").first).to_have_text("Gene7")
        expect(menu(page)).to_contain_text("Explore")
        expect(menu(page).get_by_role("link", name="Import")).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert "protein=Q00007" in page.url
        with Visitor(server.url, **{"X-Forwarded-For": "192.0.2.1"}) as proxied:
            proxied.open("import")
            assert "Check the files" not in [button.label for button in proxied.find("button")]


def test_a_public_server_keeps_nothing_of_a_visitors(page, run_folder, home, tmp_path):
    home.mkdir()
    shutil.copy(built.home(run_folder) / "protlens.duckdb", home)
    before = database.path().read_bytes()
    sequence = small_tables()["sequences"]["sequence"][4] + "SECRET"
    with serving(home, tmp_path / "log", "--public") as server:
        visit(page, f"{server.url}/import")  # cold, too
        expect(menu(page)).to_contain_text("Explore")
        expect(menu(page).get_by_role("link", name="Import")).to_have_count(0)
        expect(page.get_by_role("button", name="Check the files")).to_have_count(0)
        with Visitor(server.url) as first, Visitor(server.url) as second:
            for name, text, button in (
                ("predict", f">SECRET\n{sequence}", "Predict"),
                ("annotate", "SECRET\nIL6", "Annotate"),
                ("map", f">SECRET\n{sequence}", "Place it"),
                ("sql", "SELECT 'SECRET' AS word", "Run"),
            ):
                first.open(name, study="small")
                first.submit(text, button)
                second.open(name, study="small")
                assert not first.errors()
                assert any(b"SECRET" in one.SerializeToString() for one in first.elements)
                assert not any(b"SECRET" in one.SerializeToString() for one in second.elements)
    assert database.path().read_bytes() == before
    assert jobs.listing() == []
    for file in [server.log, *filter(lambda path: path.is_file(), home.rglob("*"))]:
        assert b"SECRET" not in file.read_bytes()


def test_an_uploaded_study_is_scored_by_a_job_that_outlives_the_tab(context, page, home, tmp_path):
    tables = small_tables()
    with serving(home, tmp_path / "log") as server:
        visit(page, f"{server.url}/import")
        page.get_by_role("textbox", name="Name of the study").first.fill("mine")
        for key in ("labels", "domains"):
            content = tables[key].to_csv(index=False).encode()
            file = {"name": f"{key}.csv", "mimeType": "text/csv", "buffer": content}
            page.locator(f".st-key-{key} input[type=file]").set_input_files(file)
            settle(page)
        page.get_by_role("button", name="Check the files").click()
        page.get_by_role("button", name="Save").click()
        page.get_by_role("link", name="Look at its data").click()
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("240")
        assert studies.names() == ["mine"]
        with context.new_page() as tab:
            tab.goto(f"{server.url}/evaluation?study=mine")
            [job] = until(jobs.listing)
        assert ended(job).status == "done"
        page.get_by_role("link", name="Jobs").click()
        expect(page.get_by_test_id("stMain")).to_contain_text("Finished in")


def test_a_port_in_use_is_a_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*PROTLENS, "app", f"--port={taken.getsockname()[1]}"]
        result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "--port" in result.stderr and "Traceback" not in result.stderr

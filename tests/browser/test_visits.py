"""What a visit keeps and shows as it moves between pages, on a laptop's screen."""

import shutil
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from protlens.evaluation import runs
from protlens.papers import grid, membrane
from protlens.store import studies
from tests.browser.driving import serving, settle, visit
from tests.browser.test_pages import click_point, downloaded, main, parameters, rows
from tests.pages import built
from tests.papers.test_reproduce import TINY

ALIKE = [f"rakel-forest:features=domain-onehot+linkage,k={k},trees=2" for k in (2, 3)]
RANGE = "() => document.querySelector('.js-plotly-plot').layout.xaxis.range"


@pytest.fixture(autouse=True)
def laptop(page):
    page.set_viewport_size({"width": 1280, "height": 720})


@pytest.fixture(scope="module")
def own_home(run_folder, tmp_path_factory):
    """The built home, with two like runs and a quick search in place of each of a paper's."""
    folder = tmp_path_factory.mktemp("home")
    shutil.copy(built.home(run_folder) / "protlens.duckdb", folder)
    with patch.dict("os.environ", PROTLENS_HOME=str(folder)):
        study = studies.load("small")
        for method in ALIKE:
            runs.run(study, method)
        for step in list(membrane.steps(study, full=False))[:3]:
            parts = grid.grid_search(study, *step.arguments[:2], TINY)
            step.artifact.store(study.traced(), parts, *step.arguments)
    return folder


@pytest.fixture(scope="module")
def server(own_home):
    with serving(own_home, own_home / "log") as started:
        yield started
    assert "Traceback" not in started.log.read_text()


def follow(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    settle(page)


def test_sql_keeps_its_query_and_shows_a_result_only_under_its_own(server, page):
    visit(page, f"{server.url}/sql")
    page.get_by_role("combobox", name="Start from").click()
    page.get_by_role("option").nth(2).click()
    settle(page)
    editor = page.get_by_role("textbox", name="Query")
    editor.fill(query := "SELECT INTERVAL 1 DAY, 'infinity'::DATE, '-inf'::DOUBLE")
    page.keyboard.press("Control+Enter")
    expect(page.locator("[role=gridcell]")).to_have_text(["1 day", "infinity", "-Infinity"])
    for text, results in ((query, 1), ("SELECT 'typed, but never run'", 0)):
        editor.fill(text)
        follow(page, "Jobs")
        follow(page, "SQL")
        expect(editor).to_have_value(text)
        expect(page.get_by_test_id("stDataFrame")).to_have_count(results)


def test_an_error_in_a_query_is_in_sight(server, page):
    visit(page, f"{server.url}/sql")
    page.get_by_role("textbox", name="Query").fill("SELECT nonesuch")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_test_id("stAlertContentError")).to_be_in_viewport(ratio=1)


def test_back_from_a_protein_is_the_map_as_it_was(server, page):
    visit(page, f"{server.url}/map?study=small&space=domains&label=label+1&mark=Gene9")
    page.get_by_role("button", name="Place your protein").click()
    page.get_by_role("textbox").fill("Gene5")
    page.get_by_role("button", name="Place it").click()
    expect(page.locator(".annotation-text")).to_have_text(["Gene5", "Gene9"])
    page.keyboard.press("Escape")
    settle(page)
    whole = page.evaluate(RANGE)
    page.locator(".js-plotly-plot").hover()
    page.locator("[data-title='Zoom out']").click()
    settle(page)
    address, zoomed = parameters(page), page.evaluate(RANGE)
    assert zoomed != whole
    # On a slow computer the zoom is put back while the map is still being set up.
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 3})
    for _ in range(2):  # the same point opens again
        click_point(page, 0)
        expect(page.locator("h1")).to_have_text("Protein")
        settle(page)
        page.go_back()
        expect(page.locator(".annotation-text")).to_have_text(["Gene5", "Gene9"])
        settle(page)
        page.wait_for_function(f"zoomed => String(({RANGE})()) === String(zoomed)", arg=zoomed)
        assert parameters(page) == address


def test_a_partner_opens_at_the_top_of_its_page(server, page):
    visit(page, f"{server.url}/protein?study=small&protein=Q00239")
    partner = click_point(page, 2)
    expect(page.locator("h2").first).to_have_text(f"Gene{int(partner[1:])}")
    expect(page.locator("h2").first).to_be_in_viewport()


def test_the_papers_table_shows_every_published_score(server, page):
    visit(page, f"{server.url}/papers?paper=Membrane&membrane-on=small")
    last = page.get_by_role("cell").filter(has_text="0.687")
    page.get_by_role("heading", name="Table 2").evaluate("heading => heading.scrollIntoView()")
    expect(last).to_be_in_viewport(ratio=0.99)


def test_runs_that_differ_in_their_last_settings_can_be_told_apart(server, page):
    visit(page, f"{server.url}/leaderboard?study=small")
    ticks = {tick.replace(" ", "") for tick in page.locator(".ytick text").all_text_contents()}
    assert ticks >= set(ALIKE)
    page.get_by_role("tab", name="Side by side").click()
    page.get_by_role("combobox", name="Run").click()
    page.get_by_role("option", name=ALIKE[0]).click()
    settle(page)
    menu = page.get_by_role("combobox", name="Run")
    assert menu.evaluate("box => box.value.length > 60 && box.scrollWidth <= box.clientWidth")


def test_a_download_works_after_the_server_restarts(own_home, page, tmp_path):
    with serving(own_home, tmp_path / "log") as first:
        visit(page, f"{first.url}/evaluation?study=small")
        before = rows(downloaded(page, "Download CSV"))
    expect(button := page.get_by_role("button", name="Download CSV")).to_be_disabled()
    with serving(own_home, tmp_path / "log", port=first.port):
        expect(button).to_be_enabled(timeout=60_000)
        page.wait_for_timeout(500)
        settle(page)
        assert rows(downloaded(page, "Download CSV")) == before
        expect(main(page).get_by_test_id("stDownloadButtonError")).to_have_count(0)

"""Every page in Chromium, on the generated studies."""

import csv
import io
import re
from urllib.parse import parse_qs, urlsplit

import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

from tests.browser.driving import ROOT, settle, visit
from tests.pages.built import MARKUP
from tests.synthetic import small_tables

expect.set_options(timeout=30_000)

# page -> (its address, text that shows only once it has drawn its content)
PAGES = {
    "annotate": ("?", "Try an example"),
    "overview": ("overview?", "Find new labels"),
    "term": ("term?", "not an ontology's terms"),
    "predict": ("predict?", "Predict"),
    "protein": ("protein?protein=Q00001&", "Interaction partners"),
    "domain": ("domain?domain=IPR000001&", "Nearest domains"),
    "map": ("map?", "Click one to open it"),
    "discovery": ("discovery?", "hypotheses to test"),
    "dataset": ("dataset?", "Labels that go together"),
    "evaluation": ("evaluation?view=Curves&", "Precision and recall"),
    "leaderboard": ("leaderboard?view=Side+by+side&", "The proteins that each gets wrong"),
    "papers": ("papers?mouse-on=marked&", "What differs from the paper"),
    "experiment": ("experiment?", "protlens evaluate marked"),
    "sql": ("sql?", "Start from a question"),
    "import": ("import?", "Check the files"),
    "jobs": ("jobs?", "Nothing is running"),
}


def main(page):
    return page.get_by_test_id("stMain")


def parameters(page):
    return {name: value for name, [value] in parse_qs(urlsplit(page.url).query).items()}


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).first.click()
    return download.value.path().read_bytes()


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def assert_no_markup_took_effect(page):
    expect(page.locator('img[src="x"], a[href="x"], .katex')).to_have_count(0)
    expect(page.locator("strong, em, i", has_text=re.compile(r"^(bold|\*?g\*?)$"))).to_have_count(0)


def click_point(page, trace):
    """Click the first point of a chart's trace. Returns its accession."""
    chart = page.locator(".js-plotly-plot").last
    chart.scroll_into_view_if_needed()
    x, y, accession = chart.evaluate(
        """(plot, index) => {
            const trace = plot._fullData.at(index), {xaxis, yaxis} = plot._fullLayout;
            const box = plot.getBoundingClientRect(), last = trace.x.length - 1;
            return [box.x + xaxis._offset + xaxis.l2p(trace.x[last]),
                box.y + yaxis._offset + yaxis.l2p(trace.y[last]), trace.customdata[last]];
        }""",
        trace,
    )
    page.mouse.move(x - 1, y)
    page.mouse.move(x, y)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.click(x, y)
    return accession


def test_no_page_is_left_out():
    assert set(PAGES) == {file.stem for file in (ROOT / "pages").glob("[!_]*.py")}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_draws_shows_markup_as_text_and_fits_a_phone(server, page, name):
    address, sign = PAGES[name]
    page.set_viewport_size({"width": 390, "height": 1600})
    visit(page, f"{server.url}/{address}study=marked")
    expect(main(page)).to_contain_text(sign)
    expect(
        page.locator("[data-testid=stException], [data-testid=stAlertContentError]")
    ).to_have_count(0)
    assert_no_markup_took_effect(page)
    assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth")


def test_label_names_read_the_same_in_text_and_in_charts(server, page):
    visit(page, f"{server.url}/protein?study=marked&protein=Q00001")
    expect(page.locator("h2").first).to_have_text("<i>*g*</i>")
    text = main(page).inner_text().replace("\u2060", "")
    assert MARKUP[0] in text and MARKUP[1] in text
    visit(page, f"{server.url}/dataset?study=marked")
    ticks = page.locator(".js-plotly-plot").first.locator(".ytick text").all_text_contents()
    assert sorted(ticks) == sorted(MARKUP)


def test_a_download_keeps_a_formula_as_text_and_is_the_only_export(server, page):
    visit(page, f"{server.url}/evaluation?study=marked")
    header, *body = rows(downloaded(page, "Download CSV"))
    assert header[:3] == ["Label", "Proteins", "Precision"]
    assert {row[0] for row in body} == {*MARKUP[:2], "'=1+1", MARKUP[3]}
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_role("button", name="Fullscreen").last).to_be_visible()
    expect(page.get_by_role("button", name="Download as CSV")).to_have_count(0)


def test_an_uploaded_fasta_is_predicted_and_downloaded(server, page):
    sequence = small_tables()["sequences"]["sequence"][4][:-3]
    fasta = f">=HYPERLINK(1)\n{sequence}\n><img/src=x/onerror=alert(1)>**bold**\n{sequence}A\n"
    visit(page, f"{server.url}/predict?study=small")
    upload = {"name": "mine.fasta", "mimeType": "text/plain", "buffer": fasta.encode()}
    page.get_by_role("button", name="File and options").click()
    page.locator("input[type=file]").first.set_input_files(upload)
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Predict").first.click()
    expect(main(page)).to_contain_text("label 1")
    settle(page)
    assert_no_markup_took_effect(page)
    _, first, second = rows(downloaded(page, "Download predictions"))
    assert first[:2] == ["'=HYPERLINK(1)", "label 1"]
    assert second[0] == "<img/src=x/onerror=alert(1)>**bold**"
    page.get_by_role("textbox").first.fill("Gene8")  # newer than the file, which is still chosen
    page.get_by_role("button", name="Predict").first.click()
    expect(main(page)).to_contain_text("Q00008")


def test_a_click_on_the_map_or_the_network_opens_that_protein(server, page):
    visit(page, f"{server.url}/map?study=small&space=network")
    for _ in ("map", "network"):
        accession = click_point(page, -1)
        expect(page.locator("h2").first).to_have_text(f"Gene{int(accession[1:])}")
        settle(page)
        assert urlsplit(page.url).path == "/protein"
        assert parameters(page).items() >= {"study": "small", "protein": accession}.items()


def test_a_query_is_placed_on_the_map_and_stays_out_of_the_address(server, page):
    visit(page, f"{server.url}/map?study=small&space=domains")
    page.get_by_role("button", name="Place your protein").click()
    page.get_by_role("textbox").fill(f">mine\n{small_tables()['sequences']['sequence'][4][:-3]}")
    page.get_by_role("button", name="Place it").click()
    expect(page.locator(".annotation-text")).to_have_text("mine")
    assert set(parameters(page)) <= {"study", "space"}


def test_the_address_follows_the_study_and_run_and_brings_them_back(server, page):
    visit(page, f"{server.url}/evaluation?study=marked")
    for menu, choice in (("Study", "small"), ("Run", "prior, family folds")):
        page.get_by_role("combobox", name=menu).click()
        page.get_by_role("option", name=choice).click()
        settle(page)
    assert parameters(page) == {"study": "small", "run": "prior, family folds"}
    scores = page.get_by_test_id("stMetricValue").all_inner_texts()
    visit(page, page.url)
    assert page.get_by_test_id("stMetricValue").all_inner_texts() == scores
    page.get_by_role("link", name="Protein").click()
    page.get_by_role("textbox", name="Find a protein").fill("ene23")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Gene231").click()
    expect(page.get_by_role("link", name="UniProt")).to_have_attribute("href", re.compile("Q00231"))
    assert parameters(page) == {"study": "small", "protein": "Q00231"}
    page.get_by_role("link", name="On the map").click()
    expect(page.locator(".annotation-text")).to_have_text("Gene231")
    page.go_back()
    expect(page.locator("h2").first).to_have_text("Gene231")
    page.get_by_role("link", name="Overview").click()
    page.get_by_text("Other studies").click()
    page.get_by_role("link", name="marked").click()
    expect(page.locator(".ytick text").first).to_have_text(re.compile("bold|img|=1|smile"))
    assert parameters(page)["study"] == "marked"


def test_sql_gives_a_table_a_chart_and_both_downloads(server, page):
    def run(query):
        page.get_by_role("textbox", name="Query").fill(query)
        page.get_by_role("button", name="Run").click()

    visit(page, f"{server.url}/sql")
    run("SELECT label, count(*) AS n FROM labels WHERE study = 'marked' GROUP BY 1 ORDER BY 1")
    expect(main(page)).to_contain_text("4 rows")
    assert rows(downloaded(page, "Download CSV"))[-1][0] == "'=1+1"
    saved = pq.read_table(io.BytesIO(downloaded(page, "Download Parquet")))
    assert saved["label"].to_pylist() == sorted(MARKUP)
    page.get_by_role("tab", name="Chart").click()
    expect(page.locator(".bars .point")).to_have_count(4)
    run("DELETE FROM data.labels")
    expect(page.get_by_role("alert")).to_contain_text("read-only")
    expect(page.locator(".bars .point")).to_have_count(0)

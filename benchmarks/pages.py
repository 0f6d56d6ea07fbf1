"""What a user waits for in the browser, on one study in PROTLENS_HOME."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks.commands import Rows
from benchmarks.generated import ROLES, retargeted
from benchmarks.timing import Measured
from protlens import catalog, settings
from protlens.store import reports
from protlens.study import Study
from tests.browser import driving

View = tuple[str, dict[str, str]]

# Seconds from an action until the script has run and all is drawn.
_TIMED = """async (%s) => {
    const done = eval(drawn), frame = () => new Promise(requestAnimationFrame);
    const app = document.querySelector('[data-test-script-state]');
    let ran = false;
    const seen = new MutationObserver(() => { ran = true; });
    seen.observe(app, {attributeFilter: ['data-test-script-state']});
    const start = performance.now();
    %s;
    while (!(ran && done()) && performance.now() - start < 300000) await frame();
    await frame();
    seen.disconnect();
    return (performance.now() - start) / 1000;
}"""
# As the back button does: the page changes without a reload.
_GO = _TIMED % (
    "[url, drawn]",
    "history.pushState({}, '', url); dispatchEvent(new PopStateEvent('popstate'))",
)
_PRESS = _TIMED % ("button, drawn", "button.click()")


def views(study: Study, choose: random.Random | None = None) -> list[View]:
    """Every page and tab. Without ``choose``, of the protein and domain with the most to show."""
    proteins = reports.proteins(study.name).sort_values("partners")["accession"].tolist()
    domains = reports.domains(study.name)["domain"].tolist() or [""]
    tabs = {
        "discovery": ["Unannotated proteins", "Labels the annotation lacks"],
        "dataset": ["Labels", "Evidence", "Proteins"],
        "evaluation": ["By label", "Curves", "Evidence", "Against others"],
        "leaderboard": ["Ranking", "Side by side"],
    }
    listed: list[View] = [
        ("predict", {}),
        ("protein", {"protein": choose.choice(proteins) if choose else proteins[-1]}),
        ("domain", {"domain": choose.choice(domains) if choose else domains[0]}),
        *((page, {"view": tab}) for page, names in tabs.items() for tab in names),
        *(
            (page, {})
            for page in (
                "annotate",
                "overview",
                "term",
                "map",
                "papers",
                "experiment",
                "sql",
                "jobs",
            )
        ),
    ]
    return [(page, {"study": study.name} | params) for page, params in listed]


def unseen(study: Study, choose: random.Random) -> str:
    """One of the study's sequences, with a tenth of it changed."""
    sequences = study.table("sequences")["sequence"]
    residues = sequences.iloc[choose.randrange(len(sequences))]
    return "".join(r if choose.random() > 0.1 else choose.choice("AEKLSV") for r in residues)


@contextmanager
def opened(home: Path) -> Iterator[tuple[driving.Server, Any]]:
    """A server on this home, and a browser's tab that is connected to it."""
    with driving.serving(home, home / "server.log") as server, driving.chromium() as browser:
        tab = browser.new_page(viewport={"width": 1360, "height": 900})
        tab.set_default_timeout(300_000)
        driving.visit(tab, f"{server.url}/jobs")
        yield server, tab


def uploaded(server: driving.Server, tab: Any, file: Path) -> float:
    """The seconds from pressing Predict for this file until the answers are drawn."""
    driving.visit(tab, f"{server.url}/predict")
    tab.get_by_role("button", name="File and options").click()
    _upload(tab, "predict-file", file)
    tab.keyboard.press("Escape")
    return _press(tab, "Predict")


def annotated(server: driving.Server, tab: Any, file: Path, enriched: bool) -> float:
    """The seconds from pressing Annotate for this file until the table and the tests are drawn."""
    driving.visit(tab, server.url)
    tab.get_by_role("button", name="File and options").click()
    _upload(tab, "annotate-file", file)
    tab.keyboard.press("Escape")
    seconds = _press(tab, "Annotate")
    if enriched:
        seconds += tab.get_by_role("tab", name="What they share").evaluate(_PRESS, driving.DRAWN)
    return seconds


def timed(study: Study, files: dict[str, Path] | None = None) -> Rows:
    """Every view, then the pages' actions; with a generated study's ``files``, uploads too."""
    with opened(settings.home()) as (_, tab):

        def show(page: str, **params: str) -> float:
            tab.evaluate(_GO, ["/sql" if page == "jobs" else "/jobs", driving.DRAWN])
            url = f"/{page.removeprefix('annotate')}?{urlencode(params)}"
            return tab.evaluate(_GO, [url, driving.DRAWN])

        for page, params in [*views(study), ("import", {})]:
            seconds = _usual(partial(show, page, **params))
            assert not tab.get_by_test_id("stAlertContentError").count(), page
            yield ": ".join(filter(None, [page, params.get("view")])), seconds

        def submit(text: Callable[[], str], button: str) -> float:
            tab.locator("textarea").first.fill(text())
            return _press(tab, button)

        show("predict", study=study.name)
        sequence = partial(unseen, study, random.Random(0))
        yield "predict: one sequence", _usual(partial(submit, sequence, "Predict"))
        show("sql")
        queries = (retargeted(example.sql, study.name) for example in reports.examples())
        slowest = max(submit(query.strip, "Run") for query in queries)
        yield "sql: the slowest example", Measured(slowest)
        if not files:
            return
        show("predict", study=study.name)
        tab.get_by_role("button", name="File and options").click()
        _upload(tab, "predict-file", files["queries"])
        tab.keyboard.press("Escape")
        yield "predict: a seventh as many sequences", Measured(_press(tab, "Predict"))
        show("import")
        tab.get_by_label("Name of the study").first.fill("uploaded")
        for role in ROLES:
            _upload(tab, role, files[role])
        yield (
            "import: check and save",
            Measured(_press(tab, "Check the files") + _press(tab, "Save")),
        )
        assert "uploaded" in catalog.available()


def _usual(action: Callable[[], float]) -> Measured:
    """The quicker of two, after one that fills the server's caches."""
    return Measured(min([action() for _ in range(3)][1:]))


def _press(tab: Any, name: str) -> float:
    button = tab.get_by_test_id("stMain").get_by_role("button", name=name)
    return button.first.evaluate(_PRESS, driving.DRAWN)


def _upload(tab: Any, key: str, file: Path) -> None:
    with tab.expect_response(lambda reply: "/upload_file/" in reply.url):
        tab.locator(f".st-key-{key} input[type=file]").set_input_files(file)
    driving.settle(tab)

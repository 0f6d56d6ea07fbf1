"""The dashboard: a fresh start, each page's warm draw, and twenty visitors at once.

python -m benchmarks.pages [start] [draw] [crowd] [--home FOLDER] [--study NAME]

`draw` and `crowd` need a home that `protlens build` has filled. Without --home they use the one
that `start` leaves, or else PROTLENS_HOME.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.timing import Table, command, empty_home, watch
from protlens import hosting, jobs, settings
from protlens.settings import BUNDLED
from protlens.store import reports, studies
from protlens.study import Study
from tests.browser import driving
from tests.browser.visitor import Visitor

View = tuple[str, dict[str, str]]

# As the back button does: the page changes without a reload.
_GO = """async ([url, drawn]) => {
    const done = eval(drawn), frame = () => new Promise(requestAnimationFrame);
    const app = document.querySelector('[data-test-script-state]');
    let ran = false;
    const seen = new MutationObserver(() => { ran = true; });
    seen.observe(app, {attributeFilter: ['data-test-script-state']});
    const start = performance.now();
    history.pushState({}, '', url);
    dispatchEvent(new PopStateEvent('popstate'));
    while (!(ran && done()) && performance.now() - start < 30000) await frame();
    await frame();
    seen.disconnect();
    return (performance.now() - start) / 1000;
}"""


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
        *((page, {}) for page in ("overview", "map", "papers", "experiment", "sql", "jobs")),
    ]
    return [(page, {"study": study.name} | params) for page, params in listed]


def unseen(study: Study, choose: random.Random) -> str:
    """One of the study's sequences, with a tenth of it changed."""
    sequences = study.table("sequences")["sequence"]
    residues = sequences.iloc[choose.randrange(len(sequences))]
    return "".join(r if choose.random() > 0.1 else choose.choice("AEKLSV") for r in residues)


def _peak(pid: int, earlier: int) -> int:
    """Resident bytes of a server, its jobs and its queries, or the earlier peak if that is more."""
    with suppress(psutil.Error):
        server = psutil.Process(pid)
        family = [server, *server.children(recursive=True)]
        return max(earlier, sum(process.memory_info().rss for process in family))
    return earlier


def start(home: Path, log: Path) -> None:
    table = Table("A fresh start, from an empty home", "Event", "After", "Peak memory so far")
    with driving.chromium() as browser:
        for again in (False, True):
            page, begun, peak = browser.new_page(), time.perf_counter(), 0
            with driving.serving(home, log, PROTLENS_WARM_UP="1") as server:
                page.goto(server.url)
                page.get_by_text("Find new labels").wait_for()
                waited = f"{time.perf_counter() - begun:.1f} s"
                if again:
                    table.row(f"Second start: first page, {len(_active())} jobs", waited, "")
                    return
                table.row("First page, in Chromium", waited, "")
                page.close()
                for event, stage in (("Both predictors", "predictor_ready"), ("All pages", "")):
                    while any(job.task.function.endswith(stage) for job in _active()):
                        peak = _peak(server.pid, peak)
                        time.sleep(0.2)
                    assert all(job.active or job.status == "done" for job in jobs.listing())
                    waited = f"{time.perf_counter() - begun:.0f} s"
                    table.row(f"{event} ready", waited, f"{peak / 1e9:.2f} GB")


def _active() -> list[jobs.Job]:
    return [job for job in jobs.listing() if job.active]


def draw(home: Path, log: Path, study: Study) -> None:
    table = Table(f"Warm pages of {study.name}, median of 3", "Page", "Server", "In Chromium")
    with (
        driving.serving(home, log) as server,
        driving.chromium() as browser,
        Visitor(server.url) as visitor,
    ):
        tab = browser.new_page(viewport={"width": 1360, "height": 900})
        driving.visit(tab, f"{server.url}/jobs")
        for page, params in [*views(study), ("import", {})]:
            served = [visitor.open(page, **params) for _ in range(4)][1:]
            assert not visitor.errors(), (page, visitor.errors())
            url, drawn = f"/{page.removeprefix('overview')}?{urlencode(params)}", []
            for _ in range(4):
                tab.evaluate(_GO, ["/sql" if page == "jobs" else "/jobs", driving.DRAWN])
                drawn.append(tab.evaluate(_GO, [url, driving.DRAWN]))
            name = ": ".join(filter(None, [page, params.get("view")]))
            table.row(name, *(f"{statistics.median(s):.2f} s" for s in (served, drawn[1:])))
        choose = random.Random(0)
        for page, action, button, text in _actions(study):
            visitor.open(page, study=study.name)
            served = [visitor.submit(text(choose), button) for _ in range(4)][1:]
            assert not visitor.errors(), (page, visitor.errors())
            table.row(f"{page}: {action}", f"{statistics.median(served):.2f} s", "")
    table = Table("Commands, median of 5", "Command", "Wall time")
    for arguments in (["--help"], ["sql", "SELECT count(*) FROM proteins"]):
        seconds = statistics.median(
            command([*driving.PROTLENS, *arguments]).seconds for _ in range(5)
        )
        table.row(f"`protlens {arguments[0]}`", f"{seconds:.2f} s")


def _actions(study: Study) -> list:
    queries = [example.sql for example in reports.examples()]
    actions = [("sql", "an example query", "Run", lambda choose: choose.choice(queries))]
    if study.has("sequences"):
        actions += [("predict", "a new sequence", "Predict", lambda choose: unseen(study, choose))]
    return actions


def crowd(home: Path, log: Path, shown: list[Study], visitors: int, seconds: float) -> None:
    """Each visitor opens a page, predicts or queries, then reads for 2 to 8 s."""

    def browse(number: int) -> list[tuple[float, list[str]]]:
        choose, outcomes = random.Random(number), []
        with Visitor(server.url) as visitor:
            while time.perf_counter() < end:
                study = choose.choice(shown)
                if choose.random() < 0.3:
                    page, _, button, text = choose.choice(_actions(study))
                    outcomes.append((visitor.open(page, study=study.name), visitor.errors()))
                    outcomes.append((visitor.submit(text(choose), button), visitor.errors()))
                else:
                    page, params = choose.choice(views(study, choose))
                    outcomes.append((visitor.open(page, **params), visitor.errors()))
                time.sleep(choose.uniform(2, 8))
        return outcomes

    for study in shown:
        views(study), study.table("sequences")  # loaded now, so as not to compete with the server
    with driving.serving(home, log, "--public") as server, ThreadPoolExecutor(visitors) as pool:
        with watch(own_memory=False) as measured:
            end = time.perf_counter() + seconds
            outcomes = [one for each in pool.map(browse, range(visitors)) for one in each]
        errors = [error for _, found in outcomes for error in found]
    waits = (f"{wait:.2f} s" for wait in np.quantile([wait for wait, _ in outcomes], [0.5, 0.95]))
    title = f"{visitors} visitors for {seconds:.0f} s on a public server, from cold"
    table = Table(title, "Requests", "Errors", "Median wait", "95th percentile", "Peak memory")
    table.row(len(outcomes), len(errors), *waits, measured.memory)
    for error in sorted(set(errors)):
        print(error, log.read_text()[-3000:], sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["start", "draw", "crowd"])
    parser.add_argument("--home", type=Path)
    parser.add_argument("--study", action="append", help="by default both bundled ones")
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=120)
    options = parser.parse_args()
    with ExitStack() as stack:
        log = Path(stack.enter_context(tempfile.TemporaryDirectory()), "server.log")
        if "start" in options.parts:
            start(stack.enter_context(empty_home()), log)
        home = options.home or settings.home()
        os.environ["PROTLENS_HOME"] = str(home)
        shown = [studies.load(name) for name in options.study or BUNDLED]
        for study in shown:
            if not (study and all(stage.stored(study) is not None for stage in hosting.STAGES)):
                parser.error(f"run `protlens build` on {home} first")
        if "draw" in options.parts:
            draw(home, log, shown[0])
        if "crowd" in options.parts:
            crowd(home, log, shown, options.visitors, options.seconds)


if __name__ == "__main__":
    main()

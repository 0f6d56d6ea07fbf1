"""The bundled studies, from an empty home with nothing compiled to twenty visitors at once."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks import commands, generated, pages
from benchmarks.timing import Measured, Table, empty_home, watch
from protlens import catalog, jobs
from protlens.settings import BUNDLED
from protlens.sources import bundled
from protlens.store import reports
from protlens.study import Study
from tests.browser import driving
from tests.browser.visitor import Visitor

VISITORS, SECONDS = 20, 60
_MEMORY = "Peak memory held", "With mapped files"
_STAGES = {
    "The report's predictors": ":answers_ready",
    "Every predictor": "predictor_ready",
    "All pages": "",
}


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
                page.get_by_role("button", name="Try an example").click()
                page.get_by_text("Tick one for its full report").wait_for()
                waited = f"{time.perf_counter() - begun:.1f} s"
                if again:
                    table.row(f"Second start: first page, {len(_active())} jobs", waited, "")
                    return
                table.row("A list's known answers, in Chromium", waited, "")
                page.close()
                for event, stage in _STAGES.items():
                    while any(job.task.function.endswith(stage) for job in _active()):
                        peak = _peak(server.pid, peak)
                        time.sleep(0.2)
                    assert all(job.active or job.status == "done" for job in jobs.listing())
                    waited = f"{time.perf_counter() - begun:.0f} s"
                    table.row(f"{event} ready", waited, f"{peak / 1e9:.2f} GB")


def _active() -> list[jobs.Job]:
    return [job for job in jobs.listing() if job.active]


def warm(folder: Path) -> None:
    table = Table("Warm, on real proteins", "What", "Time", "Memory")
    # Each less its first residue, so that no study has it.
    both = [bundled.read(f"{species}_proteins")["sequence"] for species in ("mouse", "human")]
    sequences = pd.concat(both).str[1:].sample(20_000, random_state=0)
    for count in (1, 2_000, 20_000):
        file = generated.write_fasta(folder / "in.fasta", enumerate(sequences[:count]))
        cost = commands.run("predict", "human-membrane", file, runs=3 if count == 1 else 1)
        table.row(f"`predict human-membrane`, sequences: {count:,}", cost.time, cost.memory)
    for name, cost in pages.timed(catalog.open_study("mouse-function")):
        table.row(f"Page: {name}", cost.time, "")


def _actions(study: Study, choose: random.Random) -> list[tuple[str, str, str]]:
    genes = choose.sample(study.table("proteins")["gene"].dropna().tolist(), 300)
    return [
        ("annotate", "Annotate", "\n".join(genes)),
        ("sql", "Run", choose.choice(reports.examples()).sql),
        ("predict", "Predict", pages.unseen(study, choose)),
    ]


def _memory(measured: Measured) -> tuple[str, str]:
    return f"{measured.held / 1e9:.2f} GB", measured.memory


def tour(home: Path, log: Path, shown: list[Study]) -> None:
    """One visitor annotates ids, then a sequence, and then opens every page of every study."""
    choose = random.Random(0)
    texts = {"300 ids": _actions(shown[0], choose)[0][2]}
    texts["A new sequence"] = pages.unseen(shown[-1], choose)
    views = [view for study in shown for view in pages.views(study)]
    table = Table("One visitor on a public server, from cold", "After", *_MEMORY)
    with driving.serving(home, log, "--public") as server, Visitor(server.url) as visitor:
        with watch(own_memory=False) as measured:
            for name, text in texts.items():
                visitor.open("annotate")
                visitor.submit(text, "Annotate")
                table.row(name, *_memory(measured))
            for page, params in views:
                visitor.open(page, **params)
                assert not visitor.errors()
        table.row("Every page", *_memory(measured))


def crowd(home: Path, log: Path, shown: list[Study]) -> None:
    """Each visitor opens a page, predicts or queries, then reads for 2 to 8 s."""

    def browse(number: int) -> list[tuple[float, list[str]]]:
        choose, outcomes = random.Random(number), []
        with Visitor(server.url) as visitor:
            while time.perf_counter() < end:
                study = choose.choice(shown)
                if choose.random() < 0.3:
                    page, button, text = choose.choice(_actions(study, choose))
                    outcomes.append((visitor.open(page, study=study.name), visitor.errors()))
                    outcomes.append((visitor.submit(text, button), visitor.errors()))
                else:
                    page, params = choose.choice(pages.views(study, choose))
                    outcomes.append((visitor.open(page, **params), visitor.errors()))
                time.sleep(choose.uniform(2, 8))
        return outcomes

    for study in shown:
        (
            pages.views(study),
            study.table("sequences"),
        )  # loaded now, so as not to compete with the server
    with driving.serving(home, log, "--public") as server, ThreadPoolExecutor(VISITORS) as pool:
        with watch(own_memory=False) as measured:
            end = time.perf_counter() + SECONDS
            outcomes = [one for each in pool.map(browse, range(VISITORS)) for one in each]
        errors = [error for _, found in outcomes for error in found]
    waits = (f"{wait:.2f} s" for wait in np.quantile([wait for wait, _ in outcomes], [0.5, 0.95]))
    title = f"{VISITORS} visitors for {SECONDS} s on a public server, from cold"
    table = Table(title, "Requests", "Errors", "Median wait", "95th percentile", *_MEMORY)
    table.row(len(outcomes), len(errors), *waits, *_memory(measured))
    for error in sorted(set(errors)):
        print(error, log.read_text()[-3000:], sep="\n")


def main() -> None:
    with empty_home() as home:
        os.environ["NUMBA_CACHE_DIR"] = str(home / "compiled")
        start(home, log := home / "server.log")
        warm(home)
        for visit in (tour, crowd):
            visit(home, log, list(map(catalog.open_study, BUNDLED)))


if __name__ == "__main__":
    main()

import functools
import hashlib
import http.server
import pkgutil
import re
import sys
import threading
from importlib.metadata import packages_distributions
from pathlib import Path

import duckdb
import pytest

import protlens
from protlens import catalog, jobs, methods
from protlens.errors import DownloadError, ProtLensError, StoreError
from protlens.evaluation import runs
from protlens.serving import hosting, visitors
from protlens.settings import BUNDLED
from protlens.store import database, prebuilt, reports, snapshot, studies
from tests.cli.test_cli import run
from tests.revisions import revise

LOCAL = {"Host": "localhost:8501"}


@pytest.mark.parametrize(
    ("address", "headers", "url", "public"),
    [
        ("127.0.0.1", LOCAL, "http://localhost:8501/sql", False),
        ("::1", {"Host": "[::1]:8501"}, None, False),
        ("localhost", {}, None, False),
        ("0.0.0.0", LOCAL, None, True),
        ("192.0.2.1", LOCAL, None, True),
        (None, LOCAL, None, True),
        ("127.0.0.1", {"Host": "demo.example"}, None, True),
        ("127.0.0.1", {"Host": "localhost.example"}, None, True),
        ("127.0.0.1", {"Host": "[broken"}, None, True),
        ("127.0.0.1", LOCAL | {"X-Forwarded-For": "192.0.2.1"}, None, True),
        ("127.0.0.1", LOCAL | {"Origin": "https://demo.example"}, None, True),
        ("127.0.0.1", LOCAL, "https://demo.example/", True),
    ],
)
def test_only_a_direct_visit_on_loopback_is_the_owners(address, headers, url, public):
    assert visitors.is_public(address, headers, url) == public


def test_the_owner_can_ask_for_public_mode(monkeypatch):
    monkeypatch.setenv("PROTLENS_PUBLIC", "1")
    assert visitors.is_public("127.0.0.1", LOCAL)


def test_an_empty_home_queues_the_predictors_before_anything_else(monkeypatch):
    queued = []
    monkeypatch.setenv("PROTLENS_WARM_UP", "1")
    monkeypatch.setattr(jobs, "start", queued.append)
    hosting.warm_up()
    human = ["human-membrane", "human-location", "human-go"]
    assert [(task.function.split(":")[1], task.study) for task in queued] == [
        *(("answers_ready", study) for study in human),
        *(
            (stage, study)
            for stage in ("predictor_ready", "pages_ready", "families_ready", "topology_ready")
            for study in [*human, "mouse-function"]
        ),
        *(("mouse_answers_ready", study) for study in human),
    ]
    assert {task.queue for task in queued} == {jobs.PAGES}


def test_the_job_that_a_page_waits_for_goes_next():
    tasks = [
        hosting.task(stage, "small") for stage in (hosting.predictor_ready, hosting.pages_ready)
    ]
    urgent, later = (jobs.Job(task, 0, 0) for task in tasks)
    assert min([later, urgent], key=jobs.state.turn) is urgent
    later.task.folder.mkdir(parents=True)
    jobs.hurry(later)
    assert min([urgent, later], key=jobs.state.turn) is later


@pytest.fixture
def published(study, tmp_path, monkeypatch):
    """A snapshot of the small study, served on loopback, and a new empty home."""
    snapshot.write(tmp_path / "demo.duckdb")
    (tmp_path / "page.html").write_text("<html>Sign in</html>")
    monkeypatch.setenv("PROTLENS_HOME", str(tmp_path / "new"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield {"path": str(tmp_path), "url": f"http://127.0.0.1:{server.server_port}"}
        server.shutdown()


@pytest.mark.parametrize("where", ["path", "url"])
def test_an_empty_home_starts_from_a_prebuilt_database(published, monkeypatch, where):
    for name, error in (("absent?token=secret", DownloadError), ("page.html", StoreError)):
        monkeypatch.setenv("PROTLENS_DATABASE", f"{published[where]}/{name}")
        with pytest.raises(error, match="PROTLENS_DATABASE") as caught:
            prebuilt.adopt()
        assert "secret" not in str(caught.value)
        assert not database.path().exists()
    monkeypatch.setenv("PROTLENS_DATABASE", f"{published[where]}/demo.duckdb")
    prebuilt.adopt()
    assert studies.names() == ["small"]
    studies.delete("small")
    prebuilt.adopt()  # a home that has a database keeps it
    assert studies.names() == []


@pytest.mark.parametrize("fault", ["cut short", "damaged", "another's", "newer"])
def test_a_prebuilt_database_is_checked_before_it_is_installed(
    published, tmp_path, monkeypatch, fault
):
    file = tmp_path / "demo.duckdb"
    with duckdb.connect(file) as connection:
        [(block,)] = connection.sql(
            "SELECT max(block_id) FROM pragma_storage_info('data.sequences')"
        ).fetchall()
        if fault in ("another's", "newer"):
            newer = "UPDATE data.format SET version = 99"
            connection.execute(newer if fault == "newer" else "DROP TABLE data.format")
    content, at = file.read_bytes(), 3 * 4096 + (block << 18) + 100
    spoilt = {"cut short": content[:-1000], "damaged": content[:at] + b"spoilt" + content[at + 6 :]}
    file.write_bytes(spoilt.get(fault, content))
    monkeypatch.setenv("PROTLENS_DATABASE", f"{published['url']}/demo.duckdb")
    with pytest.raises(StoreError, match="PROTLENS_DATABASE is not a whole database"):
        prebuilt.adopt()
    assert list(database.path().parent.glob("protlens.*")) == []


def test_a_prebuilt_database_must_have_the_checksum_given(published, tmp_path, monkeypatch):
    checksum = hashlib.sha256((tmp_path / "demo.duckdb").read_bytes()).hexdigest()
    monkeypatch.setenv("PROTLENS_DATABASE", f"{published['url']}/demo.duckdb")
    monkeypatch.setenv("PROTLENS_DATABASE_SHA256", checksum[::-1])
    with pytest.raises(DownloadError, match=checksum):
        prebuilt.adopt()
    assert not database.path().exists()
    monkeypatch.setenv("PROTLENS_DATABASE_SHA256", checksum.upper())
    prebuilt.adopt()
    assert studies.names() == ["small"]


def test_the_docker_image_and_a_plain_build_download_nobody_elses_data(study, monkeypatch):
    opened = []
    monkeypatch.setattr(catalog, "open_study", lambda name: opened.append(name) or study)
    monkeypatch.setattr(hosting, "build", lambda study: None)
    recipe = (Path(__file__).parents[2] / "Dockerfile").read_text(encoding="utf-8")
    [command] = re.findall(r"^RUN protlens (.*)", recipe, re.MULTILINE)
    run(*command.split())
    run("build", "impt")
    assert opened == [*BUNDLED, "small", "impt"]


def test_no_module_shadows_another_when_streamlit_puts_the_package_on_the_path():
    ours = {module.name for module in pkgutil.iter_modules(protlens.__path__)} | {"app", "pages"}
    assert not ours & (sys.stdlib_module_names | set(packages_distributions()))


def test_outdated_runs_are_scored_again_and_one_that_cannot_be_is_kept(study, monkeypatch):
    kept = "rakel-forest:trees=5,features=domain-onehot"
    for method in ("prior", kept):
        runs.run(study, method, seed=7)
    revise(monkeypatch, "run")

    def fail(*_):
        raise ProtLensError("It needs an extra.")

    monkeypatch.setattr(type(methods.resolve(kept)), "cross_validate", fail)
    [reason] = hosting.rescore(study)
    assert kept in reason and reason.endswith("keeps its earlier scores. It needs an extra.")
    assert runs.run.stored(study, "prior", seed=7) is not None
    assert [one.method for one in reports.runs("small")] == ["prior"]
    assert kept in [one.method for one in reports.runs("small", outdated=True)]

import pytest

from tests.browser import driving
from tests.pages import built


@pytest.fixture(scope="module")
def browser():
    if not driving.CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with driving.chromium() as started:
        yield started


@pytest.fixture(scope="module")
def context(browser):
    """Shared, so that the browser keeps Streamlit's scripts. Every page is a new session."""
    return browser.new_context(viewport={"width": 1360, "height": 1200})


@pytest.fixture
def page(context):
    """A tab, which must open no dialog and ask nothing of any server but ours."""
    opened, stray = context.new_page(), []
    opened.set_default_timeout(90_000)
    opened.on("dialog", lambda dialog: (stray.append(dialog.message), dialog.dismiss()))
    local = ("http://127.0.0.1:", "blob:", "data:")
    opened.on("request", lambda sent: sent.url.startswith(local) or stray.append(sent.url))
    yield opened
    opened.close()
    assert stray == []


@pytest.fixture(scope="module")
def server(run_folder, tmp_path_factory):
    with driving.serving(built.home(run_folder), tmp_path_factory.mktemp("log") / "log") as started:
        yield started
    assert "Traceback" not in started.log.read_text()

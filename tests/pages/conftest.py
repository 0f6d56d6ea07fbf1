import pytest

from tests.pages import built


@pytest.fixture
def built_home(run_folder, monkeypatch):
    monkeypatch.setenv("PROTLENS_HOME", str(folder := built.home(run_folder)))
    return folder

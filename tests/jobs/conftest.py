from pathlib import Path

import pytest

from protlens import jobs


@pytest.fixture(autouse=True)
def workers(home, monkeypatch):
    """Jobs can import the tests' functions, and none outlives its test."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    yield
    for job in jobs.listing():
        jobs.cancel(job)

import pytest

from protlens.api import annotating


@pytest.fixture
def known_only(monkeypatch):
    """The report without its predictors, which take minutes to train."""
    monkeypatch.setattr(annotating, "STUDIES", {})

import pytest

from tests.support.link import FakeLink
from versecue.integrations import eos
from versecue.integrations.common import http_client


@pytest.fixture
def link():
    return FakeLink()


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A test has one attempt, which a busy machine must not end."""
    for module in (eos, http_client):
        monkeypatch.setattr(module, "TIMEOUT_S", 60)

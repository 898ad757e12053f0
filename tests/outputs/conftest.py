import pytest

from tests.support.link import FakeLink
from versecue.integrations import osc_out, webhook
from versecue.integrations.common import files, following, http_client
from versecue.integrations.obs import websocket


@pytest.fixture
def link():
    return FakeLink()


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr(following, "CHECK_EVERY_S", 0.05)
    monkeypatch.setattr(webhook, "KNOCK_EVERY_S", 0.05)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A test has one attempt, which a busy machine must not end. The tests of timeouts set their own."""
    for module in (files, http_client, osc_out, webhook, websocket):
        monkeypatch.setattr(module, "TIMEOUT_S", 60)
    monkeypatch.setattr(following, "FAREWELL_S", 60)

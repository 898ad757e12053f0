import pytest

from tests.support.link import FakeLink
from versecue.integrations import webhook
from versecue.integrations.common import following


@pytest.fixture
def link():
    return FakeLink()


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr(following, "CHECK_EVERY_S", 0.05)
    monkeypatch.setattr(webhook, "KNOCK_EVERY_S", 0.05)

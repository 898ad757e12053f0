import pytest

from tests.support.link import FakeLink


@pytest.fixture
def link():
    return FakeLink()

import pytest

from tests.support.booth import Booth
from tests.support.browser import chromium


@pytest.fixture
def booth(library, tmp_path):
    with Booth(library, tmp_path) as booth:
        yield booth


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser

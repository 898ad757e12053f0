import pytest

from versecue.daemon.places import Places
from versecue.engine.bible.library import Library


@pytest.fixture(scope="session")
def library():
    return Library.load(Places.find().cache)

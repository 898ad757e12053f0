import pytest

from tests.support.service import Service
from versecue.daemon.places import Places
from versecue.engine.bible.library import Library
from versecue.engine.detection.concordance import Concordance


@pytest.fixture(scope="session")
def library():
    return Library.load(Places.find().cache)


@pytest.fixture(scope="session")
def concordance(library):
    return Concordance.load(library, Places.find().cache)


@pytest.fixture
def service(library, concordance):
    return Service(library, concordance)

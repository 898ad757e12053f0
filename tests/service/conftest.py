import pytest

from versecue.daemon.places import Places


@pytest.fixture
def places(tmp_path, monkeypatch):
    monkeypatch.setenv("VERSECUE_HOME", str(tmp_path))
    return Places.find()

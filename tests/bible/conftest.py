import pytest

from versecue.engine.bible.importing import read_bibles


@pytest.fixture
def read(library, tmp_path):
    """Imports a path, or a file with this content."""

    def read(source, name="bible"):
        if isinstance(source, str | bytes):
            (tmp_path / name).write_bytes(source.encode() if isinstance(source, str) else source)
            source = tmp_path / name
        (imported,) = read_bibles(source, library.get("KJV"))
        return imported

    return read

import stat

import pytest

from versecue.engine.atomic import replacing


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "new folder" / "secret"
    with replacing(path, private=True) as file:
        file.write(b"old")
    with pytest.raises(OSError, match="full"), replacing(path) as file:
        file.write(b"half")
        raise OSError("full")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"old", 0o600)
    assert list(path.parent.iterdir()) == [path]

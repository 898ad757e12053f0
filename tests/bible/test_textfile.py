import pytest

from versecue.engine.problems import Problem
from versecue.engine.textfile import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_is_read_however_it_was_saved(encoding, tmp_path):
    (tmp_path / "notes").write_bytes("“Jesús lloró” — John 11:35\r\nPsalm 23\r".encode(encoding))
    assert read_text(tmp_path / "notes", 1) == "“Jesús lloró” — John 11:35\nPsalm 23\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"), (b" " * (2**20 + 1), "larger than 1 MB")],
    ids=["picture", "huge"],
)
def test_what_is_not_text_or_is_too_large_is_refused(content, cause, tmp_path):
    (tmp_path / "notes").write_bytes(content)
    with pytest.raises(Problem, match=cause):
        read_text(tmp_path / "notes", 1)

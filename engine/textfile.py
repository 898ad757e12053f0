"""Text files as people save them."""

from pathlib import Path

from charset_normalizer import from_bytes

from versecue.engine.problems import Problem

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be"]


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_mb * 2**20 + 1)
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.", "Check the name and permissions.") from error
    if len(data) > limit_mb * 2**20:
        raise Problem(
            f"{path} is larger than {limit_mb} MB.", "Split it, or check that it is the right file."
        )
    return data


def read_text(path: Path, limit_mb: int) -> str:
    """The file's text without a byte order mark, and with every line ending as a line feed."""
    data = read_bytes(path, limit_mb)
    encodings = WIDE_ENCODINGS if b"\0" in data else ENCODINGS
    text = from_bytes(data, cp_isolation=encodings, threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise Problem(f"{path} is not a text file.", "Save it as plain text in UTF-8.")
    return str(text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

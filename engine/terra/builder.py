"""From a list of names to a memory file."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from versecue.engine.terra import terramin
from versecue.engine.terra.errors import TerraError
from versecue.engine.terra.names import LeftOut, lines_of, select

MAX_LIST_MB = 128


@dataclass(frozen=True, slots=True)
class Built:
    sha256: str
    names: int  # with those of the memory that it extends
    left_out: list[LeftOut]


def read_list(path: str | os.PathLike[str]) -> list[str]:
    """The lines of a text file."""
    with terramin.naming(path), open(path, "rb") as file:
        data = file.read(MAX_LIST_MB * 2**20 + 1)
        if len(data) > MAX_LIST_MB * 2**20:
            raise TerraError(f"It is larger than {MAX_LIST_MB} MB.", "Split it, and build each part.")
        return lines_of(data)


def build(
    texts: Iterable[str], path: str | os.PathLike[str], extend: str | os.PathLike[str] | None = None
) -> Built:
    """Write the records of `extend`, if given, and then `texts`. The file appears whole or not at all."""
    base, known = None, []
    if extend is not None:
        base = terramin.read(extend)
        with terramin.naming(extend):
            known = select(terramin.decode(base)).kept
    selection = select(texts, known)
    if not known and not selection.kept:
        raise TerraError(
            "The list has no name to keep.",
            "Give one name a line, of at most 200 bytes, with no # or // before it.",
        )
    data = terramin.encode(selection.kept, base)
    with terramin.naming(path):
        _replace(Path(path).resolve(), data)
    return Built(sha256(data).hexdigest(), len(known) + len(selection.kept), selection.left_out)


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        raise TerraError("It is not an ordinary file.", "Give the name of a file to write.")
    draft = path.with_name(f".terra-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

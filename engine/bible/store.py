"""A translation as one file: a line of JSON about it, then a line for each verse in King James order."""

import hashlib
import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import overload

from versecue.engine.atomic import replacing
from versecue.engine.bible.reference import VERSE_COUNT
from versecue.engine.bible.translation import Translation
from versecue.engine.problems import Problem
from versecue.engine.textfile import read_bytes

FORMAT = 1
SUFFIX = ".bible"
LIMIT_MB = 64
_HEADER = {"name": str, "title": str, "language": str, "copyright": str, "digest": str, "rtl": bool}


class Lines(Sequence[str]):
    """Verses kept as one block of UTF-8, which is half the size of a list of strings and needs no parsing."""

    def __init__(self, block: bytes) -> None:
        self.block = block
        self.digest = hashlib.sha256(block).hexdigest()
        self._starts = array("I", accumulate(map(len, BytesIO(block)), initial=0))

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Lines":
        return cls("".join(text.replace("\n", " ") + "\n" for text in texts).encode())

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[str]:
        return (line[:-1].decode() for line in BytesIO(self.block))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        return self.block[self._starts[place] : self._starts[place + 1] - 1].decode()


def save(translation: Translation, path: Path) -> None:
    """All or nothing, even through a power cut. Raises OSError."""
    header = {"format": FORMAT} | {key: getattr(translation, key) for key in _HEADER}
    with replacing(path) as file:
        file.write(json.dumps(header, ensure_ascii=False).encode() + b"\n")
        file.write(Lines.of(translation.texts).block)


def load(path: Path) -> Translation:
    damaged = Problem(
        f"The Bible in {path} is damaged, and is not in use.",
        f"Import it again, or run: versecue bible remove {path.stem}",
    )
    first_line, _, block = read_bytes(path, LIMIT_MB).partition(b"\n")
    try:
        header = json.loads(first_line)
        if header["format"] > FORMAT:
            raise Problem(f"{path} was written by a newer VerseCue.", "Update VerseCue, or import it again.")
        fields = {key: header[key] for key, kind in _HEADER.items() if isinstance(header[key], kind)}
        texts = Lines(block)
        translation = Translation(**fields, texts=texts)
    except (ValueError, LookupError, TypeError) as error:
        raise damaged from error
    if texts.digest != translation.digest or len(texts) != VERSE_COUNT:
        raise damaged
    return translation


def files_in(folder: Path) -> list[Path]:
    # macOS leaves a hidden "._" companion beside each file that it copies to a shared drive.
    return sorted(folder.glob(f"[!.]*{SUFFIX}"))

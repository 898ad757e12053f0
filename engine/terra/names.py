"""Which texts a memory keeps, and lists of them as people save them."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from versecue.engine.terra.errors import TerraError
from versecue.engine.terra.forms import utf8

MAX_NAME_BYTES = 200
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class LeftOut:
    line: int  # from 1
    text: str
    why: str


@dataclass(frozen=True, slots=True)
class Selection:
    kept: list[str]
    left_out: list[LeftOut]


def select(texts: Iterable[str], known: Iterable[str] = ()) -> Selection:
    """The texts that a memory would keep after the `known` ones, trimmed, and why the others go."""
    selection = Selection([], [])
    first_seen = dict.fromkeys(known, 0)
    for line, text in enumerate(map(str.strip, texts), 1):
        if not text:
            why = "it is blank"
        elif text.startswith(("#", "//")):
            why = "it is a comment"
        elif len(utf8(text)) > MAX_NAME_BYTES:
            why = f"it is longer than {MAX_NAME_BYTES} bytes"
        elif (earlier := first_seen.setdefault(text, line)) != line:
            why = f"it repeats line {earlier}" if earlier else "it is already in the memory"
        else:
            selection.kept.append(text)
            continue
        selection.left_out.append(LeftOut(line, text, why))
    return selection


def lines_of(data: bytes) -> list[str]:
    """The lines of a list in UTF-8, UTF-16 or UTF-32.

    Other encodings are refused and not guessed, since a wrong guess would be signed into the memory.
    """
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _not_text(error.object[: error.start].decode(encoding, "replace")) from None
    if "\0" in text:
        raise _not_text(text[: text.index("\0")])
    # Lists that were joined end to end have a byte order mark at each seam.
    lines = _LINE_END.split(text.replace("\ufeff", ""))
    return lines if lines[-1] else lines[:-1]


def _not_text(before: str) -> TerraError:
    line = len(_LINE_END.findall(before)) + 1
    return TerraError(
        f"The bytes on line {line} are not valid text.", "Save the list as plain text in UTF-8."
    )

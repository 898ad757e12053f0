"""Text cut into the words and signs that references are made of."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache

from versecue.engine.detection.language import entries, table

LONGEST_WORD = 64  # characters; the rest is ignored
STOP, COMMA = ".", ","
DASHES = str.maketrans("’‘‐‑‒–—−", "''------")


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # lower case
    mark: str = ""  # STOP, COMMA, or nothing
    heard: str = field(default="", compare=False)  # the first of a chunk holds all of it, as it came


def split(text: str) -> list[Word]:
    """ "John 3:16-18." gives john, 3, :, 16, - and 18 with a stop."""
    words = (word for chunk in text.split() for word in _split_chunk(chunk[:LONGEST_WORD]))
    return [word for word in words if word.text not in table("wording")["fillers"].split()]


def _split_chunk(heard: str) -> list[Word]:
    chunk = unicodedata.normalize("NFKD", heard).lower().translate(DASHES)
    chunk = "".join(char for char in chunk if not unicodedata.combining(char))
    chunk = re.sub(r"(?<=[0-9])\.(?=[0-9])", ":", chunk)
    found = list(_pattern().finditer(chunk))
    words: list[Word] = []
    for match, following in zip(found, [*found[1:], None], strict=False):
        between = chunk[match.end() : following.start() if following else None]
        words.append(Word(match["text"], _mark(match["text"], between), "" if words else heard))
    return words


def _mark(text: str, punctuation: str) -> str:
    if ".." in punctuation or (punctuation == "." and text in _abbreviations()):
        return ""
    if any(sign in punctuation for sign in ".?!"):
        return STOP
    return COMMA if any(sign in punctuation for sign in ",;:") else ""


@cache
def _pattern() -> re.Pattern[str]:
    endings = "|".join(table("numbers")["ordinal_endings"].split())
    return re.compile(
        rf"""(?P<text>
            (?<![0-9:,-])[0-9]{{1,3}}(?:,[0-9]{{3}})+(?![0-9])  # thousands: no chapter or verse
          | [0-9]+(?:(?:{endings})\b)?
          | [^\W\d_]+(?:'[^\W\d_]+)*
          | (?<=[0-9])[:-](?!-) | (?<=[0-9][abc])-(?=[0-9]) | ^[:-](?=$|[0-9]) | %
        )(?:(?<=[0-9])(?:ff|[abcf])\b)?  # half a verse, or "and following"
        """,
        re.VERBOSE,
    )


@cache
def _abbreviations() -> frozenset[str]:
    short = (name for book in table("books").values() for name in entries(book.get("short", "")))
    return frozenset(short) | frozenset(entries(table("phrases")["abbreviated"]))

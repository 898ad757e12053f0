"""A Bible as its source has it, before its verses are given our numbers."""

import html
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field, fields

from versecue.engine.bible.books import BOOKS, Book

Place = tuple[int, int]  # chapter and verse
Verses = dict[Place, str]  # each verse of a bridge holds the bridge's text

GAP = "\0"  # where a note was taken out
LONGEST_VERSE = 5000  # characters; beyond that it is a broken file's remainder, not a verse

_STRONGS = re.compile(r"[<{]\(?W?T?[HG]\d{1,5}[a-z]?\)?[>}]")
_STRAY_USFM = re.compile(r"\\\+?(?:nd|wj|add)\b\*?")  # converters leave these behind
# Some converters eat the space beside a note. Only scripts that put spaces between words get it back.
_GAP_BETWEEN_WORDS = re.compile(rf"(?<=[\w,.;:!?”’)]){GAP}+(?=[“‘(]|(?=[\x00-\u0dff\u1e00-\u1fff])\w)")
_GLUED_AFTER_QUOTE = re.compile(r"(?<=[,.!?]”)(?=[A-Za-z])")
_ESCAPED_TWICE = re.compile(r"&[A-Za-z](?:acute|grave|circ|uml|tilde|cedil|ring|slash);|&(?:nbsp|quot);")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f¶\ufeff\u00ad]")
_SPACES = re.compile(r"[^\S\u00a0\u202f]+")
_NUMBERS = re.compile(r"\s*(\d{1,3})[a-z]?(?:\W+(?:\d+[a-z]?,)*(\d{1,3})[a-z]?)?\s*")


def tidy(text: str) -> str:
    if GAP in text:
        text = _GAP_BETWEEN_WORDS.sub(" ", text)
    if "&" in text:
        text = _ESCAPED_TWICE.sub(lambda entity: html.unescape(entity[0]), text)
    if text.count("\u00a0") > text.count(" "):  # pasted from a web page, and it would never wrap
        text = text.replace("\u00a0", " ")
    # Garbled punctuation must still look garbled without its control codes.
    text = text.replace("â\x80", "â€")
    text = _INVISIBLE.sub("", _STRAY_USFM.sub("", _STRONGS.sub("", text)))
    if "”" in text:
        text = _GLUED_AFTER_QUOTE.sub(" ", text)
    return unicodedata.normalize("NFC", _SPACES.sub(" ", text).strip())


def capitals(divine_name: str) -> str:
    """What print sets in small capitals: LORD, and LORD’s."""
    return re.sub(r"(?<![\w’'])\w+", lambda word: word[0].upper(), divine_name)


def numbered_book(number: str) -> Book | str:
    """In the order that Zefania, Beblia and OpenLP share: Genesis is 1 and Revelation 66."""
    known = number.strip().isdecimal() and len(number) < 9 and 1 <= int(number) <= len(BOOKS)
    return BOOKS[int(number) - 1] if known else f"book {number}"


@dataclass
class About:
    name: str = ""
    title: str = ""
    language: str = ""
    copyright: str = ""

    def fill(self, **found: str | None) -> None:
        """The first to say something is believed."""
        for each in fields(self):
            if not getattr(self, each.name):
                setattr(self, each.name, tidy(found.get(each.name) or ""))


@dataclass
class Draft:
    format: str
    about: About = field(default_factory=About)
    # A book that is not one of the 66, or is not yet known to be, goes by the source's name for it.
    books: defaultdict[Book | str, Verses] = field(default_factory=lambda: defaultdict(dict))
    left_out: list[str] = field(default_factory=list)
    stops: list[str] = field(default_factory=list)  # where books break off, if the format cannot say why

    def add(self, book: Book | str, chapter: str, verses: str, text: str) -> None:
        """`verses` is as written: "7", "7b" or "7-9". A second part of a verse joins the first."""
        if not (text := tidy(text)):
            return
        chapters, numbers = _NUMBERS.fullmatch(chapter), _NUMBERS.fullmatch(verses)
        if not chapters or not numbers or len(text) > LONGEST_VERSE:
            fault = "is too long to be a verse" if chapters and numbers else "has no usable number"
            name = book if isinstance(book, str) else book.name
            self.left_out.append(tidy(f"{name[:40]} {chapter[:9]}:{verses[:9]}, which {fault}"))
            return
        first = int(numbers[1])
        for verse in range(max(first, 1), max(first, int(numbers[2] or 0)) + 1):  # 0 is a psalm's title
            join(self.books[book], (int(chapters[1]), verse), text)


def join(verses: Verses, place: Place, text: str) -> None:
    before = verses.get(place, text)
    verses[place] = text if before == text else f"{before} {text}"

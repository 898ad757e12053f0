"""USFM, through the reference parser."""

import re
from io import StringIO
from pathlib import Path

from usfmtc import USX

from versecue.engine.bible.books import Book
from versecue.engine.bible.importing.draft import Draft, Place, Verses
from versecue.engine.bible.importing.files import GET_IT_AGAIN, decode
from versecue.engine.bible.importing.usx import UsxReader
from versecue.engine.problems import Problem

# Tags on every word, and notes, are most of a file and of the parser's time, and none of it is wanted.
_TAGGED_WORD = re.compile(r"\\\+?w ([^|\\]*)(?:\|[^\\]*)?\\\+?w\*")
_ALIGNMENT = re.compile(r"\\(?:zaln|k)-[se][^\\]*\\\*")
_NOTE = re.compile(r"\\(f|x) (?:[^\\]|\\(?![vc] |\1\b))*+\\\1\*")
_HARD_SPACE_AFTER_MARKER = re.compile(r"(\\\+?\w+)\u00a0")
_SLOPPY_NUMBER = re.compile(r"\\([cv])(?=\d|\s+[\w-]+\u00a0)\s*([\w-]+)\u00a0?")  # unspaced, or hard-spaced
_UNCLOSED_NOTE = re.compile(r"\\(f|x) (?:[^\\]|\\(?![vc] |\1\*))*+\\[vc] ")
_EMPTY_NOTE = r"\\f +\\f*"
_OPEN_AT_END = re.compile(r"\\(?:f|x|\+?w) (?:[^\\]|\\[fx][a-z]+ )*+\\?\w*\Z|\\\+?\w?\Z")
_NUMBER = re.compile(r"\\([cv])\s+(?:\d+\w?-)?(\d{1,3})")
_WHOLE_ENOUGH = 3  # verses; versifications differ by this much
_FEWEST_IN_FLOW = 4  # verses; fewer are an excerpt, however they end
_EARLY_ENDINGS = {"Mal": (3, 24), "Mark": (16, 8), "Rom": (16, 23), "2Cor": (13, 13)}  # in some editions


def read_usfm(path: Path, zipped: bool) -> list[Draft]:
    """A zip vouches that its files are as long as their publisher made them."""
    text = decode(path).replace("\r\n", "\n").replace("\r", "\n")
    return [_read_book(book, path, zipped) for book in re.split(r"(?=\\id\s)", text)[1:]]


def _read_book(text: str, path: Path, zipped: bool) -> Draft:
    text = _SLOPPY_NUMBER.sub(r"\\\1 \2 ", _HARD_SPACE_AFTER_MARKER.sub(r"\1 ", text))
    plain = _NOTE.sub(_EMPTY_NOTE, _TAGGED_WORD.sub(r"\1", _ALIGNMENT.sub("", text)))
    cure = "Check it in Paratext or another USFM editor."
    if note := _UNCLOSED_NOTE.search(plain):  # it would swallow the verses after it
        raise Problem(
            f'{path.name} has a note that is never closed: "{" ".join(note[0][:60].split())}".', cure
        )
    reader = UsxReader("USFM")
    try:
        reader.walk(USX.fromUsfm(StringIO(plain), index=False).getroot())
    except Exception as error:  # the parser has no exception of its own
        if _OPEN_AT_END.search(plain[-2000:]):
            raise Problem(f"{path.name} is cut short, in the middle of a marker.", GET_IT_AGAIN) from error
        raise Problem(f"{path.name} is not valid USFM ({str(error)[:120]}).", cure) from error
    draft = reader.close()
    for book, verses in draft.books.items():
        if isinstance(book, Book) and verses:
            draft.stops += _judge_ending(book, verses, plain, path, zipped)
    return draft


def _judge_ending(book: Book, verses: Verses, text: str, path: Path, zipped: bool) -> list[str]:
    """USFM has no closing mark. A sure cut is refused, and where a book may have been cut is given back."""
    last_words = "{} {}:{}".format(book.name, *max(verses))
    cut_short = Problem(
        f"{path.name} is cut short, at {last_words}.",
        f"{GET_IT_AGAIN} If it is meant to stop there, put it in a zip file and add that.",
    )
    if _OPEN_AT_END.search(text[-2000:]):
        raise Problem(cut_short.cause, GET_IT_AGAIN)
    chapter, verse = _last_number(text)
    if not book.has(chapter) or len(verses) < 0.9 * (sum(book.verse_counts[: chapter - 1]) + verse):
        return []  # a selection of verses may stop anywhere
    in_mid_line = bool(re.search(r"[\w,] ?\Z", text[-2:]))
    if (chapter, verse) >= _EARLY_ENDINGS.get(book.osis, (book.chapters, book.verse_counts[-1])):
        return [last_words] * (in_mid_line and not zipped)
    in_mid_chapter = chapter > 1 and (
        book.verse_counts[chapter - 1] - verse > _WHOLE_ENOUGH or text.rstrip().endswith((",", ";", ":"))
    )
    if len(verses) >= _FEWEST_IN_FLOW and (in_mid_line or in_mid_chapter) and not zipped:
        raise cut_short
    return [last_words]


def _last_number(text: str) -> Place:
    """Even if no words follow it: unfinished work in Paratext has the number of every verse to come."""
    chapter, verse = 1, 0
    for marker, number in _NUMBER.findall(text):
        chapter, verse = (int(number), 0) if marker == "c" else (chapter, max(verse, int(number)))
    return chapter, verse

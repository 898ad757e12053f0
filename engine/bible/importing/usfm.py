"""USFM, through the reference parser."""

import re
from io import StringIO
from pathlib import Path

from usfmtc import USX

from versecue.engine.bible.books import Book
from versecue.engine.bible.importing.draft import Draft, Verses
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
_WHOLE_ENOUGH = 3  # verses; versifications differ by this much


def read_usfm(path: Path) -> list[Draft]:
    text = decode(path).replace("\r\n", "\n").replace("\r", "\n")
    return [_read_book(book, path) for book in re.split(r"(?=\\id\s)", text)[1:]]


def _read_book(text: str, path: Path) -> Draft:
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
        if isinstance(book, Book) and verses and _is_cut_short(book, verses, plain):
            chapter, verse = max(verses)
            cure = f"{GET_IT_AGAIN} If it is unfinished work, end it with a whole chapter."
            raise Problem(f"{path.name} is cut short, at {book.name} {chapter}:{verse}.", cure)
    return draft


def _is_cut_short(book: Book, verses: Verses, text: str) -> bool:
    """USFM has no closing mark. A cut shows as half a marker, or as a full text that stops in mid-flow."""
    if _OPEN_AT_END.search(text[-2000:]):
        return True
    chapter, verse = max(verses)
    in_mid_sentence = bool(re.search(r"[\w,] ?\Z", text[-2:]))
    fewest = 4 if in_mid_sentence else 10
    if not book.has(chapter) or len(verses) < max(
        fewest, 0.9 * (sum(book.verse_counts[: chapter - 1]) + verse)
    ):
        return False  # a selection of verses may stop anywhere
    missing = book.verse_counts[chapter - 1] - verse
    if chapter == book.chapters or chapter == 1:
        return in_mid_sentence and missing > 0
    return missing > _WHOLE_ENOUGH or in_mid_sentence

"""Reads a Bible in any of the formats that churches have. The format is found from the content."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from versecue.engine.bible.books import Book
from versecue.engine.bible.importing import naming
from versecue.engine.bible.importing.book_names import identify
from versecue.engine.bible.importing.draft import Draft
from versecue.engine.bible.importing.files import files_under, opening, unzip
from versecue.engine.bible.importing.numbering import Renumbering
from versecue.engine.bible.importing.openlp import read_openlp
from versecue.engine.bible.importing.sword import Module, find_modules, read_module
from versecue.engine.bible.importing.usfm import read_usfm
from versecue.engine.bible.importing.xml_file import read_xml
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.bible.store import Lines
from versecue.engine.bible.translation import Translation
from versecue.engine.problems import Problem
from versecue.engine.progress import Progress, silent

T = TypeVar("T")

_FORMATS = "Zefania, OSIS, OpenSong, Beblia, USFM, USX, a SWORD module (with its mods.d) or an OpenLP Bible"
_GARBLED = re.compile("\ufffd|â€|[ÃÐÑ][\u00a0-\u00bf]")
_MOST_GARBLED = 0.03  # of the verses; in English, only those with a quotation mark or a dash show it


@dataclass(frozen=True)
class Imported:
    translation: Translation
    format: str
    renumbered: tuple[str, ...]  # books, or a book's one chapter
    left_out: tuple[str, ...]
    stops: tuple[str, ...]  # the last verses of books that may have been cut short


def read_bibles(
    source: Path, kjv: Translation, name: str = "", progress: Progress = silent
) -> list[Imported]:
    """One Bible; or from a SWORD library, the module called `name`, or with no name every module."""
    try:
        with _unpacked(source) as path:
            files = files_under(path) if path.is_dir() else [path]
            if modules := _chosen(find_modules(path, files), name):
                drafts = [read_module(module) for module in _counting(modules, progress)]
            else:
                drafts = [_read_files(files, source, progress, zipped=path != source)]
    except OSError as error:
        cause = f"Cannot read {error.filename or source}: {error.strerror or error}."
        raise Problem(cause, "Check the name and permissions.") from error
    return [_finish(draft, source, kjv) for draft in drafts]


@contextmanager
def _unpacked(source: Path) -> Iterator[Path]:
    if source.exists() and not (source.is_dir() or source.is_file()):
        raise Problem(f"{source} is not an ordinary file.", "Save the Bible as a file, and add that.")
    if source.is_dir() or not opening(source).startswith("PK"):
        yield source
        return
    with tempfile.TemporaryDirectory(prefix="versecue-") as folder:
        unzip(source, Path(folder))
        yield Path(folder)


def _counting(items: Sequence[T], progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        yield item
        if len(items) > 1:
            progress("Reading", done, len(items))


def _chosen(modules: list[Module], name: str) -> list[Module]:
    if not name or len(modules) < 2:
        return modules
    if named := [each for each in modules if name.casefold() in (each.id.casefold(), each.name.casefold())]:
        return named[:1]
    raise Problem(
        f'There are several Bibles there, and none is called "{name}": {", ".join(m.name for m in modules)}.',
        "Give one of those names, or add the module's own .conf file from mods.d.",
    )


def _read_files(files: Sequence[Path], source: Path, progress: Progress, zipped: bool) -> Draft:
    whole = Draft("", naming.read_companions(files))
    origins: dict[Book | str, Path] = {}
    for path in _counting(files, progress):
        for draft in _read_file(path, zipped):
            whole.format = draft.format
            whole.left_out += draft.left_out
            whole.stops += draft.stops
            if books := {book: verses for book, verses in draft.books.items() if verses}:
                whole.about.fill(**asdict(draft.about))
            for book, verses in (
                identify(books) if draft.format in ("OpenSong", "OpenLP") else books
            ).items():
                known = whole.books[book]
                if isinstance(book, Book) and any(known.get(at, text) != text for at, text in verses.items()):
                    cause = f"{origins[book].name} and {path.name} are different texts of {book.name}."
                    raise Problem(cause, "Add one Bible at a time.")
                known.update(verses)
                origins[book] = path
    if not whole.format:
        empty = source.is_file() and not source.stat().st_size
        cause = (
            f"{source.name} is empty."
            if empty
            else f"There is no Bible that VerseCue knows in {source.name}."
        )
        raise Problem(cause, f"It reads {_FORMATS}.")
    return whole


def _read_file(path: Path, zipped: bool) -> list[Draft]:
    start = opening(path)
    if start.startswith("SQLite format 3"):
        return read_openlp(path)
    if re.match(r"<(?!html|!doctype html)", start, re.IGNORECASE):
        return read_xml(path)
    return read_usfm(path, zipped) if re.search(r"(?:^|[\r\n])\\id\s", start) else []


def _finish(draft: Draft, source: Path, kjv: Translation) -> Imported:
    books = {book: verses for book, verses in draft.books.items() if isinstance(book, Book)}
    others = [book[:40] for book, verses in draft.books.items() if isinstance(book, str) and verses]
    numbering = Renumbering(books, kjv)
    texts = [""] * VERSE_COUNT
    for book, verses in numbering.books.items():
        for place, text in verses.items():
            texts[Ref(book, *place).index] = text
    found = [text for text in texts if text]
    if not found:
        instead = f", only {', '.join(others[:5])}" if others else ""
        cause = f"{source.name} has no verse of any of the 66 books{instead}."
        raise Problem(cause, "Check that it is the right file, and that its books have their English names.")
    if sum(bool(_GARBLED.search(text)) for text in found) > len(found) * _MOST_GARBLED:
        cause = f"{source.name} was once saved in the wrong encoding, and its letters are garbled."
        raise Problem(cause, "Get a fresh copy from its publisher.")
    about, lines = naming.complete(draft.about, source, found), Lines.of(texts)
    translation = Translation(
        **asdict(about), digest=lines.digest, texts=lines, rtl=naming.is_right_to_left(found)
    )
    unknown = [f"{', '.join(others)}: not known as any of the 66 books"] if others else []
    left_out = (*unknown, *draft.left_out, *numbering.left_out)
    return Imported(translation, draft.format, tuple(numbering.renumbered), left_out, tuple(draft.stops))

"""Which book is meant, in a source that only names its books, perhaps in another language."""

import re
from collections.abc import Mapping

from versecue.engine.bible.books import BOOKS, BY_OSIS, Book
from versecue.engine.bible.importing.draft import Verses
from versecue.engine.bible.importing.numbering import chapter_lengths

_OTHER_NAMES = {
    "Psalm": "Ps",
    "Song of Songs": "Song",
    "Canticles": "Song",
    "Acts of the Apostles": "Acts",
    "Revelations": "Rev",
    "Revelation of John": "Rev",
}
_CANONS = {66: BOOKS, 39: BOOKS[:39], 27: BOOKS[39:]}
_ALIKE = 0.7  # the share of chapters with the same length by which a book is known


def identify(books: Mapping[Book | str, Verses]) -> dict[Book | str, Verses]:
    """By its English name; else by its place in a whole Bible or testament; else by its chapters' lengths."""
    names = {_plain(name): book for book in BOOKS for name in (book.osis, book.usfm, book.name)}
    names |= {_plain(name): BY_OSIS[osis] for name, osis in _OTHER_NAMES.items()}
    named = [key if isinstance(key, Book) else names.get(_plain(key)) for key in books]
    lengths = [chapter_lengths(verses) for verses in books.values()]
    canon = _CANONS.get(len(books), ())
    in_order = bool(canon) and all(abs(max(a) - b.chapters) <= 2 for a, b in zip(lengths, canon, strict=True))
    found: dict[Book | str, Verses] = {}
    for place, (key, verses) in enumerate(books.items()):
        if isinstance(key, str) and in_order:
            book: Book | None = canon[place]
        else:
            book = named[place] or _by_shape(lengths[place], taken=[*named, *found])
        found[book if book and book not in found else key] = verses
    return found


def _plain(name: str) -> str:
    name = re.sub(r"^I{1,3}(?= )", lambda numeral: str(len(numeral[0])), name.strip())
    return re.sub(r"\W", "", name).lower()


def _by_shape(lengths: Mapping[int, int], taken: list[Book | str | None]) -> Book | None:
    if len(lengths) >= BY_OSIS["Ps"].chapters:
        return BY_OSIS["Ps"]
    alike = [
        book
        for book in BOOKS
        if book not in taken
        and len(lengths) == book.chapters > 1
        and sum(lengths.get(c) == n for c, n in enumerate(book.verse_counts, 1)) >= _ALIKE * book.chapters
    ]
    return alike[0] if len(alike) == 1 else None

"""What `versecue bible` says about a translation and about an import."""

import shlex
from collections import Counter
from typing import TYPE_CHECKING

from versecue.engine.bible.books import BOOKS, Book
from versecue.engine.bible.built_in import BUILT_IN
from versecue.engine.bible.shelf import Shelved
from versecue.engine.bible.translation import Translation

if TYPE_CHECKING:  # the readers are slow to import, and `bible list` has no use for them
    from versecue.engine.bible.importing import Imported

MOST_LISTED = 12
NEARLY_WHOLE = 0.95  # modern translations drop a verse here and there


def facts(translation: Translation) -> dict[str, object]:
    counts = _verses_by_book(translation)
    return {
        "name": translation.name,
        "title": translation.title,
        "language": translation.language,
        "copyright": translation.copyright,
        "books": len(counts),
        "verses": counts.total(),
        "built_in": translation.name in BUILT_IN,
    }


def extent(translation: Translation) -> str:
    counts = _verses_by_book(translation)
    return f"{_counted(len(counts), 'book')}, {_counted(counts.total(), 'verse')}"


def import_summary(imported: "Imported", shelved: Shelved) -> str:
    found, name = imported.translation, shelved.translation.name
    outcomes = {
        "added": f"Added {name}.",
        "renamed": f"Added as {name}, since {found.name} is already installed. Use --name to choose.",
        "extended": f"Added to {name}, which now has {extent(shelved.translation)}.",
        "replaced": f"Replaced {name}.",
        "unchanged": f"{name} is already installed, with all of this. Nothing was changed.",
    }
    counts = _verses_by_book(found)
    partial = [
        f"{book.name} ({count} of {sum(book.verse_counts)} verses)"
        for book, count in counts.items()
        if count < NEARLY_WHOLE * sum(book.verse_counts)
    ]
    present, absent = [book.name for book in counts], [book.name for book in BOOKS if book not in counts]
    stops = f"The text stops at {_listed(list(imported.stops))}. If it should go on, the file is cut short."
    rows = {
        "Found": f"{found.title} ({imported.format}): {extent(found)}",
        "Books": _listed(present) if len(present) <= len(absent) else absent and f"all but {_listed(absent)}",
        "Incomplete": _listed(partial),
        "Warning": stops if imported.stops else "",
        "Renumbered": _listed(list(imported.renumbered)),
        "Left out": _listed(list(imported.left_out), "\n" + " " * 14),
        "Copyright": found.copyright or "none stated",
        "To use it": f"versecue ctl translation {shlex.quote(name)}",
    }
    lines = (f"  {label:<12}{text}" for label, text in rows.items() if text)
    return "\n".join([outcomes[shelved.outcome], *lines])


def _verses_by_book(translation: Translation) -> Counter[Book]:
    return Counter(ref.book for ref, _ in translation.verses())


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(items: list[str], separator: str = ", ") -> str:
    more = [f"and {len(items) - MOST_LISTED} more"] if len(items) > MOST_LISTED else []
    return separator.join(items[:MOST_LISTED] + more)

"""How much a mention looks like a reference, and not like "my job, 9 to 5"."""

from versecue.engine.detection.booknames import Name
from versecue.engine.detection.intent import calls_for_book, lead, summoned
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention
from versecue.engine.detection.scanner import Scanner

PLAUSIBLE = 2.4  # points enough to show
POSSIBLE = 1.4  # enough to offer
NAME_POINTS = {"names": 2.5, "common": 1.5, "short": 1.0, "typed": 0.5, "misheard": 0.3}
LONG_NAME = 6  # letters; a short word sounds like some book by chance


def plausibility(scanner: Scanner, mention: Mention, name: Name) -> float:
    long = len("".join(scanner.texts[slice(*mention.name_span)])) >= LONG_NAME
    distinctive = name.kind == "names" or (long and name.kind in ("misheard", "alike"))
    points = NAME_POINTS.get(name.kind, 8 * (name.likeness - 0.76)) + 1.0 * bool(mention.book_number)
    points += 0.7 * (distinctive and name.kind != "names") + 2.0 * mention.mends
    return points + _shape_points(mention) + _setting_points(scanner, mention, distinctive)


def _shape_points(mention: Mention) -> float:
    two_numbers = bool(mention.chapters and mention.verses) or any(
        len(row) > 1 or row[0] > 150 for row, _ in mention.chapters
    )
    points = 1.5 * mention.chapter_labelled + (1.5 if mention.verse_labelled else 1.0 * two_numbers)
    one_chapter = any(
        book.chapters == 1 for name in mention.names[:1] for book in name.books(mention.book_number)
    )
    return points + 0.6 * (one_chapter and not two_numbers) - 4.0 * mention.counting


def _setting_points(scanner: Scanner, mention: Mention, distinctive: bool) -> float:
    before = [] if scanner.mark(mention.start - 1) else lead(scanner, mention, 4)
    labelled_in_words = mention.chapter_labelled or (
        mention.verse_labelled and ":" not in scanner.texts[mention.start : mention.end]
    )
    bookish = phrases("bookish").closing(before)
    quoted = mention.verse_labelled and phrases("saying").opening(
        scanner.texts[mention.end : mention.end + 3]
    )
    points = 0.0
    if calls_for_book(before):
        points = 1.5
    elif phrases("not_bookish").closing(before) and not (labelled_in_words or distinctive or quoted):
        points = -2.5
    elif bookish or summoned(scanner, mention):
        points = 1.5 if bookish and summoned(scanner, mention) else 1.0
    elif phrases("placing").closing(before):
        points = 0.7
    if phrases("saying").opening(scanner.texts[mention.end : mention.end + 3]):
        points += 1.0
    return points - (2.0 if mention.broken and points < 1.5 else 0.0)

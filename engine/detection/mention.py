"""A reference as it was worded, and the places in the Bible that it could mean."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from versecue.engine.bible.books import Book
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection.booknames import Name

GLUED = 0.5  # the cost of reading 316 as 3:16
HARDLY_GLUED = 2.2  # number words are not glued, and "Romans 17" is as likely a slip as it is 1:7
AFTER_LABEL = 0.2  # "chapter twenty five" is one number more surely than "Luke twenty five" is
TO_THE_END = 10**9  # longer than any number that is read

Row = tuple[tuple[int, ...], float]  # numbers and their cost


@dataclass(frozen=True, slots=True)
class Place:
    passage: Passage
    whole_chapter: bool
    cost: float  # of reading the numbers this way
    strays: float  # and of those left over


@dataclass
class Mention:
    """Positions count words. Any part may be missing."""

    start: int
    end: int
    names: list[Name] = field(default_factory=list)
    name_span: tuple[int, int] = (0, 0)
    book_number: int | None = None
    chapters: list[Row] = field(default_factory=list)  # a chapter, and perhaps a verse with no label
    verses: list[Row] = field(default_factory=list)
    in_digits: bool = False  # the chapter
    chapter_labelled: bool = False
    verse_labelled: bool = False
    number_end: int = 0  # just after the number that settles the first verse
    through: tuple[int | None, int] | None = None  # the last chapter, if another, and verse
    also: list[int] = field(default_factory=list)  # verses listed after the first
    broken: bool = False  # a sentence ended between the name and the number
    counting: bool = False  # its last number counts something: "5 minutes"
    mends: bool = False  # it follows an apology, and shares parts with the one before
    open: bool = False  # the words ran out while more could belong to it

    @property
    def has_numbers(self) -> bool:
        return bool(self.chapters or self.verses)

    @property
    def may_be_one_number(self) -> bool:
        """ "Twenty, five" may be a chapter and a verse, or a chapter that still awaits its verse."""
        return not self.verses and any(len(row) == 1 for row, _ in self.chapters)

    @property
    def counted_chapters(self) -> int:
        """How many numbers count on by one, as a list of chapters does: 3 for "Romans 6, 7 and 8"."""
        numbers = () if self.verses else (*cheapest(self.chapters), *self.also)
        return len(numbers) * all(after == before + 1 for before, after in pairwise(numbers))

    def places(self, book: Book, chapter_in_use: int | None = None) -> list[Place]:
        """What it could mean in this book, cheapest first."""
        places: dict[tuple[Ref, bool], Place] = {}
        for chapter, verses, cost in sorted(
            self._readings(book, chapter_in_use), key=lambda row: row[2] + _stray(row[1])
        ):
            if verses[:1] == (TO_THE_END,) and book.has(chapter):
                verses = (book.verse_counts[chapter - 1],)
            if book.has(chapter, *verses[:1]):
                first = Ref(book, chapter, verses[0] if verses else 1)
                last = self._last(first, verses[1:]) if verses else first.chapter_end
                places.setdefault(
                    (first, not verses), Place(Passage(first, last), not verses, cost, _stray(verses))
                )
        return list(places.values())

    def _readings(self, book: Book, in_use: int | None) -> Iterator[tuple[int, tuple[int, ...], float]]:
        if self.verses:
            chapters = [(row[0], cost) for row, cost in self.chapters if len(row) == 1]
            if not self.chapters and (implied := 1 if book.chapters == 1 else in_use):
                chapters = [(implied, 0.0)]
            for chapter, chapter_cost in chapters:
                yield from ((chapter, row, chapter_cost + cost) for row, cost in self.verses)
            return
        for row, cost in self.chapters:
            if book.chapters == 1 and not self.chapter_labelled and row[0] != 1:
                yield 1, row, cost
                continue
            yield row[0], row[1:], cost + AFTER_LABEL * (self.chapter_labelled and len(row) > 1)
            if len(row) == 1 and not book.has(row[0]) and (row[0] > 99 or not self.chapter_labelled):
                digits = str(row[0])
                glued = GLUED if self.in_digits and row[0] > book.chapters + 2 else HARDLY_GLUED
                for cut in range(1, len(digits)):
                    if digits[cut] != "0":
                        yield int(digits[:cut]), (int(digits[cut:]),), cost + glued

    def _last(self, first: Ref, listed: tuple[int, ...]) -> Ref:
        chapter, verse = first.chapter, first.verse
        for following in (*listed, *self.also):
            verse += following == verse + 1
        if self.through:
            chapter, verse = self.through[0] or chapter, self.through[1]
        if not first.book.has(chapter):
            return first
        return max(first, Ref(first.book, chapter, min(verse, first.book.verse_counts[chapter - 1])))


def cheapest(rows: list[Row]) -> tuple[int, ...]:
    """The likeliest reading, whatever the book; empty when there is none."""
    return min(rows, key=lambda row: row[1] + _stray(row[0][1:]), default=((), 0.0))[0]


def _stray(verses: tuple[int, ...]) -> float:
    """Numbers after the verse make a reading less likely, unless they count on from it."""
    return sum(0.5 if after == before + 1 else 2.0 for before, after in pairwise(verses))

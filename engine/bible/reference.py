"""Places in the Bible. One that does not exist cannot be constructed."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from versecue.engine.bible.books import BOOKS, BY_OSIS, Book

_CHAPTERS = [(book, chapter) for book in BOOKS for chapter in range(1, book.chapters + 1)]
_CHAPTER_STARTS = [0, *accumulate(count for book in BOOKS for count in book.verse_counts)]
_FIRST_CHAPTER = [0, *accumulate(book.chapters for book in BOOKS)]
VERSE_COUNT = _CHAPTER_STARTS[-1]


@dataclass(frozen=True, order=True, slots=True, repr=False)
class Ref:
    """One verse. `str` gives its OSIS id."""

    book: Book
    chapter: int
    verse: int

    def __post_init__(self) -> None:
        if not self.book.has(self.chapter, self.verse):
            raise ValueError(f"{self.label} does not exist")

    @classmethod
    def from_osis(cls, osis: str) -> "Ref":
        book, chapter, verse = osis.split(".")
        if book not in BY_OSIS:
            raise ValueError(f"{book} is not a book")
        return cls(BY_OSIS[book], int(chapter), int(verse))

    @classmethod
    def at(cls, index: int) -> "Ref":
        if not 0 <= index < VERSE_COUNT:
            raise ValueError(f"there is no verse number {index}")
        place = bisect_right(_CHAPTER_STARTS, index) - 1
        return cls(*_CHAPTERS[place], index - _CHAPTER_STARTS[place] + 1)

    @property
    def index(self) -> int:
        """The place in the whole Bible, from 0 to VERSE_COUNT - 1."""
        return _CHAPTER_STARTS[_FIRST_CHAPTER[self.book.number - 1] + self.chapter - 1] + self.verse - 1

    @property
    def label(self) -> str:
        name = "Psalm" if self.book.osis == "Ps" else self.book.name
        return f"{name} {self.chapter}:{self.verse}"

    @property
    def chapter_start(self) -> "Ref":
        return Ref(self.book, self.chapter, 1)

    @property
    def chapter_end(self) -> "Ref":
        return Ref(self.book, self.chapter, self.book.verse_counts[self.chapter - 1])

    def step(self, verses: int) -> "Ref | None":
        """Across chapters, but never into another book."""
        index = self.index + verses
        if 0 <= index < VERSE_COUNT and (ref := Ref.at(index)).book == self.book:
            return ref
        return None

    def step_chapter(self, chapters: int) -> "Ref | None":
        chapter = self.chapter + chapters
        return Ref(self.book, chapter, 1) if self.book.has(chapter) else None

    def __repr__(self) -> str:
        return f"{self.book.osis}.{self.chapter}.{self.verse}"


@dataclass(frozen=True, slots=True)
class Passage:
    """A run of verses in one book, both ends included."""

    first: Ref
    last: Ref

    def __contains__(self, ref: Ref) -> bool:
        return self.first <= ref <= self.last

    @property
    def label(self) -> str:
        """As people write it: "Romans 8:28-30"."""
        first, last = self.first, self.last
        if first == last:
            return first.label
        end = last.verse if first.chapter == last.chapter else f"{last.chapter}:{last.verse}"
        return f"{first.label}-{end}"

    def label_at(self, ref: Ref) -> str:
        """Where the reading stands: "Romans 8:28 of 28-30"."""
        first, last = self.first, self.last
        if first == last or ref not in self:
            return ref.label
        if first.chapter == last.chapter:
            return f"{ref.label} of {first.verse}-{last.verse}"
        return f"{ref.label} of {first.chapter}:{first.verse}-{last.chapter}:{last.verse}"

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

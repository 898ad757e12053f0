"""Where the sermon is, where it has been, and so which verses are likely next."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from versecue.engine.bible.books import Book
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection.familiar import familiarities

PASSAGE_MEMORY_S = 45 * 60
WARMTH_HALF_LIFE_S = 600
HOME_WARMTH = 1.8  # about the verses used lately
MOST_CHAPTERS = 64
MOST_HINTS = 24

# Head starts, in the aligner's unit: the natural logarithm of a likelihood ratio.
FAMOUS = 8.0
WARM_BOOK = 3.5
WARM_CHAPTER = 3.5
IN_NOTES = 7.0
NAMED_VERSE, NAMED_CHAPTER, NEAR_MISS = 18.0, 11.0, 8.0  # for one that was, or may have been, named


@dataclass(frozen=True, slots=True)
class Aside:
    """A book or chapter that was named without being turned to."""

    book: Book
    chapter: int | None
    until: float
    fleeting: bool = False  # it ends with its sentence
    doubtful: bool = False  # as in "Corinthians 13"


@dataclass(frozen=True, slots=True)
class Hint:
    verses: Sequence[int]  # by Ref.index
    head_start: float
    until: float


def span(passage: Passage) -> range:
    return range(passage.first.index, passage.last.index + 1)


def chapter_of(ref: Ref) -> Passage:
    return Passage(ref.chapter_start, ref.chapter_end)


class Context:
    def __init__(self, notes: Sequence[Passage] = ()) -> None:
        self.notes = tuple(notes)
        self.place: Ref | None = None  # the verse in hand, on screen or not
        self.passage: Passage | None = None  # what was announced, while the place is inside it
        self.opened: Ref | None = (
            None  # the last place that was asked for; a chance quotation does not move it
        )
        self.asked = False  # the place was named, and has not been read yet
        self.read_on = False  # it was reached by reading on from the verse before
        self.used_at = 0.0
        self.aside: Aside | None = None
        self.turned = False  # people were told to turn to the opened chapter
        self._left_at: dict[Ref, Ref] = {}  # by chapter
        self._warmth: dict[Ref, float] = {}  # by chapter, as of `used_at`
        self._hints: list[Hint] = []

    def move(self, ref: Ref, t: float, passage: Passage | None = None, asked: bool = False) -> None:
        self._warm(ref, t, visits=int(asked or ref != self.place))
        if ref != self.place:
            self.read_on = not asked and self.place is not None and ref == self.place.step(1)
        same_chapter = self.opened is not None and ref in chapter_of(self.opened)
        aside = self.aside_at(t)
        found = aside is not None and (aside.book, aside.chapter) == (ref.book, None)
        if asked or same_chapter or self.read_on or self._was_named(ref, t):
            self.opened, self.turned = ref, self.turned and same_chapter
        if asked or found:
            self.aside = None
        self.passage = passage or (self.passage if self.passage and ref in self.passage else None)
        self.place, self.used_at, self.asked = ref, t, asked

    def return_to(self, ref: Ref | None, passage: Passage | None) -> None:
        """The place was a mistake, or is not allowed."""
        if ref != self.place:
            self.place, self.opened, self.passage, self.read_on = ref, ref, passage, False

    def hint(self, verses: Iterable[int], head_start: float, until: float) -> None:
        self._hints = [*self._hints[-MOST_HINTS:], Hint(list(verses), head_start, until)]

    def places(self, t: float) -> list[Ref]:
        """What a bare "verse ten" may belong to, likeliest first."""
        if t - self.used_at > PASSAGE_MEMORY_S:
            return []
        return list(dict.fromkeys(ref for ref in (self.opened, self.place) if ref))

    def home(self, t: float) -> Ref | None:
        """Where the sermon left its main passage, while it is away on a cross reference."""
        chapter = max(self._warmth, key=self._warmth.__getitem__, default=None)
        if not chapter or self._warmth[chapter] < HOME_WARMTH or not self.places(t):
            return None
        return None if self.opened and chapter == self.opened.chapter_start else self._left_at[chapter]

    def aside_at(self, t: float) -> Aside | None:
        return self.aside if self.aside and t <= self.aside.until else None

    def visited(self) -> list[Ref]:
        """The chapters used, latest first."""
        return list(reversed(self._warmth))

    def books(self) -> list[Book]:
        """Those in the notes, then the most recent."""
        chapters = [*(passage.first for passage in self.notes), *self.visited()]
        return list(dict.fromkeys(ref.book for ref in chapters))

    def noted(self, ref: Ref) -> bool:
        return any(ref in passage for passage in self.notes)

    def head_starts(self, t: float) -> NDArray[np.float32]:
        """By Ref.index: what the sermon so far says for each verse, before any of its words are heard."""
        local = np.zeros_like(familiarities())
        cooling = self._cooling(t)
        books: dict[Book, float] = {}
        for chapter, amount in self._warmth.items():
            books[chapter.book] = books.get(chapter.book, 0.0) + amount * cooling
            first = chapter.index
            local[first : first + chapter.chapter_end.verse] = WARM_CHAPTER * _saturate(amount * cooling)
        for book, amount in books.items():
            first = Ref(book, 1, 1).index
            local[first : first + sum(book.verse_counts)] += WARM_BOOK * _saturate(amount)
        for passage in self.notes:
            verses = local[passage.first.index : passage.last.index + 1]
            np.maximum(verses, IN_NOTES, out=verses)
        self._hints = [hint for hint in self._hints if t <= hint.until]
        for hint in self._hints:
            local[hint.verses] = np.maximum(local[hint.verses], hint.head_start)
        return _either(FAMOUS * familiarities(), local)

    def _cooling(self, t: float) -> float:
        return float(0.5 ** ((t - self.used_at) / WARMTH_HALF_LIFE_S))

    def _warm(self, ref: Ref, t: float, visits: int) -> None:
        cooling, chapter = self._cooling(t), ref.chapter_start
        warmth = {each: amount * cooling for each, amount in self._warmth.items()}
        warmth[chapter] = warmth.pop(chapter, 0.0) + visits
        self._warmth = dict(list(warmth.items())[-MOST_CHAPTERS:])
        self._left_at = {each: ref if each == chapter else self._left_at[each] for each in self._warmth}

    def _was_named(self, ref: Ref, t: float) -> bool:
        """Its words confirm a reference that was too doubtful to show."""
        strong = (hint for hint in self._hints if hint.head_start >= NAMED_CHAPTER and t <= hint.until)
        return any(ref.index in hint.verses for hint in strong)


def _either(one: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    """Two reasons to expect a verse are worth the greater, and a little more."""
    return np.add(np.maximum(one, other), 0.4 * np.minimum(one, other), dtype=np.float32)


def _saturate(amount: float) -> float:
    return 1 - math.exp(-amount / 1.5)

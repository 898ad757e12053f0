"""Gives a source's verses their King James numbers.

Few files say how they are numbered, and many mix traditions, so each place is judged on its own.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from statistics import fmean, median

from versecue.engine.bible.books import Book
from versecue.engine.bible.importing.alignment import Lengths, align, misfit
from versecue.engine.bible.importing.draft import Place, Verses, join
from versecue.engine.bible.importing.psalter import TITLE_VERSES, from_greek_psalter
from versecue.engine.bible.reference import Ref
from versecue.engine.bible.translation import Translation

Moves = Iterable[tuple[Place, Place | None]]  # from, to; a verse may go to two places, or to none

# The book; the chapter lengths that betray the difference; and where its verses belong.
# "12:5-41>12:4" moves a run of verses, and ">-" drops it. Verses that land on one another are joined.
_KNOWN = (
    ("Num", "25=19", "25:19>26:1"),
    ("1Sam", "20=43", "20:43>20:42"),
    ("1Sam", "21=16", "21:1>20:42 21:2-16>21:1"),
    ("1Kgs", "22=54", "22:44-54>22:43"),
    ("1Chr", "12=41", "12:5-41>12:4"),
    ("Neh", "7=72", "7:68-72>7:69"),
    ("Isa", "64=11", "63:19>63:19 63:19>64:1 64:1-11>64:2"),
    ("Dan", "3=100", "3:24-90>- 3:91-97>3:24 3:98-100>4:1 4:1-34>4:4"),
    ("Dan", "3=97", "3:24-90>- 3:91-97>3:24"),
    ("Joel", "4>0", "3:1-5>2:28 4:1-21>3:1"),
    ("Mal", "3>18 4=0", "3:19-24>4:1"),
    ("John", "1=52", "1:39-52>1:38"),
    ("Acts", "19=40", "19:40>19:40 19:40>19:41"),
    ("Rom", "14>23 16=27", "14:24-26>-"),
    ("Rom", "14>23", "14:24-26>16:25"),
    ("2Cor", "13=13", "13:12>13:12 13:12>13:13 13:13>13:14"),
    ("3John", "1=15", "1:15>1:14"),
    ("Rev", "12=18", "12:18>13:1"),
)
_LONGEST_DRIFT = 4  # chapters, before a moved chapter break is made good
_MOST_VERSES = 200  # in a chapter
_SAMPLE = 40  # chapters
_GOOD_FIT = 0.8
_BAD_FIT = 1.5
_FEWEST_TO_JUDGE = 8  # verses


def chapter_lengths(verses: Verses) -> dict[int, int]:
    return dict(sorted(verses))


class Renumbering:
    def __init__(self, books: Mapping[Book, Verses], kjv: Translation) -> None:
        self._kjv = kjv
        self.renumbered: list[str] = []
        self.left_out: list[str] = []
        # Lengths are evidence only in a text whose lengths follow ours where the numbers do.
        alike = [
            (book, verses, [chapter])
            for book, verses in books.items()
            for chapter, length in chapter_lengths(verses).items()
            if book.has(chapter, length) and not book.has(chapter, length + 1)
        ]
        costs = [misfit(*self._lengths(*each)) for each in alike[:: len(alike) // _SAMPLE + 1]]
        self._lengths_tell = bool(costs) and median(costs) < _GOOD_FIT
        self.books = {book: self._renumber(book, verses) for book, verses in books.items()}

    def _renumber(self, book: Book, source: Verses) -> Verses:
        self.left_out += _runs(book, [place for place in source if place[1] >= _MOST_VERSES])
        verses = {place: text for place, text in source.items() if place[1] < _MOST_VERSES}
        if book.osis == "Ps":
            verses = self._without_titles(book, from_greek_psalter(verses))
        for osis, signs, moves in _KNOWN:
            if osis == book.osis and _shows(chapter_lengths(verses), signs):
                verses = _moved(verses, _parse(moves))
        if book.osis != "Ps":
            verses = _moved(verses, _chapter_breaks(book, chapter_lengths(verses)))
        if self._lengths_tell:
            verses = _moved(verses, self._joins_and_splits(book, verses))
        self.left_out += _runs(book, [place for place in verses if not book.has(*place)])
        verses = {place: text for place, text in verses.items() if book.has(*place)}
        if changed := {place[0] for place, text in verses.items() if source.get(place) != text}:
            self.renumbered.append(f"{book.name} {min(changed)}" if len(changed) == 1 else book.name)
        return verses

    def _without_titles(self, psalms: Book, verses: Verses) -> Verses:
        """The Hebrew and Greek psalters count a long title as a verse or two."""
        lengths = chapter_lengths(verses)
        surplus = {n: lengths[n] - psalms.verse_counts[n - 1] for n in TITLE_VERSES if n in lengths}
        counts_titles = 2 * sum(over == TITLE_VERSES[n] for n, over in surplus.items()) > len(surplus)
        for psalm, over in surplus.items():
            title = TITLE_VERSES[psalm]
            if over != title and not counts_titles:
                continue
            runs = f"{psalm}:1-{title}>- {psalm}:{title + 1}-{lengths[psalm]}>{psalm}:1"
            if psalm == 13 and not over:  # which also makes one verse of our last two
                runs += " 13:6>13:6"
            shifted = _moved(verses, _parse(runs))
            if over >= title or psalm == 13 or not self._lengths_tell:
                verses = shifted if over > 0 or psalm == 13 else verses
            else:
                verses = min(verses, shifted, key=lambda each: self._cost(psalms, each, psalm))
        return verses

    def _joins_and_splits(self, book: Book, verses: Verses) -> Moves:
        lengths = {
            chapter: length for chapter, length in chapter_lengths(verses).items() if book.has(chapter)
        }
        theirs, _ = self._lengths(book, verses, lengths)
        _, ours = self._lengths(book, {}, range(1, book.chapters + 1))
        for chapter, group in groupby(align(theirs, ours), lambda pair: pair.theirs[0]):
            pairs = list(group)
            places = [(chapter, verse + 1) for verse in range(lengths[chapter])]
            if len(pairs) < _FEWEST_TO_JUDGE or fmean(pair.cost for pair in pairs) <= _BAD_FIT:
                over = [place for place in places if place > pairs[-1].theirs and place in verses]
                self.left_out += _runs(book, over)
                yield from ((pair.theirs, pair.ours) for pair in pairs)
                yield from ((place, None) for place in over)
            elif lengths[chapter] != book.verse_counts[chapter - 1]:
                self.left_out.append(f"{book.name} {chapter}, whose verses do not match ours")
                yield from ((place, None) for place in places)

    def _cost(self, book: Book, verses: Verses, chapter: int) -> float:
        return fmean([pair.cost for pair in align(*self._lengths(book, verses, [chapter]))] or [_BAD_FIT])

    def _lengths(self, book: Book, verses: Verses, chapters: Collection[int]) -> tuple[Lengths, Lengths]:
        """Theirs and ours. The verses of a bridge have no lengths of their own."""
        theirs, ours = {}, {}
        for chapter in chapters:
            last = max((verse for verse in range(_MOST_VERSES) if (chapter, verse) in verses), default=0)
            texts = [verses.get((chapter, verse), "") for verse in range(last + 2)]
            for verse in range(1, last + 1):
                bridged = texts[verse] in (texts[verse - 1], texts[verse + 1])
                theirs[chapter, verse] = 0 if bridged else len(texts[verse])
            start = Ref(book, chapter, 1).index
            for verse, text in enumerate(self._kjv.texts[start : start + book.verse_counts[chapter - 1]], 1):
                ours[chapter, verse] = len(text)
        return theirs, ours


def _shows(lengths: Mapping[int, int], signs: str) -> bool:
    for chapter, relation, number in re.findall(r"(\d+)([=>])(\d+)", signs):
        length = lengths.get(int(chapter), 0)
        if not (length == int(number) if relation == "=" else length > int(number)):
            return False
    return True


def _parse(moves: str) -> Moves:
    for chapter, first, last, to_chapter, to_verse in re.findall(
        r"(\d+):(\d+)(?:-(\d+))?>(?:(\d+):(\d+)|-)", moves
    ):
        for step, verse in enumerate(range(int(first), int(last or first) + 1)):
            yield (int(chapter), verse), (int(to_chapter), int(to_verse) + step) if to_chapter else None


def _moved(verses: Verses, moves: Moves) -> Verses:
    targets: dict[Place, list[Place | None]] = {}
    for source, target in moves:
        targets.setdefault(source, []).append(target)
    if not targets:
        return verses
    result: Verses = {}
    for place, text in sorted(verses.items()):
        for target in filter(None, targets.get(place, [place])):
            join(result, target, text)
    return result


def _chapter_breaks(book: Book, lengths: Mapping[int, int]) -> Moves:
    """Neighbouring chapters that all differ from ours, but add up to the same, are only divided elsewhere."""
    first = 1
    while first <= book.chapters:
        theirs: list[Place] = []
        ours: list[Place] = []
        for chapter in range(first, min(first + _LONGEST_DRIFT, book.chapters + 1)):
            if lengths.get(chapter) in (None, book.verse_counts[chapter - 1]):
                break
            theirs += [(chapter, verse + 1) for verse in range(lengths[chapter])]
            ours += [(chapter, verse + 1) for verse in range(book.verse_counts[chapter - 1])]
            if len(theirs) == len(ours):
                yield from zip(theirs, ours, strict=True)
                first = chapter
                break
        first += 1


def _runs(book: Book, places: list[Place]) -> Iterator[str]:
    firsts, lasts = dict(sorted(places, reverse=True)), dict(sorted(places))
    for chapter, last in lasts.items():
        span = f"{firsts[chapter]}-{last}" if firsts[chapter] < last else last
        yield f"{book.name} {chapter}:{span}, which the King James numbering lacks"

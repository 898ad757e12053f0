"""From the wording of a reference, and the sermon so far, to the verses that it may mean."""

from dataclasses import dataclass

from versecue.engine.bible.books import Book
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection import bare_numbers, booknames
from versecue.engine.detection.context import Aside, Context, chapter_of
from versecue.engine.detection.intent import lead
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention, Place, cheapest
from versecue.engine.detection.plausibility import PLAUSIBLE, POSSIBLE, plausibility
from versecue.engine.detection.scanner import Scanner

CLEAR_LEAD = 0.55  # points by which the best meaning must beat the next to be shown
STRAINED = 1.6  # a reading of the numbers that costs this much is only offered
IMPOSSIBLE = 2.8
IN_CONTEXT = 3.0  # points for "verse ten" or "chapter four" with a passage open
RECENT_BOOK = 0.6
IN_NOTES = 0.8
FAINT_LIKENESS = 0.67  # a name no more like a book than this is only offered
MOST_MEANINGS = 3
NEAR_VERSES = 4
SAME_BREATH_S = 12.0
JUST_OBEYED_S = 4.0  # "next chapter" has acted already, and must not again as more words come


@dataclass(frozen=True, slots=True)
class Citation:
    passage: Passage
    whole_chapter: bool
    confidence: float
    why: str


@dataclass(frozen=True, slots=True)
class _Meaning:
    place: Place
    points: float
    why: str
    favour: float = 0.0

    @property
    def rank(self) -> float:
        return self.points + self.favour - self.place.cost - self.place.strays


def cite(scanner: Scanner, mention: Mention, context: Context, t: float) -> list[Citation]:
    """Best first. When two are close, neither is confident."""
    if not mention.has_numbers:
        return []
    meanings = (
        _named(scanner, mention, context, t) if mention.names else _unnamed(scanner, mention, context, t)
    )
    meanings = [each for each in meanings if each.points >= POSSIBLE and each.place.cost < IMPOSSIBLE]
    if not meanings:
        return []
    meanings.sort(key=lambda meaning: -meaning.rank)
    close = [each for each in meanings if meanings[0].rank - each.rank < CLEAR_LEAD][:MOST_MEANINGS]
    doubt = "; it could be read another way" if len(close) > 1 else ""
    return [
        Citation(
            each.place.passage, each.place.whole_chapter, _confidence(each, len(close)), each.why + doubt
        )
        for each in close
    ]


def _confidence(meaning: _Meaning, rivals: int) -> float:
    points = meaning.points + meaning.favour
    place = meaning.place
    if rivals > 1 or place.cost + place.strays * (place.cost > 1) >= STRAINED or points < PLAUSIBLE:
        return 0.6 if points >= PLAUSIBLE else 0.5
    return min(0.99, 0.9 + 0.04 * (points - PLAUSIBLE) - 0.05 * place.cost)


def _named(scanner: Scanner, mention: Mention, context: Context, t: float) -> list[_Meaning]:
    heard = " ".join(scanner.texts[slice(*mention.name_span)]) or mention.names[0].stem
    recent = context.books()[:3]
    meanings = []
    for name in mention.names:
        points = plausibility(scanner, mention, name)
        faint = name.likeness < FAINT_LIKENESS and mention.chapters  # with none, only five books would fit
        if faint or mention.counted_chapters > 2:
            points = min(points, POSSIBLE)
        books = name.books(mention.book_number)
        why = "the reference was spoken"
        if name.kind in ("misheard", "alike"):
            scores = name.scores or booknames.terra_verdict(heard, name.stem)[1]
            why += f'; "{heard}" is like {name.books(None)[0].name.lstrip("123 ")}: {scores}'
        for book in books:
            for place in mention.places(book, _chapter_in_use(book, context, t)):
                favour = IN_NOTES * context.noted(place.passage.first) + RECENT_BOOK * (book in recent)
                meanings.append(_Meaning(place, points, why, favour))
    if not meanings and not mention.chapters:  # "Peter in verse 28" may be a man in the open passage
        return [
            each
            for ref in context.places(t)[:1]
            for each in _within(mention, ref.book, ref.chapter, POSSIBLE)
        ]
    return meanings


def _chapter_in_use(book: Book, context: Context, t: float) -> int | None:
    if (aside := context.aside_at(t)) and aside.book == book and aside.chapter:
        return aside.chapter
    visited = [*context.places(t), *(context.visited() if context.places(t) else ())]
    return next((ref.chapter for ref in visited if ref.book == book), None)


def _unnamed(scanner: Scanner, mention: Mention, context: Context, t: float) -> list[_Meaning]:
    if mention.counting or bare_numbers.belongs_elsewhere(scanner, mention):
        return []
    aside, places, home = context.aside_at(t), context.places(t), context.home(t)
    doubtful = bare_numbers.is_doubtful(scanner, mention) or (aside and aside.doubtful)
    points = POSSIBLE if doubtful else IN_CONTEXT
    if mention.chapters and not mention.chapter_labelled:
        return _unlabelled(scanner, mention, aside, places, points)
    if aside:
        back_home = home.chapter if home and home.book == aside.book else None  # "back to Titus"
        if meanings := _within(mention, aside.book, aside.chapter or back_home, points):
            return meanings
    if places and not mention.chapters and (step := bare_numbers.chapter_step(scanner, mention)):
        arrived = places[0].verse in (1, *cheapest(mention.verses)[:1])
        obeyed = arrived and context.asked and t - context.used_at < JUST_OBEYED_S
        ref = places[0] if obeyed else places[0].step_chapter(step)
        return _within(mention, ref.book, ref.chapter, points) if ref else []
    for ref in places:
        if aside and (aside.chapter or aside.book != ref.book):  # it may belong to what was just named
            points = POSSIBLE
        if meanings := _within(mention, ref.book, ref.chapter, points):
            if not mention.chapters:
                return _here_or_home(scanner, mention, context, meanings, t)
            named = bare_numbers.books_named(scanner, mention)
            rivals = [] if ref.book in named else named
            return [*(each for book in rivals for each in _within(mention, book, None, points)), *meanings]
    return _within(mention, home.book, home.chapter, POSSIBLE) if home else []


def _unlabelled(
    scanner: Scanner, mention: Mention, aside: Aside | None, places: list[Ref], points: float
) -> list[_Meaning]:
    """ "3:22" might be a time, unless a book awaits it."""
    if aside and not aside.chapter:
        book, sure = aside.book, not bare_numbers.is_time(scanner, mention)
    elif places:
        book, sure = places[0].book, bare_numbers.is_nearby(scanner, mention, places[0].chapter)
    else:
        return []
    return _within(mention, book, None, points if sure else POSSIBLE)


def _within(mention: Mention, book: Book, chapter: int | None, points: float) -> list[_Meaning]:
    where = book.name if mention.chapters or not chapter else f"{book.name} {chapter}"
    return [
        _Meaning(place, points, f"a number was spoken while in {where}")
        for place in mention.places(book, chapter)
    ]


def _here_or_home(
    scanner: Scanner, mention: Mention, context: Context, here: list[_Meaning], t: float
) -> list[_Meaning]:
    """After a cross reference, "verse 8" may be back in the main passage. In doubt, both are offered."""
    home, opened, verse = context.home(t), context.opened, here[0].place.passage.first.verse
    if not home or not opened or mention.mends:
        return here
    at_home = _within(mention, home.book, home.chapter, here[0].points)
    around = [*lead(scanner, mention, 5), *scanner.texts[mention.end : mention.end + 4]]
    if at_home and phrases("homeward").within(around):
        return at_home
    back = phrases("back").within(around)
    if not at_home or not (back or -NEAR_VERSES <= verse - home.verse <= 2 * NEAR_VERSES):
        return here
    fits_here = verse < opened.verse if back else 0 <= verse - opened.verse <= NEAR_VERSES
    away = not back and not (context.place and context.place in chapter_of(home))
    lately = t - context.used_at < SAME_BREATH_S
    if away and context.turned:
        return here if fits_here or lately or context.asked else [*here, *at_home]
    if away and lately:
        return here if fits_here else [*here, *at_home]
    return [*here, *at_home] if fits_here else at_home

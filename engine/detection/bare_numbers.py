"""Signs that a chapter or verse with no book is not in the open passage, or not in the Bible at all."""

from versecue.engine.bible.books import Book
from versecue.engine.detection import booknames
from versecue.engine.detection.intent import lead
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention, cheapest
from versecue.engine.detection.numbers import cardinal
from versecue.engine.detection.scanner import SMALL_COUNT, Scanner
from versecue.engine.detection.words import STOP

NEAR_CHAPTERS = 3
SONG_TALK_WORDS = 16


def belongs_elsewhere(scanner: Scanner, mention: Mention) -> bool:
    """ "Verse 2 of the hymn", "chapter 3 of my book"."""
    if _is_noun(scanner, mention):
        return True
    after = scanner.texts[mention.end : mention.end + 6]
    if not mention.chapters and not scanner.mark(mention.end - 1) and phrases("song").within(after[:5]):
        return True
    if not mention.chapters and scanner.text(mention.start) not in phrases("verse") and not mention.mends:
        before = [text for text in lead(scanner, mention, 4) if text not in phrases("article")]
        if before and before[-1] not in phrases("pointing"):  # "this is the first verse I learned"
            return True
    of_something = after[:1] and after[0] in phrases("possessing") and not scanner.mark(mention.end - 1)
    spoken_of = phrases("speaking_of").within(lead(scanner, mention, 3))
    return bool(of_something) and not spoken_of and not phrases("this_passage").opening(after[1:])


def is_doubtful(scanner: Scanner, mention: Mention) -> bool:
    if mention.chapters:
        return _after_unknown_name(scanner, mention)
    recent = scanner.texts[max(0, mention.start - SONG_TALK_WORDS) : mention.start]
    sung = phrases("song").within(before := lead(scanner, mention, 8)) and not phrases("summons").closing(
        before
    )
    return sung or phrases("song_talk").within(recent) or _after_unknown_chapter(scanner, mention)


def is_time(scanner: Scanner, mention: Mention) -> bool:
    """ "They start at 9:30", but not "look at 9:30"."""
    before = lead(scanner, mention, 4)
    on_the_clock = scanner.text(mention.start + 2).endswith(("0", "5"))
    return on_the_clock and bool(phrases("clock").closing(before)) and not phrases("summons").closing(before)


def is_nearby(scanner: Scanner, mention: Mention, chapter: int) -> bool:
    """ "Over in 13:5", from chapter 12. Any other "13:5" may be a time, a ratio or a decimal."""
    near = abs(cheapest(mention.chapters)[0] - chapter) <= NEAR_CHAPTERS
    with_colon = ":" in scanner.words[mention.start].heard
    return near and with_colon and scanner.text(mention.start - 1) in phrases("inside")


def chapter_step(scanner: Scanner, mention: Mention) -> int:
    """1 for "the next chapter, verse 3", and -1 for the one before."""
    before = [text for text in lead(scanner, mention, 5) if text not in phrases("glue")]
    return bool(phrases("next_chapter").closing(before)) - bool(phrases("prev_chapter").closing(before))


def books_named(scanner: Scanner, mention: Mention) -> list[Book]:
    """What the sentence's last name may mean, as in "James says in chapter two"."""
    listed = booknames.listed_names(lead(scanner, mention)).values()
    names = [name for _, names in listed for name in names if name.kind in ("names", "common")]
    return names[-1].family if names else []


def _is_noun(scanner: Scanner, mention: Mention) -> bool:
    """ "I love this verse. Two things…", "take these verses one at a time"."""
    start, label = mention.start, scanner.text(mention.start)
    if label not in phrases("verse") and label not in phrases("chapter"):
        return False
    if scanner.text(start - 1) not in phrases("determiners") or scanner.mark(start - 1):
        return False
    small = mention.end == start + 2 and (cardinal(scanner.text(start + 1)) or 0) <= SMALL_COUNT
    return bool(scanner.mark(start)) or (small and not scanner.ends_cleanly(mention.end))


def _after_unknown_name(scanner: Scanner, mention: Mention) -> bool:
    """In "Maccabees chapter 2", the open book is not the one meant."""
    before = lead(scanner, mention, 1)
    labelled_first = scanner.text(mention.start) in phrases("chapter")
    return labelled_first and bool(before) and before[0] not in phrases("no_book") and not before[0].isdigit()


def _after_unknown_chapter(scanner: Scanner, mention: Mention) -> bool:
    """Nor in "Sirach three, verse two". It is in "point two, verse five"."""
    at = mention.start
    while cardinal(scanner.text(at - 1)) and scanner.mark(at - 1) != STOP:
        at -= 1
    name = scanner.text(at - 1)
    if at == mention.start or not name.isalpha() or scanner.mark(at - 1):
        return False
    return not any(name in phrases(each) for each in ("no_book", "before_numbers", "verse", "through"))

"""What the words before a mention say that the speaker wants."""

from collections.abc import Sequence

from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention
from versecue.engine.detection.scanner import Scanner
from versecue.engine.detection.words import STOP

LEAD_WORDS = 14
SUMMONS_REACH = 10


def lead(scanner: Scanner, mention: Mention, most: int = LEAD_WORDS) -> list[str]:
    """The words of the sentence before the mention."""
    start = mention.start
    while start > max(0, mention.start - most) and scanner.mark(start - 1) != STOP:
        start -= 1
    return scanner.texts[start : mention.start]


def summoned(scanner: Scanner, mention: Mention) -> bool:
    """Whether people are being told to go there."""
    return _last_of(lead(scanner, mention), "remarking", "summons", reach=SUMMONS_REACH) == "summons"


def calls_for_book(before: Sequence[str]) -> bool:
    """After "the book of" or "turn to", what comes next is a book."""
    return phrases("bookish").closing(before) > 1 or bool(phrases("summons").closing(before))


def about_another_day(before: Sequence[str]) -> bool:
    """Unless "today" came later: "last week was Psalm 34; today turn to Psalm 35"."""
    return _last_of(before, "today", "elsewhen", reach=len(before)) == "elsewhen"


def introduced(scanner: Scanner, mention: Mention) -> bool:
    """Whether the words before it lead up to a book."""
    before = lead(scanner, mention, 4)
    return not before or any(phrases(name).closing(before) for name in ("bookish", "placing", "summons"))


def denied(scanner: Scanner, mention: Mention) -> bool:
    return bool(phrases("negation").closing(lead(scanner, mention, 3))) and not scanner.mark(
        mention.start - 1
    )


def stands_alone(scanner: Scanner, mention: Mention) -> bool:
    """ "Romans chapter 8." as a whole sentence is an announcement."""
    after = [] if scanner.mark(mention.end - 1) == STOP else scanner.texts[mention.end :]
    return all(text in phrases("polite") for text in (*lead(scanner, mention), *after))


def _last_of(words: Sequence[str], *lists: str, reach: int) -> str | None:
    """Which list has the phrase that ends latest."""
    ends = range(len(words), max(0, len(words) - reach), -1)
    return next((name for end in ends for name in lists if phrases(name).closing(words[:end])), None)

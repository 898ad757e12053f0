"""A second listen to the name before a chapter number.

Whisper knows little of the Bible's names, and writes "root four two" or "for Samuel". Numbers after a name
make a book far likelier than it thinks, so the few books that sound alike are scored against the sound.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import jellyfish
from rapidfuzz.distance import Indel

from versecue.engine.bible.books import BOOKS, Book
from versecue.engine.detection.intent import calls_for_book
from versecue.engine.detection.language import entries, phrases
from versecue.engine.detection.numbers import is_round, numerals
from versecue.engine.speech.word import Word, plain

ORDINALS = ("First", "Second", "Third")
LIKE_ORDINALS = entries("first, second, third, for, fourth, fast, sick, sec")
NEVER_NAMES = entries("a, and, at, by, from, hymn, in, is, of, on, or, page, the, this, that, with")
NUMBERED = ("chapter", "verse", "verses")
LONGEST_NAME = 3  # words that one name is misheard as
SHORTLIST, SHORTLIST_OF_NAMED = 3, 2  # each costs a pass of the decoder
COUNTED = 0.15  # likeness, for a book whose ordinal came before
PER_OPENING_NAT, CHANCE_OPENING = 0.025, -8.0  # likeness, by how nearly Whisper began that word
LEAST_LIKENESS, ALIKE = 0.48, 0.8  # between them a book gets only part of its allowance
_KINDRED = str.maketrans("BFXJ0M", "PPKKTN")  # metaphone's sounds that are taken for one another
SURE, DOUBTFUL = 0.9, 0.7
# How much less likely than the words as heard a book may sound, in nats, by what follows it.
BEFORE_CHAPTER, BEFORE_NUMBERS, BEFORE_LESS = 8.0, 6.0, 3.5
SUMMONED = 2.5  # and more after "turn to"
CLEAR_WIN = 7.0  # a book this far ahead fits about as well as what was heard: look no further
TIE = 1.0  # two books this close leave the words as heard: no verse is better than the wrong one
EXPECTED_BOOK = 1.0


@dataclass(frozen=True, slots=True)
class Citation:
    """Words that may be a name and its numbers."""

    numbers_at: int
    length: int  # of the numbers, in words
    chapter: int  # or its first word's worth; 0 when it has not been said yet
    allowance: float

    @property
    def complete(self) -> bool:
        """Enough has followed the name to judge it."""
        return self.allowance > BEFORE_LESS


def watched_words() -> list[str]:
    """Those whose likelihood is noted at every word, since a second listen may want them."""
    return [*_families(), *numerals().cardinals]


def is_number(word: Word) -> bool:
    return word.plain.partition(" ")[0] in numerals().cardinals


def is_part(word: Word) -> bool:
    """Of a reference, as far as one word can tell."""
    return is_number(word) or is_name(word) or word.plain in NUMBERED or word.plain.title() in ORDINALS


def is_name(word: Word) -> bool:
    return word.plain in _families()


def could_begin_name(word: Word) -> bool:
    return word.sure < SURE or word.plain in LIKE_ORDINALS or is_name(word)


def find(words: Sequence[Word], first: int) -> Citation | None:
    """The earliest whose name ends at `first` or later."""
    numbers, alike = numerals().cardinals, numerals().sounds_like
    for at in range(first + 1, len(words)):
        name = words[at - 1]
        if is_number(name) or name.plain in (*NEVER_NAMES, *alike, *NUMBERED):
            continue
        if at > 1 and is_number(words[at - 2]) and name.plain in phrases("misheard_verse"):
            continue
        head, after = [*" ".join(word.plain for word in words[at : at + 2]).split(), "", ""][:2]
        length = min(2, len(words) - at)
        if head == "chapter":
            return Citation(at, length, numbers.get(after, 0), BEFORE_CHAPTER)
        if head == "verse" and at > 1 and is_name(words[at - 2]) and name.plain not in phrases("saying"):
            return Citation(at, length, 0, BEFORE_NUMBERS)
        if chapter := numbers.get(head) or alike.get(head):
            if name.plain in phrases("before_numbers") and after not in phrases("verse"):
                continue
            if after in phrases("verse") or (after in phrases("misheard_verse") and not is_round(head)):
                return Citation(at, length, chapter, BEFORE_CHAPTER)
            if after in numbers or after in alike:
                doubtful = head in alike and not is_name(name) and name.sure >= SURE
                return None if doubtful else Citation(at, length, chapter, BEFORE_NUMBERS)
            if head in numbers:
                return Citation(at, 1, chapter, BEFORE_LESS)
    return None


def before_pause(words: Sequence[Word], first: int) -> Citation | None:
    """People pause after "our reading is from Habakkuk", and its sound is gone when the numbers come."""
    if len(words) <= first or words[-1].sure >= DOUBTFUL or is_part(words[-1]):
        return None
    ends = range(max(1, len(words) - LONGEST_NAME + 1), len(words) + 1)
    summoned = any(_is_summoned([word.text for word in words[:end]]) for end in ends)
    return Citation(len(words), 0, 0, BEFORE_LESS) if summoned else None


def mended(
    words: Sequence[Word],
    citation: Citation,
    expected: Sequence[str],
    score: Callable[[str], float],
) -> list[str] | None:
    """The words up to the numbers, if a book fits the sound better."""
    at = citation.numbers_at
    heard = [word.text for word in words[:at]]
    if at > 1 and not is_name(words[at - 1]) and (book := _named(words[: at - 1])):
        return (
            _mended_chapter(words[: at + citation.length], at - 1, book, score) if citation.length else None
        )
    named = _named(words[:at])
    # A book that detection expects is in the prompt, which makes Whisper surer of it than the sound does.
    sure = words[at - 1].sure >= SURE and words[at - 1].plain not in plain(" ".join(expected)).split()
    if named and sure and named.has(citation.chapter or 1) and not _has_doubtful_ordinal(words[:at]):
        return None
    numbers = [word.text.rstrip(".,") for word in words[at : at + citation.length]]

    def fit(texts: list[str], book: Book | None) -> float:
        return score(" ".join([*texts, *numbers])) + EXPECTED_BOOK * bool(book and book.name in expected)

    def allowance(texts: list[str], likeness: float) -> float:
        return citation.allowance * min(1.0, likeness / ALIKE) ** 2 + SUMMONED * _is_summoned(texts)

    others = (rival for rival in _rivals(words[:at], citation.chapter or 1) if rival[1] != named)
    if not (rivals := list(islice(others, SHORTLIST_OF_NAMED if named else SHORTLIST))):
        return None
    to_beat = fit(heard, named)
    rightly_named = named and named.has(citation.chapter or 1)  # between two books only the sound decides
    scored = []
    for texts, book, likeness in rivals:
        sound = fit(texts, book)
        margin = sound - to_beat + (0.0 if rightly_named else allowance(texts, 1.0 if named else likeness))
        scored.append((sound, margin, texts, book))
        if margin > CLEAR_WIN:
            break
    best, margin, texts, book = max(scored)
    tied = any(other != book and best - sound < TIE for sound, _, _, other in scored)
    return texts if margin > 0 and not tied else None


def _mended_chapter(
    words: Sequence[Word], at: int, book: Book, score: Callable[[str], float]
) -> list[str] | None:
    """What stands between a book and a number may be its chapter: "Samuel sixting twenty two"."""
    word = words[at]
    before, after = [each.text for each in words[:at]], [each.text for each in words[at + 1 :]]
    if word.sure >= (SURE if is_number(words[at + 1]) else DOUBTFUL):
        return None
    chapters = [name for name, value in numerals().cardinals.items() if book.has(value)]
    chapters.sort(key=lambda name: -_likeness([word], 0, name))
    fits = sorted((score(" ".join([*before, name, *after])), name) for name in chapters[:SHORTLIST])
    best, name = fits.pop()
    if fits and best - fits[-1][0] < TIE:
        return None
    return [*before, name] if best + BEFORE_NUMBERS > score(" ".join(each.text for each in words)) else None


def _is_summoned(texts: Sequence[str]) -> bool:
    """Whether the book that ends these words follows "turn to", or the like."""
    lead = plain(" ".join(text for text in texts[:-1] if text.title() not in ORDINALS)).split()
    if calls_for_book(lead):
        return True
    return bool(lead and lead[-1] in phrases("source") and phrases("summons").closing(lead[:-1]))


def _named(words: Sequence[Word]) -> Book | None:
    """The book that these words end by naming outright."""
    family = _families().get(words[-1].plain, {})
    before = words[-2].plain.title() if len(words) > 1 else ""
    return family.get(before) or family.get("")


def _has_doubtful_ordinal(words: Sequence[Word]) -> bool:
    """Both "for John" and "first James" may be "First John"."""
    before, family = words[-2].plain if len(words) > 1 else "", _families()[words[-1].plain]
    return before in LIKE_ORDINALS and before.title() not in family


def _rivals(words: Sequence[Word], chapter: int) -> Iterator[tuple[list[str], Book, float]]:
    """Other endings of these words, each with its book and its likeness, the most alike first."""
    ranked = sorted(
        (
            (_likeness(words, start, name), start, name)
            for start in range(max(0, len(words) - LONGEST_NAME), len(words))
            for name in _families()
        ),
        reverse=True,
    )
    for likeness, start, name in ranked:
        if likeness < LEAST_LIKENESS:
            return
        for texts, book in _endings(words[:start], name):
            if book.has(chapter):
                yield texts, book, likeness


def _endings(before: Sequence[Word], name: str) -> Iterator[tuple[list[str], Book]]:
    """The ways to follow these words with a name, whose ordinal may be the last of them, misheard."""
    texts, last = [word.text for word in before], before[-1].plain if before else ""
    family = _families()[name]
    if last and last.title() in family:
        yield [*texts, name.title()], family[last.title()]
        return
    for ordinal, book in family.items():
        if not ordinal:
            yield [*texts, name.title()], book
        elif before and (last in LIKE_ORDINALS or ("" not in family and before[-1].sure < SURE)):
            yield [*texts[:-1], ordinal, name.title()], book


def _likeness(words: Sequence[Word], start: int, name: str) -> float:
    """By spelling and by sound, and more if Whisper nearly wrote it or its ordinal came before."""
    heard = "".join(word.plain for word in words[start:]).replace(" ", "")
    sounds = jellyfish.metaphone(heard), jellyfish.metaphone(name)
    forms = (heard, name), sounds, [sound.translate(_KINDRED) for sound in sounds]
    alike = sum(Indel.normalized_similarity(*form) for form in forms) / len(forms)
    nearly = max(CHANCE_OPENING / 2, words[start].openings.get(name, CHANCE_OPENING) - CHANCE_OPENING)
    counted = start > 0 and words[start - 1].plain.title() in _families().get(name, ())
    return alike + PER_OPENING_NAT * nearly + COUNTED * counted


@cache
def _families() -> dict[str, dict[str, Book]]:
    """By the last word of the name, and then by ordinal, which is empty for a book without one."""
    families: dict[str, dict[str, Book]] = {}
    for book in BOOKS:
        ordinal = ORDINALS[int(book.name[0]) - 1] if book.name[0].isdigit() else ""
        families.setdefault(plain(book.name).split()[-1], {})[ordinal] = book
    families["psalm"] = families["psalms"]
    return families

"""Long verses as several pages of like length, which turn where a reader would breathe."""

import math
import re
import unicodedata
from dataclasses import dataclass

# What it costs to turn the page at a place. A page that is off the even length by half costs 0.25.
AFTER_SENTENCE = 0.0
AFTER_CLAUSE = 0.1
AFTER_COMMA = 0.3
BEFORE_LINK = 1.5
ANYWHERE = 2.0
AFTER_LINK = 3.5
IN_WORD = 6.0
EACH_PAGE = 0.6
_SENTENCE_ENDS = ".!?…。！？؟۔।॥።׃"
_CLAUSE_ENDS = ";:—；：؛፤·"
_COMMAS = ",，、،፣"
_CLOSERS = "\"'”’»›)]」』）"
# Words that belong with what follows them. Only English has this refinement.
_LINKS = re.compile(
    "a|an|and|as|at|because|but|by|for|from|if|in|into|my|nor|of|or|our|that|the|their|thy|to|unto|upon|when"
    "|which|who|with|your"
)
_INSIDE_A_PHRASE = ("a", "an", "and", "my", "of", "or", "our", "the", "their", "thy", "your")


@dataclass(frozen=True, slots=True)
class _Turn:
    end: int  # of the page before
    start: int  # of the page after
    cost: float


def paginate(text: str, page_chars: int) -> tuple[str, ...]:
    """At least one page, none longer than `page_chars`; joined by spaces they are the text again.

    Only a run without spaces that is longer than a page, as in Chinese or Thai, is cut elsewhere.
    """
    text = re.sub(" +", " ", text).strip(" ")
    if len(text) <= page_chars:
        return (text,)
    even = len(text) / math.ceil(len(text) / page_chars)
    turns = [_Turn(0, 0, 0), *_turns(text, page_chars), _Turn(len(text), len(text), 0)]
    best = [(0.0, 0)]  # for each turn: the least cost of the pages up to it, and the turn before
    for place, turn in enumerate(turns[1:], 1):
        choices = []
        for before in reversed(range(place)):
            length = turn.end - turns[before].start
            if length > page_chars:
                break
            choices.append((best[before][0] + EACH_PAGE + turn.cost + (1 - length / even) ** 2, before))
        best.append(min(choices))
    pages = []
    place = len(turns) - 1
    while place:
        before = best[place][1]
        pages.append(text[turns[before].start : turns[place].end])
        place = before
    return tuple(reversed(pages))


def _turns(text: str, page_chars: int) -> list[_Turn]:
    words = list(re.finditer("[^ ]+", text))
    turns = []
    for word, following in zip(words, [*words[1:], None], strict=True):
        if len(word[0]) > page_chars:
            inside = range(word.start() + 1, word.end())
            turns += [_Turn(at, at, _cost_inside(text[word.start() : at], text[at])) for at in inside]
        if following:
            turns.append(_Turn(word.end(), following.start(), _cost_between(word[0], following[0])))
    return turns


def _pause_after(words: str) -> float | None:
    last = words.rstrip(_CLOSERS)[-1:]
    pauses = ((_SENTENCE_ENDS, AFTER_SENTENCE), (_CLAUSE_ENDS, AFTER_CLAUSE), (_COMMAS, AFTER_COMMA))
    return next((cost for marks, cost in pauses if last and last in marks), None)


def _cost_between(word: str, following: str) -> float:
    if not any(map(str.isalnum, following)):  # French sets its punctuation apart, and it must not open a page
        return AFTER_LINK
    if (pause := _pause_after(word)) is not None:
        return pause
    if _LINKS.fullmatch(word.lower()):
        return AFTER_LINK
    return BEFORE_LINK if _LINKS.fullmatch(following) and following not in _INSIDE_A_PHRASE else ANYWHERE


def _cost_inside(before: str, following: str) -> float:
    if following in _CLOSERS or unicodedata.category(following) in ("Mn", "Mc", "Po"):
        return 2 * IN_WORD
    pause = _pause_after(before)
    return IN_WORD if pause is None else pause

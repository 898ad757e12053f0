"""Runs of number words, and every way to read them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from versecue.engine.detection.language import table
from versecue.engine.detection.words import Word

# How unlikely a reading is. Costs add up, and the cheapest that exists in the Bible wins.
DROPPED_HUNDRED = 0.6  # "one nineteen"
JOINED_OVER_COMMA = 1.2  # "twenty, five" as 25
CUT_WITHOUT_COMMA = 1.5  # "twenty five" as 20 and 5
STAMMER = 1.1  # "ten ten thirty five"
MOST_DIGITS = 6


@dataclass(frozen=True)
class Numerals:
    cardinals: dict[str, int]
    ordinals: dict[str, int]
    sounds_like: dict[str, int]
    roman: dict[str, int]
    zeros: list[str]
    a_hundred: str
    hundred_and: str


@cache
def numerals() -> Numerals:
    data = table("numbers")

    def counted(kind: str) -> dict[str, int]:
        ones = {word: value for value, word in enumerate(data[f"{kind}ones"].split(), 1)}
        tens = {word: 10 * value for value, word in enumerate(data[f"{kind}tens"].split(), 2)}
        return ones | tens | {data[f"{kind}hundred"]: 100}

    return Numerals(
        counted(""),
        counted("ordinal_"),
        data["sounds_like"],
        data["roman"],
        data["zero"].split(),
        data["a_hundred"],
        data["hundred_and"],
    )


def cardinal(text: str) -> int | None:
    if text.isascii() and text.isdigit():
        return int(text[: MOST_DIGITS + 1])
    return numerals().cardinals.get(text)


def ordinal(text: str) -> int | None:
    if text[:1].isascii() and text[:1].isdigit() and text[-1:].isalpha():
        return cardinal(text[:-2])
    return numerals().ordinals.get(text)


def is_round(text: str) -> bool:
    """A word such as "twenty", which the next may complete."""
    return numerals().cardinals.get(text, 0) >= 20


def readings(run: Sequence[Word]) -> list[tuple[tuple[int, ...], float]]:
    """Each way to read all of the run as a row of numbers, with its cost."""
    if not run:
        return [((), 0.0)]
    if len(run) > 2 and run[0].text == run[1].text and not run[0].mark and cardinal(run[0].text) != 1:
        return [*((row, cost + STAMMER) for row, cost in readings(run[1:])), *_unstammered(run)]
    return _unstammered(run)


def _unstammered(run: Sequence[Word]) -> list[tuple[tuple[int, ...], float]]:
    return [
        ((value, *rest), cost + rest_cost)
        for value, size, cost in _numbers(run)
        for rest, rest_cost in readings(run[size:])
    ]


def _value(word: Word) -> int | None:
    return cardinal(word.text) or ordinal(word.text) or numerals().sounds_like.get(word.text)


def _numbers(run: Sequence[Word]) -> Iterator[tuple[int, int, float]]:
    """Each number that the run may begin with: its value, its size in words, and its cost."""
    hundred = next((at for at, word in enumerate(run[:2]) if _is_hundred(word)), None)
    if hundred == 0 or (hundred == 1 and not run[0].mark):
        hundreds = 100 * ((_value(run[0]) or 1) if hundred else 1)
        yield from _after_hundred(hundreds, run, hundred + 1)
        return
    yield from _below_hundred(run)
    if _value(run[0]) == 1 and len(run) > 1:
        cost = DROPPED_HUNDRED + (JOINED_OVER_COMMA / 2 if run[0].mark else 0)
        for value, size, more in _below_hundred(run[1:]):
            if 10 <= value < 100:
                yield 100 + value, 1 + size, cost + more
        if len(run) > 2 and (ones := _value(run[2])) and ones < 10:
            tens = 0 if run[1].text in numerals().zeros else _value(run[1])
            if tens is not None and tens < 10:
                yield 100 + 10 * tens + ones, 3, cost


def _is_hundred(word: Word) -> bool:
    return word.text.isalpha() and _value(word) == 100


def _after_hundred(hundreds: int, run: Sequence[Word], size: int) -> Iterator[tuple[int, int, float]]:
    if size == len(run):
        yield hundreds, size, 0.0
        return
    comma = bool(run[size - 1].mark)
    yield hundreds, size, 0.0 if comma else CUT_WITHOUT_COMMA
    size += run[size].text == numerals().hundred_and
    for value, more_size, cost in _below_hundred(run[size:]):
        yield hundreds + value, size + more_size, cost + comma * JOINED_OVER_COMMA


def _below_hundred(run: Sequence[Word]) -> Iterator[tuple[int, int, float]]:
    if not run or not (value := _value(run[0])):
        return
    ones = _value(run[1]) if len(run) > 1 and is_round(run[0].text) else None
    if ones and ones < 10 and value < 100:
        comma = bool(run[0].mark)
        yield value + ones, 2, comma * JOINED_OVER_COMMA
        yield value, 1, 0.0 if comma else CUT_WITHOUT_COMMA
    else:
        yield value, 1, 0.0

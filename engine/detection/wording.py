"""Words folded so that "he maketh" and "he makes" compare equal."""

import re
import unicodedata
from functools import cache, lru_cache

from versecue.engine.detection.language import data_file, table

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
SUFFIX = re.compile(r"(?<=\w{3})(?:ings?|eth|ed)$|(?<=\w{4})est$|(?<=\w\w[^su])s$")
TAIL = re.compile(r"(?<=\w(\w))\1e?$|(?<=\w{3})e$")


def plain_words(text: str) -> list[str]:
    """Lower case, without accents or punctuation."""
    text = text.lower().replace("’", "'")
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return WORD.findall(text)


def fold(text: str) -> list[str]:
    """The stems of a word or a text. A contraction gives two, and a filler none."""
    return [stem for word in plain_words(text) for stem in stems(word)]


@lru_cache(maxsize=2**14)
def stems(word: str) -> tuple[str, ...]:
    """Of one plain word."""
    same = _same_words()
    if word in same:
        return tuple(map(_stem, same[word]))
    for ending, meaning in table("wording")["endings"].items():
        if word.endswith(ending):
            return (*stems(word.removesuffix(ending)), _stem(meaning))
    return (_stem(word.removesuffix("'s").replace("'", "")),)


@cache
def small_stems() -> frozenset[str]:
    """Those that say nothing about which verse is meant."""
    return frozenset(fold(table("wording")["small"]))


@cache
def synonyms() -> dict[str, list[str]]:
    """By stem: the stems that are used for it."""
    groups: dict[str, list[str]] = {}
    for line in data_file("synonyms.txt").splitlines():
        group = [] if line.startswith("#") else fold(line)
        for stem in group:
            groups.setdefault(stem, []).extend(other for other in group if other != stem)
    return groups


@cache
def _same_words() -> dict[str, list[str]]:
    data = table("wording")
    same = {word: folded.split() for folded, words in data["same"].items() for word in words.split()}
    return same | {filler: [] for filler in data["fillers"].split()}


def _stem(word: str) -> str:
    word = SUFFIX.sub("", word)
    word = re.sub(r"(?<=\w{3})our", "or", word)
    return re.sub(r"(?<=\w\w)y$", "i", TAIL.sub("", word))

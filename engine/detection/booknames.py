"""Finding the names of books, spelt right or only sounding right."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import ahocorasick
import jellyfish
from rapidfuzz.distance import Indel

from versecue.engine.bible.books import BOOKS, Book
from versecue.engine.detection.language import entries, table
from versecue.engine.terra import Match, Memory

Kind = Literal["names", "common", "short", "typed", "misheard", "alike"]
LISTED: tuple[Kind, ...] = ("names", "common", "short", "typed", "misheard")
SHORTLIST = 4
LEAST_LIKENESS = 0.56
TERRA_SHARE = 0.2
SHORTEST_GUESS = 4


@dataclass(frozen=True, slots=True)
class Name:
    """A name without its number, so `stem` is "Cor" for either letter."""

    stem: str
    kind: Kind
    likeness: float = 1.0
    scores: str = ""  # behind the likeness

    def books(self, number: int | None) -> list[Book]:
        """With no number, "John" is the gospel and "Corinthians" is both letters."""
        if number is None:
            return [book for book in self.family if book.osis == self.stem] or self.family
        return [book for book in self.family if book.osis == f"{number}{self.stem}"]

    @property
    def family(self) -> list[Book]:
        return _families()[self.stem]

    @property
    def numbered(self) -> bool:
        return len(self.family) > 1

    @property
    def needs_number(self) -> bool:
        return len(self.books(None)) > 1


def listed_names(texts: Sequence[str]) -> dict[int, tuple[int, list[Name]]]:
    """For each word that begins a listed name: the longest one's size in words, and what it may mean."""
    line = f" {' '.join(texts)} "
    ends, at = {}, 0
    for index, text in enumerate(texts):
        at += len(text) + 1
        ends[at] = index + 1
    found: dict[int, tuple[int, list[Name]]] = {}
    for end, (size, names) in _automaton().iter(line):
        found[ends[end] - size] = size, names  # longer names end later, and so win
    return found


@lru_cache(maxsize=2048)
def alike(heard: str) -> tuple[Name, ...]:
    """The names that these words could be a mishearing of, likeliest first."""
    letters = heard.replace(" ", "").replace("'", "")
    if len(letters) < SHORTEST_GUESS or not (letters.isascii() and letters.isalpha()):
        return ()
    sound, ratio = _sound(letters), Indel.normalized_similarity
    rough = [(ratio(letters, name), max(map(ratio, sound, keys)), name) for name, keys in _sounds().items()]
    rough = sorted(rough, key=lambda row: row[0] + row[1], reverse=True)[:SHORTLIST]
    best: dict[str, Name] = {}
    for spelling, sounding, name in rough:
        stem = _spellings("said")[name]
        if spelling + sounding < 2 * LEAST_LIKENESS - TERRA_SHARE or stem in best:
            continue
        terra, scores = terra_verdict(letters, stem)
        # Terra's hash metric is noise between unequal texts, which keeps a near miss below about 0.8.
        likeness = (1 - TERRA_SHARE) * (spelling + sounding) / 2 + TERRA_SHARE * min(1.0, terra / 0.8)
        if likeness >= LEAST_LIKENESS:
            best[stem] = Name(
                stem, "alike", likeness, f"spelling {spelling:.2f}, sound {sounding:.2f}, {scores}"
            )
    return tuple(sorted(best.values(), key=lambda name: -name.likeness))


def terra_verdict(heard: str, stem: str) -> tuple[float, str]:
    """Terra's extended score against the book's own name, and the same in words."""
    match = next(match for match in _terra_matches(heard) if _spellings()[match.text] == stem)
    metrics = f"lev {match.lev_pct:.2f}, tri {match.tri_pct:.2f}, poly2 {match.poly2_pct:.2f}"
    return match.winner_pct, f"Terra extended {match.winner_pct:.2f} ({metrics})"


def begun(letters: str) -> list[Name]:
    """The names that begin so, for someone who types."""
    stems = dict.fromkeys(stem for name, stem in _spellings().items() if name.startswith(letters))
    return [Name(stem, "typed") for stem in stems]


@cache
def _families() -> dict[str, list[Book]]:
    families = defaultdict(list)
    for book in BOOKS:
        families[book.osis.lstrip("123")].append(book)
    return dict(families)


@cache
def _automaton() -> Any:
    meanings = defaultdict(list)
    for kind in LISTED:
        for stem, lists in table("books").items():
            for name in entries(lists.get(kind, "")):
                meanings[name].append(Name(stem, kind))
                if kind == "names":  # a stray apostrophe: "Roman's"
                    meanings[f"{name.removesuffix('s')}'s"].append(Name(stem, kind))
                for work in entries(table("phrases")["works"]) if kind == "common" else ():
                    meanings[f"{name}'s {work}"].append(Name(stem, "names"))
    automaton = ahocorasick.Automaton()
    for name, names in meanings.items():
        automaton.add_word(f" {name} ", (len(name.split()), list(dict.fromkeys(names))))
    automaton.make_automaton()
    return automaton


@cache
def _spellings(*more_kinds: str) -> dict[str, str]:
    """The stem of each full name."""
    return {
        name.replace(" ", ""): stem
        for stem, lists in table("books").items()
        for name in entries(",".join(lists.get(kind, "") for kind in ("names", "common", *more_kinds)))
    }


@cache
def _sounds() -> dict[str, tuple[str, str]]:
    return {name: _sound(name) for name in _spellings("said")}


def _sound(letters: str) -> tuple[str, str]:
    """Two keys, because Metaphone hears "sh" in "Hosia", and vowels are what recognisers miss most."""
    return jellyfish.metaphone(letters), re.sub("[aeiouy]+", "a", letters)


@lru_cache(maxsize=16)
def _terra_matches(heard: str) -> list[Match]:
    return _memory().query(heard, rule="extended", top=len(_spellings()))


@cache
def _memory() -> Memory:
    return Memory.from_texts(list(_spellings()))

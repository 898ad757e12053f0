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
from versecue.engine.terra import Memory

Kind = Literal["names", "common", "short", "typed", "misheard", "alike"]
LISTED: tuple[Kind, ...] = ("names", "common", "short", "typed", "misheard")
SHORTLIST = 4
LEAST_LIKENESS = 0.56
SHORTEST_GUESS = 4


@dataclass(frozen=True, slots=True)
class Name:
    """A name without its number, so `stem` is "Cor" for either letter."""

    stem: str
    kind: Kind
    likeness: float = 1.0
    why: str = ""

    def books(self, number: int | None) -> list[Book]:
        """With no number, "John" is the gospel and "Corinthians" is both letters."""
        family = _families()[self.stem]
        if number is None:
            return [book for book in family if book.osis == self.stem] or family
        return [book for book in family if book.osis == f"{number}{self.stem}"]

    @property
    def numbered(self) -> bool:
        return len(_families()[self.stem]) > 1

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
    sound = _sound(letters)
    rough = [
        (
            Indel.normalized_similarity(letters, name),
            max(map(Indel.normalized_similarity, sound, name_sound)),
            name,
        )
        for name, name_sound in _sounds().items()
    ]
    rough = sorted(rough, key=lambda row: row[0] + row[1], reverse=True)[:SHORTLIST]
    if rough[0][0] + rough[0][1] < 2 * LEAST_LIKENESS:
        return ()
    terra = {match.text: match for match in _memory().query(letters, rule="extended", top=len(_sounds()))}
    best: dict[str, Name] = {}
    for spelling, sounding, name in rough:
        match, stem = terra[name], _full_names()[name]
        # Terra's hash metric is noise between unequal texts, which keeps a near miss below about 0.8.
        likeness = 0.4 * spelling + 0.4 * sounding + 0.2 * min(1.0, match.winner_pct / 0.8)
        why = (
            f'"{heard}" is like {name}: spelling {spelling:.2f}, sound {sounding:.2f}, '
            f"Terra extended {match.winner_pct:.2f} (lev {match.lev_pct:.2f}, tri {match.tri_pct:.2f}, "
            f"poly2 {match.poly2_pct:.2f})"
        )
        if likeness >= LEAST_LIKENESS and (stem not in best or likeness > best[stem].likeness):
            best[stem] = Name(stem, "alike", likeness, why)
    return tuple(sorted(best.values(), key=lambda name: -name.likeness))


def terra_scores(heard: str, stem: str) -> str:
    """How a listed mishearing compares with the book's own name."""
    matches = _memory().query(heard, rule="extended", top=len(_sounds()))
    match = next(match for match in matches if _full_names()[match.text] == stem)
    return (
        f'"{heard}" is a known mishearing of {match.text}: Terra extended {match.winner_pct:.2f} '
        f"(lev {match.lev_pct:.2f}, tri {match.tri_pct:.2f}, poly2 {match.poly2_pct:.2f})"
    )


def begun(letters: str) -> list[Name]:
    """The names that begin so, for someone who types."""
    stems = dict.fromkeys(stem for name, stem in _full_names().items() if name.startswith(letters))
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
def _full_names() -> dict[str, str]:
    return {
        name.replace(" ", ""): stem
        for stem, lists in table("books").items()
        for name in entries(",".join(lists.get(kind, "") for kind in ("names", "common", "said")))
    }


@cache
def _sounds() -> dict[str, tuple[str, str]]:
    return {name: _sound(name) for name in _full_names()}


def _sound(letters: str) -> tuple[str, str]:
    """Two keys, because Metaphone hears "sh" in "Hosia", and vowels are what recognisers miss most."""
    return jellyfish.metaphone(letters), re.sub("[aeiouy]+", "a", letters)


@cache
def _memory() -> Memory:
    return Memory.from_texts(list(_full_names()))

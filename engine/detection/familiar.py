"""How well known each verse is."""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from versecue.engine.bible.books import BY_OSIS
from versecue.engine.bible.reference import VERSE_COUNT, Ref

BOOK_LEVELS = {"often": 0.15, "most": 0.3}
VERSE_LEVELS = {"known": 0.7, "famous": 1.0}


@cache
def familiarities() -> NDArray[np.float32]:
    """From 0 to 1, by Ref.index."""
    data = tomllib.loads((files(__package__) / "familiar.toml").read_text("utf-8"))
    levels = np.zeros(VERSE_COUNT, np.float32)
    for name, level in BOOK_LEVELS.items():
        for book in map(BY_OSIS.__getitem__, data["books"][name].split()):
            first = Ref(book, 1, 1).index
            levels[first : first + sum(book.verse_counts)] = level
    for name, level in VERSE_LEVELS.items():
        for osis, listing in data[name].items():
            for chapter, verses in (span.split(":") for span in listing.split()):
                ends = [Ref(BY_OSIS[osis], int(chapter), int(verse)).index for verse in verses.split("-")]
                levels[ends[0] : ends[-1] + 1] = level
    return levels


def familiarity(ref: Ref) -> float:
    return float(familiarities()[ref.index])

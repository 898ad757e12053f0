"""Verses as people describe them: by their subject, or by their gist in plain words."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from versecue.engine.bible.reference import Ref


class Description(NamedTuple):
    text: str
    verses: tuple[int, ...]  # each a Ref.index, the likeliest first


class Likeness(NamedTuple):
    """How near in meaning some words are to the Bible and to its descriptions, as cosines."""

    verses: list[tuple[Ref, float]]  # only the nearest, best first
    gists: NDArray[np.float32]  # in the order of gists()
    topics: NDArray[np.float32]  # in the order of topics()


@cache
def gists() -> list[Description]:
    return [
        Description(text.strip(), (Ref.from_osis(f"{book}.{place.replace(':', '.')}").index,))
        for book, table in _tables("gists.toml").items()
        for place, texts in table.items()
        for text in texts.split(";")
    ]


@cache
def topics() -> list[Description]:
    return [
        Description(name.strip(), tuple(Ref.from_osis(osis).index for osis in verses.split()))
        for table in _tables("topics.toml").values()
        for names, verses in table.items()
        for name in names.split(",")
    ]


def _tables(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / name).read_text("utf-8"))

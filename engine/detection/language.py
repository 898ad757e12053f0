"""A language's words, read from data so that the grammar holds none."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any


def data_file(name: str) -> str:
    return (files(__package__) / "english" / name).read_text("utf-8")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(data_file(f"{name}.toml"))


def entries(listing: str) -> list[str]:
    """The phrases of a comma-separated list."""
    return [" ".join(entry.split()) for entry in listing.split(",") if entry.strip()]


class Phrases:
    """A set of phrases to look for in a run of plain words."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {tuple(phrase.split()) for phrase in phrases}
        self._longest = max(map(len, self._phrases), default=0)
        self._beginnings = {phrase[:size] for phrase in self._phrases for size in range(1, len(phrase))}

    def __contains__(self, word: str) -> bool:
        return (word,) in self._phrases

    def opening(self, words: Sequence[str]) -> int:
        """The length of the longest phrase that the words begin with, or 0."""
        sizes = range(min(self._longest, len(words)), 0, -1)
        return next((size for size in sizes if tuple(words[:size]) in self._phrases), 0)

    def closing(self, words: Sequence[str]) -> int:
        """The length of the longest phrase that the words end with, or 0."""
        sizes = range(min(self._longest, len(words)), 0, -1)
        return next((size for size in sizes if tuple(words[-size:]) in self._phrases), 0)

    def unfinished(self, words: Sequence[str]) -> bool:
        """Whether more words could make these a phrase."""
        return tuple(words) in self._beginnings

    def within(self, words: Sequence[str]) -> bool:
        return any(self.opening(words[start : start + self._longest]) for start in range(len(words)))


@cache
def phrases(name: str) -> Phrases:
    """One list of phrases.toml."""
    return Phrases(entries(table("phrases")[name]))

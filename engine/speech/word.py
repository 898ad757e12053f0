"""A word as one pass heard it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start_s: float  # from the start of the window
    end_s: float
    sure: float  # the probability of its least likely piece, spelling aside
    unprompted: float  # the log probability of its first piece, had there been no prompt
    rivals: tuple[str, ...] = ()  # how else it might have begun
    openings: Mapping[str, float] = field(default_factory=dict)  # log probabilities of the watched words

    @property
    def plain(self) -> str:
        return plain(self.text)

    def earlier(self, seconds: float) -> "Word":
        return replace(self, start_s=self.start_s - seconds, end_s=self.end_s - seconds)


def plain(text: str) -> str:
    """Lower case, with no punctuation; "Twenty-eight," becomes "twenty eight"."""
    return " ".join(re.findall(r"\w+", text.lower().replace("'", "")))


def respelt(words: Sequence[Word], texts: Sequence[str]) -> list[Word]:
    """No more texts than words, in their place. The last lasts to the end of them."""
    new = [replace(word, text=text) for word, text in zip(words, texts, strict=False)]
    return [*new[:-1], replace(new[-1], end_s=words[-1].end_s)]

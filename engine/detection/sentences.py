"""Settled words gathered into sentences, however the transcript was cut."""

from collections.abc import Sequence

from versecue.engine.events import Transcript

LONGEST_SENTENCE = 60


class Sentences:
    def __init__(self) -> None:
        self._words: list[str] = []
        self._said = ""

    def add(self, word: str, t: float, ends: bool) -> list[Transcript]:
        self._words.append(word)
        return self.end(t) if ends or len(self._words) >= LONGEST_SENTENCE else []

    def end(self, t: float) -> list[Transcript]:
        words, self._words, self._said = self._words, [], ""
        return [Transcript(t, " ".join(words), final=True)] if words else []

    def so_far(self, tentative: Sequence[str], t: float) -> list[Transcript]:
        said, self._said = self._said, " ".join([*self._words, *tentative])
        return [Transcript(t, self._said, final=False)] if self._said != said else []

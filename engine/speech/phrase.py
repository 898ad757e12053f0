"""One stretch of speech, heard again and again until each word has settled."""

import os
from collections.abc import Sequence

import numpy as np

from versecue.engine.speech.heard import Expectation
from versecue.engine.speech.sound import RATE, Sound
from versecue.engine.speech.whisper import Whisper, Word, plain

STYLE = (
    os.environ.get("STYLE")
    or "Habakkuk, Zephaniah. First Thessalonians four three. Psalm one twenty one, verse two."
)
PROMPTED_WORDS = 10
OVERLAP_WORDS = 3
OVERLAP_S = 0.8
LONGEST_S = 8.0
WHOLE_AFTER_S = 0.19
MARGIN_S = 0.24
SURE = 0.7
TOKENS_PER_S = 6
DEBUG = os.environ.get("DEBUG")


class Phrase:
    def __init__(self, whisper: Whisper, lead_in: Sound, before: Sequence[str]) -> None:
        self._whisper = whisper
        self._window = lead_in
        self._kept: list[Word] = []
        self._open: list[Word] = []
        self.said = list(before)
        self.quiet_s = 0.0
        self.unheard_s = 0.0
        self.in_reference = False

    @property
    def tentative(self) -> tuple[str, ...]:
        return tuple(word.text for word in self._open)

    @property
    def is_heard_out(self) -> bool:
        return self.quiet_s - self.unheard_s >= WHOLE_AFTER_S

    def add(self, frame: Sound, voiced: bool) -> None:
        self._window = np.concatenate([self._window, frame])
        self.unheard_s += len(frame) / RATE
        self.quiet_s = 0.0 if voiced else self.quiet_s + len(frame) / RATE

    def listen(self, expectation: Expectation) -> tuple[str, ...]:
        earlier = self._open
        self._read(expectation)
        seconds = len(self._window) / RATE
        count = 0
        for at, word in enumerate(self._open):
            agreed = at < len(earlier) and earlier[at].plain == word.plain
            whole = self.quiet_s >= WHOLE_AFTER_S or (
                at + 1 < len(self._open) and word.end_s <= seconds - MARGIN_S
            )
            if not (whole and (agreed or word.sure >= SURE or word.end_s < seconds - 1.5)):
                break
            count += 1
        return self._settle(count)

    def close(self, expectation: Expectation) -> tuple[str, ...]:
        if not self.is_heard_out:
            self._read(expectation)
        return self._settle(len(self._open))

    def _read(self, expectation: Expectation) -> None:
        self.unheard_s = 0.0
        encoded = self._whisper.encode(self._window)
        earlier = self.said[: len(self.said) - len(self._kept)][-PROMPTED_WORDS:]
        new_s = encoded.seconds - (self._kept[-1].end_s if self._kept else 0)
        reading = self._whisper.read(
            encoded,
            " ".join([STYLE, *earlier]),
            [word.text for word in self._kept],
            4 + int(new_s * TOKENS_PER_S),
        )
        if DEBUG:
            print(
                f"   {encoded.seconds:.2f} q{self.quiet_s:.2f} ns{reading.no_speech:.2f}",
                " ".join(
                    f"{'|' * (i == len(self._kept))}{w.text}@{w.end_s:.2f}/{w.sure:.1f}"
                    for i, w in enumerate(reading.words)
                ),
            )
        self._open = [
            word
            for word in reading.words[len(self._kept) :]
            if word.plain and word.start_s < encoded.seconds - self.quiet_s
        ]

    def _settle(self, count: int) -> tuple[str, ...]:
        settled, self._open = self._open[:count], self._open[count:]
        self._kept += settled
        self.said += [word.text for word in settled]
        first = len(self._kept) - OVERLAP_WORDS
        cut = self._kept[first].start_s if first > 0 else 0.0
        if len(self._window) / RATE - cut > LONGEST_S:
            cut, first = len(self._window) / RATE - 2, len(self._kept)
        if cut:
            self._window = self._window[round(cut * RATE) :]
            self._kept = [Word(w.text, w.start_s - cut, w.end_s - cut, w.sure) for w in self._kept[first:]]
        return tuple(word.text for word in settled)

"""One stretch of speech, heard again and again until each word has settled.

The window holds the open words and the last few settled ones. Those are forced on the decoder, so that a cut
which falls inside a word can spoil only what is already decided.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np

from versecue.engine.detection.numbers import is_round, numerals
from versecue.engine.speech import citation
from versecue.engine.speech.heard import Expectation
from versecue.engine.speech.invention import without_inventions
from versecue.engine.speech.prompt import prompt_for
from versecue.engine.speech.sound import RATE, Sound
from versecue.engine.speech.whisper import Encoded, Whisper
from versecue.engine.speech.word import Word, plain, respelt

BREATH_S = 0.19  # after this much quiet the last word is whole
FULL_STOP_S = 0.3
MARGIN_S = 0.2  # without quiet, this much sound must follow it: "six" may be becoming "sixteen"
SURE = 0.7  # a word this likely needs no second pass
SURE_NUMBER, SURE_ONLY_NUMBER = 0.85, 0.5  # with and without another number for a rival
GUESS = 0.08
OVERDUE_S = 1.8  # more passes will not make a word any surer
OVERLAP_WORDS, OVERLAP_IN_REFERENCE = 3, 5
LONGEST_S = 8.0
LEFT_OF_LONGEST_S = 2.0
NEW_VOICE_S = 0.25  # this much holds a word
UNEXPLAINED_S = 1.0  # Whisper has stopped early, as it likes to at a full stop
TOKENS_PER_S = 6
REMEMBERED_WORDS = 16
SPARE_TOKENS = 4
SCORING_PROMPT = "Bible, chapter two, verse one."


class Phrase:
    def __init__(self, whisper: Whisper, lead_in: Sound, before: Sequence[str]) -> None:
        self._whisper = whisper
        self._window = lead_in
        self._kept: list[Word] = []  # settled, and still in the window
        self._open: list[Word] = []
        self._voiced: list[bool] = []  # for each of the window's last frames
        self._frame_s = 0.0
        self.said = list(before)
        self.quiet_s = 0.0
        self.unheard_s = 0.0

    @property
    def tentative(self) -> tuple[str, ...]:
        return tuple(word.text for word in self._open)

    @property
    def outlook(self) -> tuple[str, ...]:
        """None after "twenty": half of "eight" sounds like "and", which would put verse twenty up."""
        return () if self.said and is_round(plain(self.said[-1])) else self.tentative

    @property
    def is_heard_out(self) -> bool:
        """The last pass had all of the voice, and a breath after it."""
        return self.quiet_s - self.unheard_s >= BREATH_S

    @property
    def ends_in_doubt(self) -> bool:
        """A number waits for a second opinion, which is worth a pass even though nothing more was said."""
        return self.in_reference and any(map(citation.is_number, self._open))

    @property
    def in_reference(self) -> bool:
        """Detection cannot know this of a name that is misheard and not yet mended."""
        words = [*self._kept, *self._open][-4:]
        return bool(words) and (citation.is_name(words[-1]) or citation.find(words, 0) is not None)

    @property
    def ends_in_numbers(self) -> bool:
        last = plain(" ".join([*self.said[-2:], *self.tentative][-2:])).split()
        return any(word in citation.NUMBERED or word in numerals().cardinals for word in last)

    def add(self, frame: Sound, voiced: bool) -> None:
        self._window = np.concatenate([self._window, frame])
        self._voiced.append(voiced)
        self._frame_s = len(frame) / RATE
        self.unheard_s += self._frame_s
        self.quiet_s = 0.0 if voiced else self.quiet_s + self._frame_s

    def listen(self, expectation: Expectation) -> tuple[str, ...]:
        """One pass; gives the words that it settled."""
        earlier = [word.plain for word in self._open]
        named = self._read(expectation)
        self._drop_false_stops()
        return self._settle(max(named, self._count_ripe(earlier, named)))

    def close(self, expectation: Expectation) -> tuple[str, ...]:
        if not self.is_heard_out:
            self._read(expectation)
        while self._open and self._open[-1].sure < GUESS:  # a cough, or a page turning
            self._open.pop()
        return self._settle(len(self._open))

    @property
    def _seconds(self) -> float:
        return len(self._window) / RATE

    def _voice_after(self, words: Sequence[Word]) -> float:
        frames = round((self._seconds - (words[-1].end_s if words else 0.0)) / self._frame_s)
        return sum(self._voiced[-frames:]) * self._frame_s if frames > 0 else 0.0

    def _read(self, expectation: Expectation) -> int:
        """Gives how many of the open words end in a name that has been checked against the sound."""
        self.unheard_s = 0.0
        encoded = self._whisper.encode(self._window)
        prompt = prompt_for(expectation, self.said[: len(self.said) - len(self._kept)])
        self._open = []
        self._go_on(encoded, prompt)
        if self._open and self._voice_after(self._open) > UNEXPLAINED_S:
            self._go_on(encoded, prompt)

        words, first = [*self._kept, *self._open], len(self._kept)
        found = citation.find(words, first)
        if not found and self.quiet_s >= BREATH_S:
            found = citation.before_pause(words, first)
        if not found or not (found.complete or self.quiet_s >= BREATH_S):
            return 0
        score = partial(self._whisper.likelihood, encoded, SCORING_PROMPT)
        if not (better := citation.mended(words, found, expectation.books, score)):
            return found.numbers_at - first
        # A name's first syllable may have settled as a word ("have a cook"); the name then follows it.
        same = next((at for at, text in enumerate(better[:first]) if text != words[at].text), first)
        same = min(same, len(better) - 1)
        self._kept = self._kept[:same]
        self._open = [*respelt(words[same : found.numbers_at], better[same:]), *words[found.numbers_at :]]
        return len(better) - same

    def _go_on(self, encoded: Encoded, prompt: str) -> None:
        """Add what follows the words so far to the open ones."""
        given = [*self._kept, *self._open]
        voice_s = self._voice_after(given)
        most_tokens = SPARE_TOKENS + int(voice_s * TOKENS_PER_S)
        go_on = bool(given) and voice_s >= NEW_VOICE_S
        words = self._whisper.read(encoded, prompt, [word.text for word in given], most_tokens, go_on)
        said = without_inventions(words, len(given), prompt, self._seconds - self.quiet_s)
        self._open += [word for word in said if word.plain]

    def _drop_false_stops(self) -> None:
        """Whisper ends any window with a full stop, and strews them in references: "verse fifty. One"."""
        for at, (word, after) in enumerate(zip_longest(self._open, self._open[1:])):
            joined = after and citation.is_part(after) and after.start_s - word.end_s < FULL_STOP_S
            marks = "." if citation.is_part(word) and (joined or not after or is_round(word.plain)) else ""
            if word.plain.title() in citation.ORDINALS and (marks or word.text.islower()):
                marks += ","  # "look at first, John four"
            self._open[at] = replace(word, text=word.text.rstrip(marks))

    def _count_ripe(self, earlier: Sequence[str], named: int) -> int:
        words, breath = self._open, self.quiet_s >= BREATH_S
        count = named
        for at, word in enumerate(words[named:], named):
            age_s = self._seconds - word.end_s
            whole = breath or (at + 1 < len(words) and age_s >= MARGIN_S)
            agreed = word.plain in earlier[max(0, at - 1) : at + 2]
            sure = word.sure >= _least_sureness(word)
            if not (whole and (sure or agreed or age_s > OVERDUE_S)):
                break
            count += 1
        return count if breath else max(named, min(count, self._first_of_possible_name()))

    def _first_of_possible_name(self) -> int:
        """Words stay open while numbers could still show them to be a book's name."""
        words, first = [*self._kept, *self._open], len(self._kept)
        found = citation.find(words, first)
        if found and found.complete:
            return len(self._open)
        at = end = found.numbers_at if found else len(words) - 1
        while at > max(first, end - citation.LONGEST_NAME) and citation.could_begin_name(words[at - 1]):
            if citation.is_number(words[at - 1]) or self._seconds - words[at - 1].end_s > OVERDUE_S:
                break
            at -= 1
        return at - first

    def _settle(self, count: int) -> tuple[str, ...]:
        settled, self._open = self._open[:count], self._open[count:]
        self._kept += settled
        self.said = [*self.said[-REMEMBERED_WORDS:], *(word.text for word in settled)]
        first = len(self._kept) - (OVERLAP_IN_REFERENCE if self.in_reference else OVERLAP_WORDS)
        if self._kept and not self._open and not settled and self._voice_after(self._kept) > UNEXPLAINED_S:
            self._cut(self._kept[-1].end_s, len(self._kept))  # it will not go on from these words
        elif first > 0:
            self._cut(self._kept[first].start_s, first)
        if self._seconds > LONGEST_S:  # a voice, or a hum like one, in which no word settles
            settled += self._open
            self.said += self.tentative
            heard_s = max((word.end_s for word in [*self._kept, *self._open]), default=0.0)
            self._open = []
            self._cut(max(heard_s, self._seconds - LEFT_OF_LONGEST_S), len(self._kept))
        return tuple(word.text for word in settled)

    def _cut(self, seconds: float, first_kept: int) -> None:
        seconds = min(max(seconds, 0.0), self._seconds)
        self._window = self._window[round(seconds * RATE) :]
        self._voiced = self._voiced[-round(LONGEST_S * 2 / self._frame_s) :]
        self._kept = [word.earlier(seconds) for word in self._kept[first_kept:]]
        self._open = [word.earlier(seconds) for word in self._open]


def _least_sureness(word: Word) -> float:
    if not citation.is_number(word):
        return SURE
    return SURE_NUMBER if numerals().cardinals.keys() & set(word.rivals) - {word.plain} else SURE_ONLY_NUMBER

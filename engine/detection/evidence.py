"""What a match is worth, given where the sermon is and what the last words have already explained.

Everything is in the aligner's unit. A match's score and its bonus must add up to the bar.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from versecue.engine.detection.aligner import Match
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.context import FAMOUS, Context
from versecue.engine.detection.mood import Mood
from versecue.engine.detection.wording import small_stems

BAR = 29.0
CLEAR_LEAD = 3.0
CORRECTION = 8.0  # words that the verse in hand lacks, which prove another
# Head starts, by where a verse lies from the one in hand.
IN_HAND, NEXT, SOON, JUST_BEFORE, SAME_CHAPTER = 17.0, 12.0, 10.0, 8.0, 6.0
AFTER_QUOTATION = 0.75  # their share, when nobody asked for the passage
LOCK_HALF_LIFE_S = 240.0
# For the opening of the next verse: straight after this one, less for each word between, or after a comment.
TURN_AT_END, PER_WORD_BETWEEN, TURN_LATER = 9.0, 0.6, 4.0
IN_ANNOUNCED_RANGE = 3.0  # gained by a next verse inside it, and lost by one beyond it
FROM_THE_START, WHOLE_VERSE, ANNOUNCED_QUOTE = 2.0, 5.0, 3.0
FEW_WORDS, SMALL_TALK, IN_PRAYER, AWAY_FROM_READING = 3.0, 6.0, 7.0, 4.0
NEARBY_VERSES = 3
OPENING_WORDS = 3
READING_WORDS = 5  # the reader is still at it if the verse matched this recently
SMALL_TALK_WORDS = 7
MEMORY_WORDS = 128


@dataclass(slots=True)
class Spoken:
    text: str  # empty for the second half of a contraction
    stem: str
    gain: float
    explained: bool = False  # by a verse already chosen


@dataclass(frozen=True, slots=True)
class Candidate:
    match: Match
    bonus: float


class Evidence:
    def __init__(self, concordance: Concordance, context: Context, mood: Mood) -> None:
        self._concordance = concordance
        self._context = context
        self._mood = mood
        self._spoken: deque[Spoken] = deque(maxlen=MEMORY_WORDS)
        self._count = 0
        self._reading: Match | None = None
        self._turning_at = 0  # when the words last fitted the opening of the next verse

    @property
    def reading(self) -> Match | None:
        """The latest match of the verse in hand."""
        place, reading = self._context.place, self._reading
        return reading if place and reading and reading.index == place.index else None

    def add(self, word: Spoken) -> None:
        self._spoken.append(word)
        self._count += 1

    def words(self, began: int, ended: int) -> list[Spoken]:
        """By their count, both ends included."""
        oldest = self._count - len(self._spoken) + 1
        return [self._spoken[at - oldest] for at in range(max(began, oldest), ended + 1)]

    def accept(self, match: Match) -> None:
        """Its words are this verse's, and no longer speak for another."""
        self._reading = match
        for word in self._shared(match):
            word.explained = True

    def explained_share(self, words: int) -> float:
        last = self.words(self._count - words + 1, self._count)
        return sum(word.gain for word in last if word.explained) / max(1.0, sum(word.gain for word in last))

    def head_starts(self, t: float) -> NDArray[np.float32]:
        context = self._context
        head_starts = context.head_starts(t)
        for place in context.places(t):
            lock = 0.5 + 0.5 * 0.5 ** ((t - context.used_at) / LOCK_HALF_LIFE_S)
            lock *= 1 if place == context.opened == context.place else AFTER_QUOTATION
            first = place.chapter_start.index
            end = (place.chapter_end.step(1) or place.chapter_end).index + 1  # a reading may run on
            away = np.arange(first, end) - place.index
            near = np.select(
                [away == 0, away == 1, (away > 0) & (away <= 1 + NEARBY_VERSES), abs(away) <= NEARBY_VERSES],
                [IN_HAND, NEXT, SOON, JUST_BEFORE],
                SAME_CHAPTER,
            )
            general = head_starts[first:end]
            head_starts[first:end] = np.maximum(general, lock * near + 0.3 * np.minimum(general, FAMOUS))
        return head_starts

    def candidate(self, match: Match, head_start: float, t: float) -> Candidate:
        place, reading = self._context.place, self.reading
        bonus = head_start - IN_PRAYER * self._mood.praying(t)
        bonus += FROM_THE_START * (match.skipped <= 1 and match.matched > 2)
        bonus += WHOLE_VERSE * (match.matched >= 0.85 * match.length)
        if not place or abs(match.index - place.index) > NEARBY_VERSES:
            bonus += ANNOUNCED_QUOTE * self._mood.quoting(match.ended - match.began + 1)
            bonus -= SMALL_TALK * self._small_talk(match)
            if reading and reading.left >= OPENING_WORDS and match.began - reading.ended <= READING_WORDS:
                bonus -= AWAY_FROM_READING * (place == self._context.opened)
        elif reading and match.index == place.index + 1 and place.step(1):
            bonus += self._turn(match, reading)
            if max(match.skipped, match.began - reading.ended) < OPENING_WORDS:
                self._turning_at = match.ended
        expected = head_start >= IN_HAND or bonus >= head_start + TURN_LATER
        expected &= match.matched >= OPENING_WORDS or bool(self._telling(match))
        return Candidate(match, bonus - FEW_WORDS * (match.matched <= OPENING_WORDS and not expected))

    def total(self, candidate: Candidate) -> float:
        """Explained words do not count again, unless the rest prove that their verse was the wrong one."""
        match, reading = candidate.match, self.reading
        own = match.score - sum(word.gain for word in self._shared(match) if word.explained)
        overlaps = reading is not None and reading.ended >= match.began and not self._context.read_on
        if reading and match.index != reading.index + 1:  # a parallel may hold two of these verses in one
            overlaps &= match.ended > self._turning_at
        if reading and overlaps and min(own, match.score - reading.score) >= CORRECTION:
            own = max(own, match.score - CLEAR_LEAD)
        return own + candidate.bonus

    def _small_talk(self, match: Match) -> bool:
        """ "When I was a child" opens a verse, and a great many stories."""
        return match.matched < SMALL_TALK_WORDS and len(self._telling(match)) < 2

    def _telling(self, match: Match) -> set[str]:
        return {word.stem for word in self._shared(match)} - small_stems()

    def _turn(self, match: Match, reading: Match) -> float:
        """The next verse is likeliest where the words heard since this one fill the gap between them."""
        between, unread = match.began - reading.ended - 1, reading.left + match.skipped
        if between < 0:
            return 0.0
        context, bonus = self._context, 0.0
        if (passage := context.passage) and passage.first != passage.last:
            bonus = IN_ANNOUNCED_RANGE if match.index <= passage.last.index else -IN_ANNOUNCED_RANGE
        if unread <= 3 * OPENING_WORDS and abs(between - unread) <= OPENING_WORDS:
            share = 1 if context.opened == context.place else AFTER_QUOTATION
            return bonus + share * (TURN_AT_END - PER_WORD_BETWEEN * max(between, unread))
        finished = reading.left <= max(OPENING_WORDS, reading.length // 4)
        return TURN_LATER * (finished and match.skipped < OPENING_WORDS)

    def _shared(self, match: Match) -> list[Spoken]:
        tokens = self._concordance.verse_tokens(match.translation, match.index)
        stems = {self._concordance.stems[token] for token in tokens.tolist()}
        return [word for word in self.words(match.began, match.ended) if word.stem in stems]

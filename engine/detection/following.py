"""Readings and quotations: which verse the speaker's words are, and when that is sure enough."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Ref
from versecue.engine.detection.aligner import Aligner, Match
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.context import Context, chapter_of, either
from versecue.engine.detection.mood import Mood
from versecue.engine.detection.proposal import SURE, Proposal
from versecue.engine.detection.wording import fold

# Evidence, in the aligner's unit. A match's score and its verse's head start must add up to the bar.
BAR = 33.0
SPREAD = 4.5  # evidence that multiplies the odds by e
LEAST_OFFERED = 22.0
CLEAR_LEAD = 3.0
BEYOND_WAITING = 20.0  # over the bar: the rivals are parallels, and no later word is likely to part them
CORRECTION = 8.0  # words that the verse in hand lacks, which prove another
IN_USE = 12.0  # a score that shows the verse in hand is still being read
# Head starts, by where a verse lies from the one in hand.
NEXT_AT_END, NEXT, SOON, JUST_BEFORE, SAME_CHAPTER = 24.0, 19.0, 13.0, 11.0, 9.0
AFTER_QUOTATION = 0.8  # their share, when nobody asked for the passage
LOCK_HALF_LIFE_S = 240.0
# Adjustments.
FROM_THE_START, WHOLE_VERSE, ANNOUNCED_QUOTE = 2.0, 5.0, 3.0
IN_PRAYER, AWAY_FROM_READING, MID_VERSE_TURN = 7.0, 4.0, 4.0
READING_WORDS = 5  # the reader is at it if the verse matched this recently
ENDED_WORDS = 3
MEMORY_WORDS = 128
SOON_VERSES = 3


@dataclass(slots=True)
class _Spoken:
    text: str  # empty for the second half of a contraction
    stem: str
    gain: float
    explained: bool = False  # by a verse already chosen


@dataclass(frozen=True, slots=True)
class _Candidate:
    match: Match
    bonus: float  # its head start and adjustments


class Follower:
    def __init__(self, library: Library, concordance: Concordance, context: Context, mood: Mood) -> None:
        self._names = [translation.name for translation in library.translations]
        self._concordance = concordance
        self._context = context
        self._mood = mood
        self._aligner = Aligner(concordance)
        self._spoken: deque[_Spoken] = deque(maxlen=MEMORY_WORDS)
        self._candidates: dict[int, _Candidate] = {}  # each verse's best, until its words end
        self._reading: Match | None = None  # the latest of the verse in hand

    @property
    def stirring(self) -> bool:
        """Whether the last words begin to look like a verse other than the one in hand."""
        return any(
            self._evidence(each) > BAR - 12 and each.match.score > 10 for each in self._candidates.values()
        )

    @property
    def near_turn(self) -> bool:
        reading = self._current()
        return reading is not None and reading.left <= 2 and self._aligner.count - reading.ended <= 4

    def explained_share(self, words: int) -> float:
        """Of the last words' worth, the part that chosen verses account for."""
        last = list(self._spoken)[-words:]
        return sum(word.gain for word in last if word.explained) / max(1.0, sum(word.gain for word in last))

    def hear(self, text: str, t: float) -> list[Proposal]:
        proposals = []
        for stem in fold(text):
            head_starts = self._head_starts(t)
            matches = self._aligner.hear(stem, head_starts)
            self._spoken.append(_Spoken(text, stem, self._aligner.gain))
            text = ""
            proposals += self._weigh(matches, head_starts, t)
            proposals += self._conclude(t, self._aligner.count - ENDED_WORDS)
        return proposals

    def pause(self, t: float) -> list[Proposal]:
        return self._conclude(t, self._aligner.count)

    def _current(self) -> Match | None:
        place, reading = self._context.place, self._reading
        return reading if place and reading and reading.index == place.index else None

    def _head_starts(self, t: float) -> NDArray[np.float32]:
        general = self._context.head_starts(t)
        near = np.zeros_like(general)
        reading = self._current()
        at_end = reading and reading.left <= max(2, reading.length // 5)
        just_now = reading and self._aligner.count - reading.ended <= 2 * READING_WORDS
        for place in reversed(self._context.places(t)):
            lock = 0.5 + 0.5 * 0.5 ** ((t - self._context.used_at) / LOCK_HALF_LIFE_S)
            if place != self._context.opened or place != self._context.place:
                lock *= 1 if place == self._context.place and at_end and just_now else AFTER_QUOTATION
            at, passage = place.index, self._context.passage or chapter_of(place)
            near[place.chapter_start.index : place.chapter_end.index + 1] = SAME_CHAPTER * lock
            near[max(place.chapter_start.index, at - SOON_VERSES) : at] = JUST_BEFORE * lock
            near[at + 1 : min(at + 1 + SOON_VERSES, max(place.chapter_end, passage.last).index + 1)] = (
                SOON * lock
            )
            near[at] = NEXT * lock
            if place.step(1):
                turning = place == self._context.place and at_end and just_now
                near[at + 1] = (NEXT_AT_END if turning else NEXT) * lock
        return np.maximum(general, either(np.minimum(general, 4), near))

    def _weigh(self, matches: list[Match], head_starts: NDArray[np.float32], t: float) -> list[Proposal]:
        place, proposals = self._context.place, []
        for match in matches:
            candidate = _Candidate(match, float(head_starts[match.index]) + self._adjustment(match, t))
            if place and match.index == place.index:
                proposals += self._read_on(candidate, t)
            elif match.score + candidate.bonus >= LEAST_OFFERED - 2:
                known = self._candidates.get(match.index)
                if not known or match.score >= known.match.score or match.began > known.match.ended:
                    self._candidates[match.index] = candidate
        ranked = self._ranked()
        if ranked and ranked[0].match.ended == self._aligner.count:
            evidence = self._evidence(ranked[0])
            if evidence >= BAR + BEYOND_WAITING or (evidence >= BAR and not self._rivals(ranked)):
                return self._choose(ranked, t)
        return proposals

    def _read_on(self, candidate: _Candidate, t: float) -> list[Proposal]:
        match, before = candidate.match, self._current()
        onward = before is not None and match.progress > before.progress and match.score >= IN_USE / 2
        if match.score < IN_USE and not onward:
            return []
        self._explain(match)
        self._reading = match
        if match.score + candidate.bonus < BAR:
            return []
        self._context.move(Ref.at(match.index), t)
        return [self._proposal(match, match.score + candidate.bonus, t, following=True)]

    def _adjustment(self, match: Match, t: float) -> float:
        place, reading = self._context.place, self._current()
        nearby = place is not None and abs(match.index - place.index) <= SOON_VERSES
        points = FROM_THE_START * (match.skipped <= 1 and match.matched > 2)
        points += WHOLE_VERSE * (match.matched >= 0.85 * match.length)
        points += ANNOUNCED_QUOTE * (not nearby and self._mood.quoting(match.ended - match.began + 1))
        points -= IN_PRAYER * self._mood.praying(t)
        points -= MID_VERSE_TURN * (nearby and match.skipped > 6)
        if reading and not nearby and match.began - reading.ended <= READING_WORDS and reading.left > 2:
            points -= AWAY_FROM_READING
        return points

    def _evidence(self, candidate: _Candidate) -> float:
        """Words that a chosen verse accounts for do not count again, unless the rest prove it was wrong."""
        match = candidate.match
        stems = self._stems_of(match)
        shared = sum(word.gain for word in self._span(match) if word.explained and word.stem in stems)
        own = match.score - shared
        return (match.score - CLEAR_LEAD if shared and own >= CORRECTION else own) + candidate.bonus

    def _ranked(self) -> list[_Candidate]:
        return sorted(self._candidates.values(), key=lambda each: (-self._evidence(each), each.match.index))

    def _rivals(self, ranked: list[_Candidate]) -> list[_Candidate]:
        best = ranked[0]
        return [
            each
            for each in ranked[1:]
            if self._evidence(best) - self._evidence(each) < CLEAR_LEAD
            and each.match.ended > best.match.began
        ]

    def _conclude(self, t: float, ended_by: int) -> list[Proposal]:
        """Decide on the candidates whose words have stopped coming."""
        ranked = self._ranked()
        over = [each for each in ranked if each.match.ended <= ended_by]
        if not over:
            return []
        best, evidence = over[0], self._evidence(over[0])
        if best is ranked[0] and evidence >= BAR and len(self._rivals(ranked)) <= SOON_VERSES:
            return self._choose(ranked, t)
        for each in over:
            del self._candidates[each.match.index]
        if best is not ranked[0] or evidence < LEAST_OFFERED:
            return []
        rivals = self._rivals(ranked)
        doubt = math.log(1 + len(rivals)) * SPREAD / 2
        return [
            self._proposal(each.match, min(BAR - 1, self._evidence(each) - doubt), t)
            for each in [best, *rivals[:1]]
        ]

    def _choose(self, ranked: list[_Candidate], t: float) -> list[Proposal]:
        best, context = ranked[0].match, self._context
        ref, evidence = Ref.at(best.index), self._evidence(ranked[0])
        following = any(ref in chapter_of(place) or ref == place.step(1) for place in context.places(t))
        proposals = [self._proposal(best, evidence, t, following)]
        for each in ranked[1:]:
            parallel = each.match.score >= 0.9 * best.score >= BAR / 2 and each.match.ended > best.began
            if parallel and not following and len(proposals) < SOON_VERSES:
                why = f"its wording is also that of {ref.label}"
                snippet = proposals[0].snippet
                proposals.append(
                    Proposal(Ref.at(each.match.index), "quotation", 0.5, snippet, why, offer_only=True)
                )
        self._candidates.clear()
        self._explain(best)
        if not self._mood.singing(t):
            self._reading = best
            context.move(ref, t)
        return proposals

    def _span(self, match: Match) -> list[_Spoken]:
        offset = self._aligner.count - len(self._spoken) + 1
        return [self._spoken[at - offset] for at in range(max(match.began, offset), match.ended + 1)]

    def _stems_of(self, match: Match) -> set[str]:
        tokens = self._concordance.verse_tokens(match.translation, match.index)
        return {self._concordance.stems[token] for token in tokens.tolist()}

    def _explain(self, match: Match) -> None:
        stems = self._stems_of(match)
        for word in self._span(match):
            word.explained |= word.stem in stems

    def _proposal(self, match: Match, evidence: float, t: float, following: bool = False) -> Proposal:
        odds = SURE / (1 - SURE) * math.exp(min(20.0, (evidence - BAR) / SPREAD))
        name, singing = self._names[match.translation], self._mood.singing(t)
        why = f"{match.matched} of its {match.length} words in the {name} were heard"
        why += ", during a song" if singing else ", in the passage being read" if following else ""
        exact = match.matched >= max(8, 0.9 * (match.ended - match.began + 1))
        return Proposal(
            Ref.at(match.index),
            "reading" if following else "quotation",
            min(0.99, odds / (1 + odds)),
            " ".join(word.text for word in self._span(match) if word.text),
            why,
            offer_only=singing,
            progress=match.progress,
            translation=name if exact else "",
        )

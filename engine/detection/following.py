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
from versecue.engine.detection.context import FAMOUS, Context, chapter_of
from versecue.engine.detection.mood import Mood
from versecue.engine.detection.proposal import SURE, Proposal
from versecue.engine.detection.wording import fold, small_stems

# Evidence, in the aligner's unit. A match's score and its verse's head start must add up to the bar.
BAR = 29.0
SPREAD = 3.0  # evidence that multiplies the odds by e
LEAST_OFFERED = 24.5
LEAST_OFFERED_SCORE = 14.0  # a head start alone is no reason to offer a verse
CLEAR_LEAD = 3.0
BEYOND_WAITING = 20.0  # over the bar: the rivals are parallels, and no later word is likely to part them
CORRECTION = 8.0  # words that the verse in hand lacks, which prove another
IN_USE = 10.0  # a score that shows the verse in hand is still being read
# Head starts, by where a verse lies from the one in hand.
IN_HAND = 17.0
NEXT = 12.0
SOON = 10.0
JUST_BEFORE = 8.0
SAME_CHAPTER = 6.0
AFTER_QUOTATION = 0.75  # their share, when nobody asked for the passage
LOCK_HALF_LIFE_S = 240.0
# For the opening words of the next verse: right after the end of this one, and after a comment.
TURN_AT_END = 9.0
TURN_LATER = 4.0
OPENING_WORDS = 3
# Other adjustments.
FROM_THE_START = 2.0
WHOLE_VERSE = 5.0
ANNOUNCED_QUOTE = 3.0
SMALL_TALK = 6.0
IN_PRAYER = 7.0
AWAY_FROM_READING = 4.0
READING_WORDS = 5  # the reader is at it if the verse matched this recently
ENDED_WORDS = 3
MEMORY_WORDS = 128
SOON_VERSES = 3
MOST_PARALLELS = 2
PARALLEL = 0.5  # the confidence of a verse with the same words as the one chosen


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


def _same_words(match: Match, other: Match) -> bool:
    return match.score >= other.score - 1.5 and match.ended > other.began + 1


def _echoes(match: Match, in_hand: Match | None) -> bool:
    """Whether the verse in hand fits the same few words as well, as when it is quoted again."""
    return in_hand is not None and match.matched <= OPENING_WORDS and in_hand.score >= match.score - 1


class Follower:
    def __init__(self, library: Library, concordance: Concordance, context: Context, mood: Mood) -> None:
        self._names = [translation.name for translation in library.translations]
        self._concordance = concordance
        self._context = context
        self._mood = mood
        self._aligner = Aligner(concordance)
        self._spoken: deque[_Spoken] = deque(maxlen=MEMORY_WORDS)
        self._candidates: dict[int, _Candidate] = {}  # each verse's best, until its words end
        self._latest: list[Match] = []  # all that end on the last word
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
            self._latest = self._aligner.hear(stem, head_starts)
            self._spoken.append(_Spoken(text, stem, self._aligner.gain))
            text = ""
            proposals += self._weigh(head_starts, t)
            proposals += self._conclude(t, self._aligner.count - ENDED_WORDS)
        return proposals

    def pause(self, t: float) -> list[Proposal]:
        return self._conclude(t, self._aligner.count)

    def _current(self) -> Match | None:
        place, reading = self._context.place, self._reading
        return reading if place and reading and reading.index == place.index else None

    def _head_starts(self, t: float) -> NDArray[np.float32]:
        context = self._context
        head_starts = context.head_starts(t)
        for place in context.places(t):
            lock = 0.5 + 0.5 * 0.5 ** ((t - context.used_at) / LOCK_HALF_LIFE_S)
            lock *= 1 if place == context.opened == context.place else AFTER_QUOTATION
            first = place.chapter_start.index
            end = (place.chapter_end.step(1) or place.chapter_end).index + 1  # a reading may run on
            away = np.arange(first, end) - place.index
            near = np.select(
                [away == 0, away == 1, (away > 0) & (away <= 1 + SOON_VERSES), abs(away) <= SOON_VERSES],
                [IN_HAND, NEXT, SOON, JUST_BEFORE],
                SAME_CHAPTER,
            )
            general = head_starts[first:end]
            head_starts[first:end] = np.maximum(general, lock * near + 0.3 * np.minimum(general, FAMOUS))
        return head_starts

    def _weigh(self, head_starts: NDArray[np.float32], t: float) -> list[Proposal]:
        place, proposals, in_hand = self._context.place, [], None
        for match in self._latest:
            head_start = float(head_starts[match.index])
            if match.score + head_start < BAR / 2:
                continue
            candidate = _Candidate(match, head_start + self._adjustment(match, t))
            if place and match.index == place.index:
                proposals += self._read_on(candidate, t)
                in_hand = match
            elif match.score + candidate.bonus >= LEAST_OFFERED - 2:
                known = self._candidates.get(match.index)
                if not known or match.score >= known.match.score or match.began > known.match.ended:
                    self._candidates[match.index] = candidate
        ranked = self._ranked()
        if ranked and ranked[0].match.ended == self._aligner.count and not _echoes(ranked[0].match, in_hand):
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
        return [
            self._proposal(
                match, match.score + candidate.bonus, t, self._context.opened == self._context.place
            )
        ]

    def _adjustment(self, match: Match, t: float) -> float:
        place, reading = self._context.place, self._current()
        nearby = place is not None and abs(match.index - place.index) <= SOON_VERSES
        points = FROM_THE_START * (match.skipped <= 1 and match.matched > 2)
        points += WHOLE_VERSE * (match.matched >= 0.85 * match.length)
        points += ANNOUNCED_QUOTE * (not nearby and self._mood.quoting(match.ended - match.began + 1))
        points -= IN_PRAYER * self._mood.praying(t)
        points -= SMALL_TALK * (
            not nearby and match.matched < 2 * OPENING_WORDS + 1 and self._small_talk(match)
        )
        at_it = reading is not None and match.began - reading.ended <= READING_WORDS
        if place and reading and match.index == place.index + 1 and place.step(1):
            points += self._turn(match, reading)
        elif reading and at_it and not nearby and reading.left > 2:
            points -= AWAY_FROM_READING
        return points

    def _small_talk(self, match: Match) -> bool:
        """ "When I was a child" opens a verse, and a great many stories."""
        stems = self._stems_of(match) - small_stems()
        return len({word.stem for word in self._span(match)} & stems) < 2

    def _turn(self, match: Match, reading: Match) -> float:
        """The next verse is likeliest where the words heard since this one fill the gap between them."""
        between, unread = match.began - reading.ended - 1, reading.left + match.skipped
        if between >= 0 and unread <= 3 * OPENING_WORDS and abs(between - unread) <= OPENING_WORDS:
            asked = self._context.opened == self._context.place
            return (TURN_AT_END - 0.6 * max(between, unread)) * (1 if asked else AFTER_QUOTATION)
        finished = reading.left <= max(OPENING_WORDS, reading.length // 4)
        return TURN_LATER * (finished and match.skipped < OPENING_WORDS and between >= 0)

    def _evidence(self, candidate: _Candidate) -> float:
        """Words that a chosen verse accounts for do not count again, unless the rest prove it was wrong."""
        match, reading = candidate.match, self._current()
        explained = [word for word in self._span(match) if word.explained]
        stems = self._stems_of(match) if explained else set()
        own = match.score - sum(word.gain for word in explained if word.stem in stems)
        if (
            reading
            and explained
            and match.score >= reading.score + CORRECTION
            and reading.ended >= match.began
        ):
            return match.score - CLEAR_LEAD + candidate.bonus if own >= CORRECTION else own + candidate.bonus
        return own + candidate.bonus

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
        if best is ranked[0] and evidence >= BAR and len(self._rivals(ranked)) <= MOST_PARALLELS + 1:
            return self._choose(ranked, t)
        for each in over:
            del self._candidates[each.match.index]
        if best is not ranked[0] or evidence < LEAST_OFFERED or best.match.score < LEAST_OFFERED_SCORE:
            return []
        rivals = self._rivals(ranked)
        doubt = math.log(1 + len(rivals)) * SPREAD / 2
        return [
            self._proposal(each.match, min(BAR - 1, self._evidence(each) - doubt), t)
            for each in [best, *rivals[:1]]
        ]

    def _choose(self, ranked: list[_Candidate], t: float) -> list[Proposal]:
        context, evidence = self._context, self._evidence(ranked[0])
        others = [match for match in self._latest if match.index not in self._candidates]
        matches = [*(each.match for each in ranked), *others]
        best = self._in_open_book(matches, t)
        ref = Ref.at(best.index)
        following = any(ref in chapter_of(place) or ref == place.step(1) for place in context.places(t))
        proposals = [self._proposal(best, evidence, t, following)]
        parallels = [match for match in matches if match is not best and _same_words(match, best)]
        why = f"its wording is also that of {ref.label}"
        for match in [] if following or best.score < BAR / 2 else parallels[:MOST_PARALLELS]:
            proposals.append(
                Proposal(
                    Ref.at(match.index), "quotation", PARALLEL, proposals[0].snippet, why, offer_only=True
                )
            )
        self._candidates.clear()
        self._explain(best)
        if not self._mood.singing(t):
            self._reading = best
            context.move(ref, t)
        return proposals

    def _in_open_book(self, matches: list[Match], t: float) -> Match:
        """Of verses with the same words, the one where the sermon is, however famous the others."""
        best, books = matches[0], [place.book for place in self._context.places(t)]
        if self._context.noted(Ref.at(best.index)) or self._context.aside_at(t):
            return best
        same = (each for each in matches if _same_words(each, best))
        return next((each for each in same if Ref.at(each.index).book in books[:1]), best)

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

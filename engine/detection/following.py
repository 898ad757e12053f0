"""Readings and quotations: which verse the speaker's words are, and when that is sure enough."""

import math
from collections import deque
from collections.abc import Sequence

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Ref
from versecue.engine.detection.aligner import Aligner, Match
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.context import Context, chapter_of
from versecue.engine.detection.evidence import (
    BAR,
    CLEAR_LEAD,
    FROM_THE_START,
    IN_HAND,
    OPENING_WORDS,
    Candidate,
    Evidence,
    Spoken,
)
from versecue.engine.detection.mood import Mood
from versecue.engine.detection.proposal import SURE, Proposal
from versecue.engine.detection.wording import fold

SPREAD = 3.0  # evidence that multiplies the odds by e
LEAST_KEPT, LEAST_OFFERED = 22.5, 24.5
SOME_WORDS = 14.0  # a score below this leans on its head start, which is no reason to offer a verse
IN_USE = 10.0  # a score that shows the verse in hand is still being read
BEYOND_WAITING = 20.0  # over the bar: the rivals are parallels, and no later word is likely to part them
SAME_WORDS = 1.5
ENDED_WORDS = 3
REFRAIN_VERSES = 6
MOST_PARALLELS = 2
PARALLEL = 0.5  # the confidence of a verse with the same words as the one chosen


class Follower:
    def __init__(self, library: Library, concordance: Concordance, context: Context, mood: Mood) -> None:
        self._names = [translation.name for translation in library.translations]
        self._concordance = concordance
        self._context = context
        self._mood = mood
        self._aligner = Aligner(concordance)
        self.evidence = Evidence(concordance, context, mood)
        self._candidates: dict[int, Candidate] = {}  # each verse's best, until its words end
        self._chosen: deque[Ref] = deque(maxlen=REFRAIN_VERSES)
        self._latest: list[Match] = []  # all that end on the last word

    @property
    def stirring(self) -> bool:
        """Whether the last words begin to look like a verse other than the one in hand."""
        return any(each.match.score > IN_USE for each in self._candidates.values())

    @property
    def near_turn(self) -> bool:
        reading = self.evidence.reading
        return bool(reading and reading.left < OPENING_WORDS and self._aligner.count - reading.ended <= 4)

    def hear(self, text: str, t: float) -> list[Proposal]:
        proposals = []
        for at, stem in enumerate(fold(text)):
            head_starts = self.evidence.head_starts(t)
            self._latest = self._aligner.hear(stem, head_starts)
            self.evidence.add(Spoken("" if at else text, stem, self._aligner.gain))
            promising = [each for each in self._latest if each.score + head_starts[each.index] >= BAR / 2]
            candidates = [
                self.evidence.candidate(each, float(head_starts[each.index]), t) for each in promising
            ]
            proposals += self._weigh(candidates, t)
            proposals += self._conclude(t, self._aligner.count - ENDED_WORDS)
        return proposals

    def foresee(self, tentative: Sequence[str], t: float) -> list[Proposal]:
        """Words that are exactly what comes next on the page need not wait to settle."""
        place, reading, count = self._context.place, self.evidence.reading, self._aligner.count
        if (
            not place
            or not reading
            or not self.near_turn
            or place != self._context.opened
            or not place.step(1)
        ):
            return []
        stems = [
            *(word.stem for word in self.evidence.words(reading.ended + 1, count)),
            *fold(" ".join(tentative)),
        ]
        for translation in range(len(self._names)):
            verse = self._concordance.verse_tokens(translation, place.index + 1).tolist()
            opening = [self._concordance.stems[token] for token in verse[:OPENING_WORDS]]
            if opening and any(stems[at : at + len(opening)] == opening for at in range(reading.left + 2)):
                match = Match(
                    place.index + 1,
                    translation,
                    IN_USE,
                    len(opening),
                    count,
                    count,
                    0,
                    len(verse),
                    len(verse),
                )
                return self._choose([Candidate(match, IN_HAND)], t, BAR + SPREAD)
        return []

    def pause(self, t: float) -> list[Proposal]:
        return self._conclude(t, self._aligner.count)

    def _weigh(self, candidates: list[Candidate], t: float) -> list[Proposal]:
        place, proposals, in_hand = self._context.place, [], None
        for candidate in candidates:
            match, known = candidate.match, self._candidates.get(candidate.match.index)
            if place and match.index == place.index:
                proposals, in_hand = self._read_on(candidate, t), match
            elif match.score + candidate.bonus >= LEAST_KEPT and (
                not known or match.score >= known.match.score or match.began > known.match.ended
            ):
                self._candidates[match.index] = candidate
        ranked = self._ranked()
        if ranked and ranked[0].match.ended == self._aligner.count and not _echoes(ranked[0].match, in_hand):
            total = self.evidence.total(ranked[0])
            if total >= BAR + BEYOND_WAITING * bool(self._rivals(ranked)):
                return self._choose(ranked, t, total)
        return proposals

    def _read_on(self, candidate: Candidate, t: float) -> list[Proposal]:
        match, before, context = candidate.match, self.evidence.reading, self._context
        onward = before is not None and match.progress > before.progress
        if match.score < (IN_USE / 2 if onward else IN_USE):
            return []
        self.evidence.accept(match)
        self._mood.hear_verse_word(t)
        if (total := match.score + candidate.bonus) < BAR:
            return []
        following = context.opened == context.place
        context.move(Ref.at(match.index), t)
        return [self._proposal(match, total, t, following)]

    def _ranked(self) -> list[Candidate]:
        return sorted(
            self._candidates.values(), key=lambda each: (-self.evidence.total(each), each.match.index)
        )

    def _rivals(self, ranked: list[Candidate]) -> list[Candidate]:
        best, least = ranked[0].match, self.evidence.total(ranked[0]) - CLEAR_LEAD
        close = (
            each for each in ranked[1:] if self.evidence.total(each) > least or _refrain(each.match, best)
        )
        return [each for each in close if each.match.ended > best.began]

    def _conclude(self, t: float, ended_by: int) -> list[Proposal]:
        """Decide on the candidates whose words have stopped coming."""
        if all(each.match.ended > ended_by for each in self._candidates.values()):
            return []
        ranked = self._ranked()
        best, total, rivals = ranked[0].match, self.evidence.total(ranked[0]), self._rivals(ranked)
        if best.ended <= ended_by and total >= BAR and len(rivals) <= MOST_PARALLELS + 1:
            return self._choose(ranked, t, total)
        self._candidates = {
            index: each for index, each in self._candidates.items() if each.match.ended > ended_by
        }
        if best.ended > ended_by or total < LEAST_OFFERED or best.score < SOME_WORDS:
            return []
        doubt = math.log(1 + len(rivals)) * SPREAD / 2
        offers = [ranked[0], *rivals[:1]]
        return [
            self._proposal(each.match, min(BAR - 1, self.evidence.total(each) - doubt), t) for each in offers
        ]

    def _choose(self, ranked: list[Candidate], t: float, total: float) -> list[Proposal]:
        best, places = ranked[0].match, self._context.places(t)
        others = [*(each.match for each in ranked[1:]), *self._latest]
        same = {
            each.index: each
            for each in (best, *others)
            if best.score >= SOME_WORDS and _same_words(each, best)
        }
        if places and ranked[0].bonus < IN_HAND and not self._context.noted(Ref.at(best.index)):
            # Of verses with the same words, the one where the sermon is, however famous the others.
            best = next((each for each in same.values() if Ref.at(each.index).book == places[0].book), best)
        if (place := self._context.place) and self._context.read_on and best.index < place.index:
            # A reader who has been going forward has come to a refrain, and not gone back to it.
            onward = (index for index in same if 0 < index - place.index <= REFRAIN_VERSES)
            best = same.get(min(onward, default=best.index), best)
        ref = Ref.at(best.index)
        following = any(ref in chapter_of(place) or ref == place.step(1) for place in places)
        if places and ref == places[0].step(1) and ref not in self._chosen:
            self._mood.hear_new_verse()
        self._chosen.append(ref)
        chosen = self._proposal(best, total, t, following)
        parallels = [] if following else [Ref.at(index) for index in same if index != best.index]
        self._candidates.clear()
        self.evidence.accept(best)
        if not self._mood.singing(t):
            self._context.move(ref, t)
        why = f"its wording is also that of {ref.label}"
        offers = (
            Proposal(each, "quotation", PARALLEL, chosen.snippet, why, offer_only=True) for each in parallels
        )
        return [chosen, *offers][: 1 + MOST_PARALLELS]

    def _proposal(self, match: Match, total: float, t: float, following: bool = False) -> Proposal:
        odds = SURE / (1 - SURE) * math.exp(min(20.0, (total - BAR) / SPREAD))
        name, singing = self._names[match.translation], self._mood.singing(t)
        why = f"{match.matched} of its {match.length} words in the {name} were heard"
        why += ", during a song" if singing else ", in the passage being read" if following else ""
        word_for_word = match.matched >= max(8, 0.9 * (match.ended - match.began + 1))
        return Proposal(
            Ref.at(match.index),
            "reading" if following else "quotation",
            min(0.99, odds / (1 + odds)),
            " ".join(word.text for word in self.evidence.words(match.began, match.ended) if word.text),
            why,
            offer_only=singing,
            progress=match.progress,
            translation=name if word_for_word else "",
        )


def _same_words(match: Match, other: Match) -> bool:
    return match.score >= other.score - SAME_WORDS and match.ended > other.began + 1


def _refrain(match: Match, other: Match) -> bool:
    """The same words further on in the passage, where a reader is as likely to be."""
    return 0 < match.index - other.index <= REFRAIN_VERSES and match.score >= other.score - FROM_THE_START


def _echoes(match: Match, in_hand: Match | None) -> bool:
    """Whether the verse in hand fits the same few words as well, as when it is quoted again."""
    return in_hand is not None and match.matched <= OPENING_WORDS and in_hand.score >= match.score - 1

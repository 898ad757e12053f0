"""Verses put in other words. The embedder runs elsewhere; this chooses its input and weighs its answer."""

import math
from collections import deque
from collections.abc import Callable, Sequence

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Ref
from versecue.engine.detection.context import FAMOUS, Context
from versecue.engine.detection.language import phrases
from versecue.engine.detection.proposal import Proposal
from versecue.engine.detection.wording import fold, plain_words, small_stems

FEWEST_WORDS, MOST_WORDS, STRIDE_WORDS = 6, 26, 13
EVEN_ODDS = 0.86  # a likeness, with its bonuses, that is as often right as wrong
SPREAD = 0.06
EXPECTED_BONUS, SHARED_WORDS_BONUS, LEAD_BONUS = 0.16, 0.16, 0.5
MOST_CONFIDENCE = 0.75
LEAST_CONFIDENCE = 0.15
MOST_OFFERS = 2
MOST_WAITING = 4


class Paraphrases:
    def __init__(self, context: Context, already_read: Callable[[int], bool]) -> None:
        self._already_read = already_read
        self._context = context
        self._words: deque[str] = deque(maxlen=MOST_WORDS)
        self._unasked = 0
        self._due: deque[str] = deque(maxlen=MOST_WAITING)

    def hear(self, text: str) -> None:
        self._words.append(text)
        self._unasked += 1
        if len(self._words) == MOST_WORDS and self._unasked >= STRIDE_WORDS:
            self._ask()

    def sentence_ended(self) -> None:
        """A very short sentence runs on into the next."""
        if len(self._words) >= FEWEST_WORDS:
            self.pause()
            self._words.clear()

    def pause(self) -> None:
        if len(self._words) >= FEWEST_WORDS and self._unasked:
            self._ask()

    def query(self) -> str | None:
        return self._due.popleft() if self._due else None

    def weigh(
        self, query: str, nearest: Sequence[tuple[Ref, float]], library: Library, t: float
    ) -> list[Proposal]:
        if len(nearest) < 2:
            return []
        head_starts, said = self._context.head_starts(t), _content(query)
        crowd = nearest[-1][1]
        proposals = []
        for ref, cosine in nearest:
            wordings = (_content(translation.text(ref) or "") for translation in library.translations)
            shared = max(len(said & words) for words in wordings)
            likeness = (
                cosine
                + LEAD_BONUS * (cosine - crowd)
                + EXPECTED_BONUS * min(1.0, float(head_starts[ref.index]) / FAMOUS)
                + SHARED_WORDS_BONUS * min(1.0, (shared - 2) / 4)
            )
            confidence = MOST_CONFIDENCE / (1 + math.exp((EVEN_ODDS - likeness) / SPREAD))
            if confidence >= LEAST_CONFIDENCE:
                why = f"the meaning is close (cosine {cosine:.2f}), with {shared} words in common"
                proposals.append(Proposal(ref, "semantic", confidence, query, why, offer_only=True))
        proposals.sort(key=lambda proposal: -proposal.confidence)
        return [each for each in proposals[:MOST_OFFERS] if each.confidence >= 0.9 * proposals[0].confidence]

    def _ask(self) -> None:
        words = list(self._words)
        for end in range(2, min(6, len(words) - FEWEST_WORDS + 2)):  # "Jesus said," is not part of the verse
            if phrases("quoting").closing(plain_words(" ".join(words[:end]))):
                words = words[end:]
                break
        self._unasked = 0
        if not self._already_read(len(words)):
            self._due.append(" ".join(words))


def _content(text: str) -> set[str]:
    return set(fold(text)) - small_stems()

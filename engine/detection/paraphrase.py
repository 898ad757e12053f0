"""Verses put in other words. The embedder runs elsewhere; this chooses its input and weighs its answer."""

import math
from collections import deque
from collections.abc import Callable

from versecue.engine.bible.reference import Ref
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.context import FAMOUS, Context
from versecue.engine.detection.familiar import familiarity
from versecue.engine.detection.language import phrases
from versecue.engine.detection.proposal import Proposal
from versecue.engine.detection.wording import fold, plain_words, small_stems
from versecue.engine.meaning.descriptions import Likeness, gists

FEWEST_WORDS, MOST_WORDS, STRIDE_WORDS = 6, 26, 13
NEIGHBOURS = 40  # verses asked of the index; the last of them shows what a chance likeness is worth
NEAREST_GISTS = 10
# Log-odds that a verse is meant, from a logistic fit to paraphrases and to ordinary preaching.
BASE = -8.2
PER_COSINE_ABOVE_CROWD = 17.7
PER_GIST_ABOVE_CROWD = 13.0
EXPECTED = 2.8  # for a famous verse, or one that the sermon points to
PER_SHARED_RARITY = 0.38
ANNOUNCED = 0.5  # after "Jesus said"
PER_WORD_SHORT, FULL_WORDS = 0.39, 13  # a few words are like some verse by chance
SYNONYM_SHARE = 0.8
MOST_SHARED_RARITY = 20.0
SPREAD = 1.5
MOST_CONFIDENCE = 0.75
LEAST_CONFIDENCE = 0.15
MOST_OFFERS = 2
MOST_WAITING = 4
AGAIN_S, SURER = 300.0, 0.12


class Paraphrases:
    def __init__(self, context: Context, already_read: Callable[[int], bool]) -> None:
        self._already_read = already_read
        self._context = context
        self._words: deque[str] = deque(maxlen=MOST_WORDS)
        self._unasked = 0
        self._offered: dict[Ref, tuple[float, float]] = {}  # confidence and time
        self._due: deque[str] = deque(maxlen=MOST_WAITING)

    def hear(self, text: str) -> None:
        self._words.append(text)
        self._unasked += 1
        if len(self._words) == MOST_WORDS and self._unasked >= STRIDE_WORDS:
            self._ask()

    def hear_reference(self) -> None:
        """Its name and numbers would match the wrong verses."""
        self._words.clear()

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

    def weigh(self, query: str, likeness: Likeness, concordance: Concordance, t: float) -> list[Proposal]:
        head_starts, said = self._context.head_starts(t), _rarities(query, concordance)
        base = BASE + ANNOUNCED * phrases("quoting").within(plain_words(query))
        base -= PER_WORD_SHORT * max(0, FULL_WORDS - len(query.split()))
        crowd, cosines = likeness.verses[-1][1], dict(likeness.verses)
        gist_cosines = _nearest_gists(likeness, crowd)
        proposals = []
        for ref in cosines | gist_cosines:
            cosine, gist = cosines.get(ref, crowd), gist_cosines.get(ref, crowd)
            verse = (
                concordance.verse_tokens(row, ref.index).tolist() for row in range(len(concordance.starts))
            )
            tokens = set().union(*verse)
            shared = [max(word[token] for token in both) for word in said if (both := word.keys() & tokens)]
            odds = (
                base
                + PER_COSINE_ABOVE_CROWD * (cosine - crowd)
                + PER_GIST_ABOVE_CROWD * (gist - crowd)
                + EXPECTED * max(familiarity(ref), min(0.7, float(head_starts[ref.index]) / FAMOUS))
                + PER_SHARED_RARITY * min(MOST_SHARED_RARITY, math.fsum(shared))
            )
            confidence = MOST_CONFIDENCE / (1 + math.exp(-odds / SPREAD))
            if confidence >= LEAST_CONFIDENCE:
                cosine = max(cosine, gist)
                why = f"the meaning is close (cosine {cosine:.2f}), with {len(shared)} words in common"
                proposals.append(Proposal(ref, "semantic", confidence, query, why, offer_only=True))
        proposals.sort(key=lambda proposal: -proposal.confidence)
        best = [each for each in proposals[:MOST_OFFERS] if each.confidence >= 0.9 * proposals[0].confidence]
        return [each for each in best if self._is_fresh(each, t)]

    def _is_fresh(self, proposal: Proposal, t: float) -> bool:
        """A sermon's theme would bring the same verse up every minute."""
        self._offered = {ref: offer for ref, offer in self._offered.items() if t - offer[1] < AGAIN_S}
        if proposal.confidence < self._offered.get(proposal.ref, (0.0, 0.0))[0] + SURER:
            return False
        self._offered[proposal.ref] = proposal.confidence, t
        return True

    def _ask(self) -> None:
        self._unasked = 0
        if not self._already_read(len(self._words)):
            self._due.append(" ".join(self._words))


def _nearest_gists(likeness: Likeness, least: float) -> dict[Ref, float]:
    """A verse with several gists has its best."""
    nearest = likeness.gists.argsort(kind="stable")[-NEAREST_GISTS:]
    return {
        Ref.at(gists()[at].verses[0]): float(likeness.gists[at])
        for at in nearest
        if likeness.gists[at] > least
    }


def _rarities(text: str, concordance: Concordance) -> list[dict[int, float]]:
    """For each word, its token and its synonyms': from 0 for a common one to 5 for a rare one."""

    def rarity(token: int) -> float:
        return min(5.0, max(0.0, -math.log(concordance.chance[token]) - 4))

    words = []
    for stem in sorted(set(fold(text)) - small_stems()):
        words.append({token: SYNONYM_SHARE * rarity(token) for token in concordance.synonyms(stem)})
        if token := concordance.token_of.get(stem):
            words[-1][token] = rarity(token)
    return words

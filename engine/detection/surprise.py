"""How surprising each word would be from a preacher who is quoting nothing."""

import math
from collections import Counter, deque
from functools import cache

import numpy as np
from numpy.typing import NDArray

from versecue.engine.detection.concordance import BREAK, Concordance
from versecue.engine.detection.language import entries, table
from versecue.engine.detection.wording import fold

# The chance of a word is a mix of five guesses.
WORD_SHARE = 0.30  # its frequency
TOPIC_SHARE = 0.06  # its frequency in this sermon
EVERYDAY_PAIR_SHARE = 0.34  # English, after the word before
PAIR_SHARE = 0.15  # the Bible, after the word before
TRIPLE_SHARE = 0.15  # the Bible, after the two before
PARALLELS = 2  # verses that may share a wording before it counts as a formula
TOPIC_WORDS = 400
LEAST_GAIN, MOST_GAIN = 0.3, 8.5
MATCH_COST = 0.5  # even a true quotation does not match at every word
STOCK_SHARE = 0.2


class Surprise:
    def __init__(self, concordance: Concordance) -> None:
        self._text = concordance
        self._stems = ("", "")
        self._topic: deque[int] = deque()
        self._topic_counts: Counter[int] = Counter()
        self.pairs = np.zeros(0, np.int32)  # where the last word follows the one before it

    def hear(self, stem: str) -> float:
        """What a verse gains by having this word next, in natural logarithms."""
        text, own = self._text, PARALLELS * len(self._text.starts)
        two_back, before, token = (text.token_of.get(each, BREAK) for each in (*self._stems, stem))
        stock = not _stock_runs().isdisjoint([(*self._stems, stem), (self._stems[1], stem)])
        pairs_before, self.pairs = len(self.pairs), self._pairs(before, token)
        self._stems = self._stems[1], stem
        if token == BREAK:
            return MOST_GAIN
        triples = int(np.count_nonzero(text.tokens[self.pairs - 2] == two_back)) if two_back else 0
        chance = (
            WORD_SHARE * float(text.chance[token])
            + TOPIC_SHARE * max(0, self._topic_counts[token] - 1) / TOPIC_WORDS
            + EVERYDAY_PAIR_SHARE * text.chance_after(before, token)
            + PAIR_SHARE * max(0, len(self.pairs) - own) / (own + len(text.places(before)))
            + TRIPLE_SHARE * max(0, triples - own) / (own + pairs_before)
        )
        self._remember(token)
        gain = min(MOST_GAIN, max(LEAST_GAIN, -math.log(chance) - MATCH_COST))
        return gain * STOCK_SHARE if stock else gain

    def _remember(self, token: int) -> None:
        self._topic.append(token)
        self._topic_counts[token] += 1
        if len(self._topic) > TOPIC_WORDS:
            self._topic_counts[self._topic.popleft()] -= 1

    def _pairs(self, first: int, second: int) -> NDArray[np.int32]:
        """Looked up from the rarer of the two."""
        if BREAK in (first, second):
            return self.pairs[:0]
        firsts, seconds = self._text.places(first), self._text.places(second)
        if len(firsts) < len(seconds):
            seconds = firsts + 1
            return seconds.compress(self._text.tokens[seconds] == second)
        return seconds.compress(self._text.tokens[seconds - 1] == first)


@cache
def _stock_runs() -> frozenset[tuple[str, ...]]:
    """The first two words of each stock phrase, and every three."""
    folded = (fold(phrase) for phrase in entries(table("wording")["stock"]))
    return frozenset(
        tuple(stems[max(0, end - 3) : end]) for stems in folded for end in range(2, len(stems) + 1)
    )

"""A run of entries with their precomputed columns, and the search of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from versecue.engine.terra.bits import agreement, bit_columns
from versecue.engine.terra.edits import Edits
from versecue.engine.terra.forms import canonical, without_punctuation
from versecue.engine.terra.ranking import (
    BASE64,
    BYTES,
    LEV,
    POLY2,
    ROWS,
    TRI,
    WINNER,
    Rule,
    Scores,
    best_first,
    winners,
)
from versecue.engine.terra.trigrams import Trigrams, count_grams

SAMPLE = 256  # entries scored in full to learn how good a contender must be


@dataclass(frozen=True, slots=True)
class Probe:
    """A query in the shapes that the metrics need."""

    plain: str
    bits: NDArray[np.uint64]
    grams: Counter[int]

    @classmethod
    def of(cls, text: str) -> "Probe":
        form = canonical(text)
        plain = without_punctuation(form)
        return cls(plain, bit_columns([form]), count_grams(plain))


class Shard:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = sorted(texts)  # so that position is the last tie-break
        forms = [canonical(text) for text in self._texts]
        plains = [without_punctuation(form) for form in forms]
        self._bits = bit_columns(forms)
        self._edits = Edits(plains)
        self._trigrams = Trigrams(plains)

    def best(self, probe: Probe, rule: Rule, top: int, rivals: Scores) -> tuple[list[str], Scores]:
        """The best `top` texts and their scores, bar any that cannot beat the best so far, `rivals`."""
        scores = np.empty((ROWS, len(self._texts)))
        scores[BYTES : BASE64 + 1] = agreement(self._bits, probe.bits)
        scores[TRI], scores[POLY2] = self._trigrams.similarity(probe.grams)
        contenders = self._contenders(probe, rule, top, rivals, scores)
        exact = self._exact(probe, rule, scores, contenders)
        order = best_first(exact, top)
        return [self._texts[entry] for entry in contenders[order]], exact[:, order]

    def _contenders(
        self, probe: Probe, rule: Rule, top: int, rivals: Scores, scores: Scores
    ) -> NDArray[np.intp]:
        """The entries that are worth an edit distance, which is the costly metric."""
        sample = max(top, SAMPLE)
        if len(self._texts) <= sample:
            return np.arange(len(self._texts))
        # Rounding keeps order, so a ceiling on one metric gives a ceiling on the winner.
        scores[LEV] = self._edits.ceilings(probe.plain)
        ceilings = winners(scores, rule)
        if rivals.shape[1] < top:
            sampled = self._exact(probe, rule, scores, np.argpartition(ceilings, -sample)[-sample:])
            rivals = sampled[:, best_first(sampled, top)]
        last = rivals[:, -1]
        may_win_a_tie = (ceilings == last[WINNER]) & (scores[LEV] >= last[LEV])
        return np.flatnonzero((ceilings > last[WINNER]) | may_win_a_tie)

    def _exact(self, probe: Probe, rule: Rule, scores: Scores, entries: NDArray[np.intp]) -> Scores:
        exact = scores.take(entries, axis=1)
        exact[LEV] = self._edits.similarity(probe.plain, entries)
        exact[WINNER] = winners(exact, rule)
        return exact

"""A run of entries with their precomputed columns, and the search of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from versecue.engine.terra.bits import agreement, bit_columns
from versecue.engine.terra.forms import canonical, without_punctuation
from versecue.engine.terra.ranking import (
    BASE64,
    BYTES,
    LEV,
    POLY2,
    TRI,
    WINNER,
    Rule,
    Scores,
    best_first,
    nth_highest,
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
        self._trigrams = Trigrams(plains)
        self._plains = np.array(plains, object)
        self._lengths = np.array([len(plain) for plain in plains])

    def best(self, probe: Probe, rule: Rule, top: int, floor: float) -> tuple[list[str], Scores]:
        """The best `top` texts and their scores, leaving out any that cannot reach `floor`."""
        scores = np.empty((7, len(self._texts)))
        scores[BYTES : BASE64 + 1] = agreement(self._bits, probe.bits)
        scores[TRI], scores[POLY2] = self._trigrams.similarity(probe.grams)
        # Edit distance is the costly metric, and is at least the difference in length. Rounding keeps
        # order, so these winners are ceilings: an entry whose ceiling is under the floor cannot place.
        scores[LEV] = self._lev_pct(probe, self._lengths, abs(self._lengths - len(probe.plain)))
        ceilings = winners(scores, rule)
        sample = max(top, SAMPLE)
        if not floor and len(ceilings) > sample:
            likeliest = np.argpartition(ceilings, -sample)[-sample:]
            floor = nth_highest(self._exact(probe, rule, scores, likeliest)[WINNER], top)
        contenders = np.flatnonzero(ceilings >= floor)
        exact = self._exact(probe, rule, scores, contenders)
        order = best_first(exact, top)
        return [self._texts[entry] for entry in contenders[order]], exact[:, order]

    def _exact(self, probe: Probe, rule: Rule, scores: Scores, entries: NDArray[np.intp]) -> Scores:
        distances = cdist([probe.plain], self._plains[entries].tolist(), scorer=Levenshtein.distance)[0]
        exact = scores.take(entries, axis=1)
        exact[LEV] = self._lev_pct(probe, self._lengths[entries], distances)
        exact[WINNER] = winners(exact, rule)
        return exact

    @staticmethod
    def _lev_pct(
        probe: Probe, lengths: NDArray[np.int64], distances: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        return 1 - distances / np.maximum(lengths, max(len(probe.plain), 1))

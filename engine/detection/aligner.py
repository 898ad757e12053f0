"""A running local alignment of the words heard against every verse of every translation.

Scores are log-likelihood ratios: how much better "this verse is being said" explains the words than
"this is ordinary preaching" does. A word earns its surprise, so stock wording earns little.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from versecue.engine.detection.concordance import BREAK, Concordance
from versecue.engine.detection.surprise import Surprise

MOST_TRACKS = 700
MOST_SKIPPED = 8  # words of the verse
MOST_INSERTED = 8  # words of the speaker
# A gap costs to open, for each further word, and for each word by which the two sides differ.
GAP_OPEN = 3.0
GAP_WIDEN = 0.7
GAP_SKEW = 0.3
RARE_PLACES = 700  # a word, or a pair, this rare starts a track wherever it stands
EXPECTED = 7.5  # with this head start, any word of a verse starts a track
NEAR_SHARE = 0.55  # of a word's gain, for one that only sounds, or means, nearly the same
NEAR_LIKENESS = 0.74
TOP_VERSES = 10

TRACK = np.dtype(
    [
        ("place", np.int32),  # of the last word matched
        ("score", np.float32),
        ("first", np.int32),  # place of the first
        ("began", np.int64),  # count of words heard at the first
        ("matched", np.int16),
        ("idle", np.int16),  # words heard since the last
    ]
)
Tracks = NDArray[np.void]


@dataclass(frozen=True, slots=True)
class Match:
    """The best track through one verse, ending on the word just heard."""

    index: int
    translation: int
    score: float
    matched: int
    began: int
    ended: int
    skipped: int  # words of the verse before the first matched
    left: int  # and after the last
    length: int

    @property
    def progress(self) -> float:
        return 1 - self.left / self.length


class Aligner:
    def __init__(self, concordance: Concordance) -> None:
        self._text = concordance
        self._tracks: Tracks = np.zeros(0, TRACK)
        self._surprise = Surprise(concordance)
        self._near = lru_cache(maxsize=4096)(self._near_tokens)
        self.count = 0  # words heard
        self.gain = 0.0  # what the last one was worth

    def hear(self, stem: str, head_starts: NDArray[np.float32]) -> list[Match]:
        self.count += 1
        token = self._text.token_of.get(stem, BREAK)
        gain_before, self.gain = self.gain, self._surprise.hear(stem)
        worth = np.zeros(len(self._text.stems), np.float32)
        for near in self._near(stem):
            worth[near] = NEAR_SHARE * min(self.gain, -math.log(self._text.chance[near]))
        worth[token] = self.gain
        fresh = [self._extended(worth)]
        if token != BREAK:
            fresh.append(self._begun(self._text.places(token), 1, self.gain, head_starts))
            fresh.append(self._begun(self._surprise.pairs, 2, gain_before + self.gain, head_starts))
        self._tracks["idle"] += 1
        waiting = self._tracks[self._tracks["idle"] <= MOST_INSERTED]
        self._tracks = self._best(np.concatenate([*fresh, waiting], dtype=TRACK), head_starts)
        return self._matches()

    def _near_tokens(self, stem: str) -> list[int]:
        if len(stem) < 3:
            return []
        near = process.extract(
            stem, self._text.stems, scorer=Indel.normalized_similarity, score_cutoff=NEAR_LIKENESS, limit=24
        )
        return [token for _, _, token in near] + self._text.synonyms(stem)

    def _extended(self, worth: NDArray[np.float32]) -> Tracks:
        ahead = self._text.tokens[self._tracks["place"][:, None] + np.arange(1, MOST_SKIPPED + 2)]
        gains = worth[ahead] * np.logical_and.accumulate(ahead != BREAK, axis=1)
        which, skipped = np.nonzero(gains)
        tracks = self._tracks[which]
        widest = np.maximum(skipped, tracks["idle"])
        gap = GAP_OPEN + GAP_WIDEN * (widest - 1) + GAP_SKEW * np.abs(skipped - tracks["idle"])
        tracks["score"] += gains[which, skipped] - np.where(widest > 0, gap, 0)
        tracks["place"] += skipped + 1
        tracks["matched"] += 1
        tracks["idle"] = 0
        return tracks[tracks["score"] > 0]

    def _begun(
        self, places: NDArray[np.int32], words: int, score: float, head_starts: NDArray[np.float32]
    ) -> Tracks:
        if len(places) > RARE_PLACES:
            places = places[head_starts[self._text.verse_of[places]] >= EXPECTED]
        tracks = np.zeros(len(places), TRACK)
        tracks["place"], tracks["first"] = places, places - (words - 1)
        tracks["score"], tracks["matched"], tracks["began"] = score, words, self.count - (words - 1)
        return tracks

    def _best(self, tracks: Tracks, head_starts: NDArray[np.float32]) -> Tracks:
        """The most promising, one for each place, best first."""
        promise = (
            tracks["score"]
            - (GAP_WIDEN + GAP_SKEW) * tracks["idle"]
            + head_starts[self._text.verse_of[tracks["place"]]]
        )
        order = np.argsort(-promise, kind="stable")[: 2 * MOST_TRACKS]
        _, firsts = np.unique(tracks["place"][order], return_index=True)
        return tracks[order[np.sort(firsts)[:MOST_TRACKS]]]

    def _matches(self) -> list[Match]:
        tracks = self._tracks[(self._tracks["idle"] == 0) & (self._tracks["matched"] > 1)]
        verses = self._text.verse_of[tracks["place"]]
        firsts = np.sort(np.unique(verses, return_index=True)[1])[:TOP_VERSES]
        return [self._match(int(verses[at]), *tracks[at].item()[:5]) for at in firsts]

    def _match(self, index: int, place: int, score: float, first: int, began: int, matched: int) -> Match:
        translation = self._text.translation_at(place)
        start, end = map(int, self._text.starts[translation, index : index + 2])
        length = end - start - 1
        return Match(
            index, translation, score, matched, began, self.count, first - start, end - 2 - place, length
        )

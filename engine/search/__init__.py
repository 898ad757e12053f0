"""Finding a verse by its reference, its wording or its meaning."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import numpy as np

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.familiar import familiarities
from versecue.engine.detection.wording import fold
from versecue.engine.detection.written import find_references, parse_reference
from versecue.engine.director.slides import wording_of
from versecue.engine.meaning.descriptions import Likeness
from versecue.engine.problems import Problem
from versecue.engine.search.meaning import Meaning
from versecue.engine.search.query import LONGEST_QUERY, Query
from versecue.engine.search.topics import match_topics
from versecue.engine.search.wording import match_wording

__all__ = ["NEAREST", "Hit", "Query", "Search"]

NEAREST = 300  # how many of the nearest verses a search wants
FULL_PHRASE = 6  # the order of fewer words than this proves less
WORDING_MATCH = 0.7

# Log odds, fitted by softmax regression to benchmarks/data/search-queries.tsv and to fragments of random
# verses, which keep well-known verses from crowding out the rest.
WORDS, ORDER, WHOLE, COSINE, NAMED_TOPIC, NEAR_TOPIC, FAMILIAR = 11.0, 10.0, 5.0, 23.0, 15.0, 16.0, 3.0
_BEST = WORDS + ORDER + WHOLE + COSINE + FAMILIAR

_MEANT_AS_REFERENCE = re.compile(r"(?:\d ?)?\w+\.? ?\d+[:. ]+\d+")

Match = Literal["reference", "wording", "meaning"]


@dataclass(frozen=True)
class Hit:
    ref: Ref
    text: str
    translation: str
    match: Match
    score: float  # from 0 to 1; it ranks one query's hits, and is no probability

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "ref": str(self.ref), "label": self.ref.label, "score": round(self.score, 3)}


@dataclass(frozen=True)
class Search:
    """Try `by_reference` first. It needs no index, and spares the caller the embedder."""

    library: Library
    concordance: Concordance | None
    translation: str  # of the hits' text

    def by_reference(self, text: str, top: int) -> list[Hit]:
        """The verses named, in order."""
        text = text[:LONGEST_QUERY].rstrip(" :,-–")  # "John 3:" is on its way to a verse
        if text.strip().isalpha():  # "mark" and "revelation" are words as well as books
            return []
        try:
            passages = [parse_reference(text)]
        except Problem:
            passages = find_references(text)
        indexes = (index for each in passages for index in range(each.first.index, each.last.index + 1))
        return [self._hit(Ref.at(index), "reference", 1) for index in islice(indexes, top)]

    def by_words(self, query: Query, likeness: Likeness | None, top: int) -> list[Hit]:
        """`likeness` is that of the query's words, with their NEAREST verses, if there is an index."""
        text = query.words
        if not (size := len(fold(text))) or _MEANT_AS_REFERENCE.fullmatch(text.strip()):
            return []
        topics = match_topics(text)
        scores, found = NAMED_TOPIC * topics + FAMILIAR * familiarities(), topics > 0
        words = np.zeros(VERSE_COUNT, np.float32)
        if self.concordance:
            wording = match_wording(self.concordance, text)
            words, phrase = wording.words, min((size - 1) / (FULL_PHRASE - 1), 1)
            held = np.maximum(words, wording.gist) if size > 1 else words  # one word is looked up
            scores += WORDS * held + phrase * (ORDER * wording.order + WHOLE * wording.whole)
            found |= held > 0
        if likeness:
            meaning = Meaning(likeness)
            scores += COSINE * meaning.cosine + NEAR_TOPIC * meaning.topic
            found |= meaning.related
        candidates = np.flatnonzero(found)
        if query.book:
            first = Ref(query.book, 1, 1).index
            candidates = candidates[
                (first <= candidates) & (candidates < first + sum(query.book.verse_counts))
            ]
        hits = [
            self._hit(
                Ref.at(index),
                "wording" if words[index] >= WORDING_MATCH else "meaning",
                float(np.clip(scores[index] / _BEST, 0, 1)),
            )
            for index in candidates[np.argsort(-scores[candidates], kind="stable")[:top]].tolist()
        ]
        with suppress(Problem):  # a book's name alone
            opening = self._hit(parse_reference(text).first, "reference", 1)
            hits = [opening, *(hit for hit in hits if hit.ref != opening.ref)][:top]
        return hits

    def _hit(self, ref: Ref, match: Match, score: float) -> Hit:
        wording = wording_of(self.library, ref, self.translation)
        return Hit(ref, wording.text, wording.translation, match, score)

"""Queries that name a subject, not a verse's words."""

from functools import cache

import numpy as np

from versecue.engine.bible.reference import VERSE_COUNT
from versecue.engine.detection.wording import fold
from versecue.engine.meaning.descriptions import topics
from versecue.engine.search.wording import Scores

LATER_CHOICE = 0.85  # each verse of a topic, against the one before it

# Words that a question about a subject may have or lack, and still be the same question.
_INCIDENTAL = """a the and or of in on at to for with from as about when how i you we my your our
is are am be being have having god god's find finding feel feeling deal dealing overcome verse bible"""


def match_topics(text: str) -> Scores:
    """Near 1 for the verses of a topic that is all the query; near 0 if it is one word in a sentence."""
    scores = np.zeros(VERSE_COUNT, np.float32)
    stems = set(fold(text))
    named = [(name, verses) for name, verses in _topics() if name <= stems]
    # "Loving others" is not also a question about "love".
    named = [(name, verses) for name, verses in named if not any(name < other for other, _ in named)]
    covered = {stem for name, _ in named for stem in name}
    share = len(covered) / max(len(covered | (stems - set(fold(_INCIDENTAL)))), 1)
    for _, verses in named:
        scores[list(verses)] += LATER_CHOICE ** np.arange(len(verses))
    return scores * np.float32(share**2 / max(float(scores.max()), 1))


@cache
def _topics() -> list[tuple[frozenset[str], tuple[int, ...]]]:
    return [(frozenset(fold(name)), verses) for name, verses in topics()]

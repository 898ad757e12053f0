"""How near a query is in meaning to each verse: to its text, its gist and its topics."""

import numpy as np

from versecue.engine.bible.reference import VERSE_COUNT
from versecue.engine.meaning.descriptions import Likeness, topics
from versecue.engine.search.wording import Scores, best_gists

UNRELATED = 0.3  # a cosine with a verse that is no evidence by itself
DESCRIBED = 0.4  # the same with a description, which is shorter, and so nearer to anything
FURTHER = 0.03  # a verse that is not among the nearest, against the last that is
LATER_CHOICE = 0.02  # each verse of a topic, against the one before it


class Meaning:
    def __init__(self, likeness: Likeness) -> None:
        listed = np.zeros(VERSE_COUNT, np.float32)
        listed[[ref.index for ref, _ in likeness.verses]] = [cosine for _, cosine in likeness.verses]
        floor = likeness.verses[-1][1] - FURTHER if likeness.verses else 0
        gists = best_gists(likeness.gists)
        self.cosine: Scores = np.maximum(listed, gists).clip(min=floor)
        self.topic: Scores = _near_topics(likeness.topics)
        self.related = (listed > UNRELATED) | (gists > DESCRIBED) | (self.topic > 0)


def _near_topics(cosines: Scores) -> Scores:
    """How far each verse's best topic is beyond chance."""
    scores = np.zeros(VERSE_COUNT, np.float32)
    for place in np.flatnonzero(cosines > DESCRIBED):
        verses = topics()[place].verses
        np.maximum.at(
            scores, list(verses), cosines[place] - DESCRIBED - LATER_CHOICE * np.arange(len(verses))
        )
    return scores

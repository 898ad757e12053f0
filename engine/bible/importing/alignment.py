"""Matches a book's verses with the King James by their lengths, which rise and fall alike in any language.

This is Gale and Church's way of aligning sentences.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf, log
from statistics import fmean

from versecue.engine.bible.importing.draft import Place

Lengths = Mapping[Place, int]  # whole chapters, in order; 0 is a length that is not known

SPREAD = 0.16  # of the logarithm of a verse's length, between translations
WORST_PAIR = 4.0  # so that one freely translated verse decides nothing
USUAL_PAIR = 0.5  # what a true pair costs on average
SHIFT = 6.0  # the evidence needed to believe in a join, a split, or a chapter that begins elsewhere
FURTHEST_BREAK = 5  # verses between their chapter's beginning and ours
_HOPELESS = 3 * SHIFT  # a way that is this far behind the best is given up
_PADDING = 10  # characters; short verses vary more


@dataclass(frozen=True, slots=True)
class Pair:
    theirs: Place
    ours: Place
    cost: float


def misfit(theirs: Lengths, ours: Lengths) -> float:
    """The mean cost of pairing one chapter's verses by their numbers."""
    scale = _scales(theirs, ours)
    return fmean(_mismatch(length * scale[at[0]], ours[at]) for at, length in theirs.items())


def align(theirs: Lengths, ours: Lengths) -> list[Pair]:
    """The likeliest pairs. Verses at the end of a chapter, theirs or ours, may be left without one."""
    return _Search(theirs, ours).cheapest()


class _Search:
    """A way through both texts stands at (i, j) when it has used i of their verses and j of ours."""

    def __init__(self, theirs: Lengths, ours: Lengths) -> None:
        self._theirs, self._ours = list(theirs), list(ours)
        scale = _scales(theirs, ours)
        self._their_lengths = [length * scale[chapter] for (chapter, _), length in theirs.items()]
        self._our_lengths = list(ours.values())
        self._their_counts, self._our_counts = dict(self._theirs), dict(self._ours)
        self._our_starts = {chapter: j for j, (chapter, verse) in enumerate(ours) if verse == 1}

    def cheapest(self) -> list[Pair]:
        # For each i and j: the least cost so far, where that way came from, and the pairs of its last step.
        ways: list[dict[int, tuple[float, int, int, list[Pair]]]] = [{} for _ in range(len(self._theirs) + 1)]
        ways[0][0] = (0.0, 0, 0, [])
        for i, (chapter, verse) in enumerate(self._theirs):
            same_number = self._our_starts[chapter] + verse - 1
            least = min((way[0] for way in ways[i].values()), default=0.0)
            for j, (so_far, *_) in ways[i].items():
                if so_far > least + _HOPELESS and j != same_number and verse > 1:
                    continue
                for start, toll in self._beginnings(chapter, j) if verse == 1 else [(j, 0.0)]:
                    for used, our_used, cost in self._steps(i, start):
                        total = so_far + toll + cost - USUAL_PAIR * our_used
                        if total < ways[i + used].get(start + our_used, (inf,))[0]:
                            ours = self._ours[start : start + our_used]
                            theirs = self._theirs[i : i + used]
                            pairs = [Pair(a, b, cost / (used * our_used)) for a in theirs for b in ours]
                            ways[i + used][start + our_used] = (total, i, j, pairs)
        i, found = len(self._theirs), list[Pair]()
        j = min(ways[i], key=lambda j: ways[-1][j][0])
        while i:
            _, i, j, pairs = ways[i][j]
            found += reversed(pairs)
        return found[::-1]

    def _beginnings(self, chapter: int, j: int) -> Iterator[tuple[int, float]]:
        """Where their chapter may begin: with ours, where their last ended, or so that both end together."""
        start = self._our_starts[chapter]
        for place in sorted({start, j, start + self._our_counts[chapter] - self._their_counts[chapter]}):
            if place >= j and abs(place - start) <= FURTHEST_BREAK:
                yield place, SHIFT * (place != start)

    def _steps(self, i: int, j: int) -> Iterator[tuple[int, int, float]]:
        """How many verses of theirs and of ours a step uses, and its cost."""
        chapter, verse = self._theirs[i]
        left = self._their_counts[chapter] - verse + 1
        end = self._our_starts[chapter] + self._our_counts[chapter]
        if j == end:
            yield left, 0, SHIFT + USUAL_PAIR
        # In a chapter that has the right number of verses, one shift implies another.
        shift = SHIFT * (2 if self._their_counts[chapter] == self._our_counts[chapter] else 1)
        for used, our_used in (1, 1), (2, 1), (1, 2):
            theirs, ours = self._their_lengths[i : i + used], self._our_lengths[j : j + our_used]
            if used <= left and len(ours) == our_used and (used == our_used or all(theirs)):
                tolls = shift * (used != our_used) + 2 * SHIFT * (j <= end < j + our_used)
                yield used, our_used, _mismatch(sum(theirs), sum(ours)) + tolls


def _scales(theirs: Lengths, ours: Lengths) -> dict[int, float]:
    """For each chapter, how much longer our words are."""
    their_sums, our_sums = Counter[int](), Counter[int]()
    for place, length in theirs.items():
        if length and place in ours:
            their_sums[place[0]] += length
            our_sums[place[0]] += ours[place]
    return {chapter: (our_sums[chapter] or 1) / (their_sums[chapter] or 1) for chapter, _ in theirs}


def _mismatch(theirs: float, ours: int) -> float:
    if not theirs:
        return USUAL_PAIR
    return min(log((theirs + _PADDING) / (ours + _PADDING)) ** 2 / (2 * SPREAD**2), WORST_PAIR)

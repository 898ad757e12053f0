"""Matches a chapter's verses with the King James by their lengths, which rise and fall alike in any language.

This is Gale and Church's way of aligning sentences.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

SPREAD = 0.16  # of the logarithm of a verse's length, between translations
WORST_PAIR = 4.0  # so that one freely translated verse decides nothing
SHIFT = 6.0  # the evidence needed to believe that two verses were joined, or one was split
UNPAIRED = 0.5  # what a true pair costs on average, and so what a verse without one costs
FURTHEST_SHIFT = 4
_PADDING = 10  # characters; short verses vary more


@dataclass(frozen=True, slots=True)
class Alignment:
    pairs: tuple[tuple[int, int], ...]  # their verse and ours, both counted from 1
    cost: float  # for each pair; no more than about UNPAIRED when they are the same verses


def align(theirs: Sequence[int], ours: Sequence[int], furthest: int) -> Alignment:
    """Both are lengths; 0 is one that is not known. The longer may have verses over at its end."""
    known = [(a, b) for a, b in zip(theirs, ours, strict=False) if a]
    scale = sum(b for _, b in known) / sum(a for a, _ in known) if known else 1.0

    def mismatch(a: Sequence[int], b: Sequence[int]) -> float:
        if not all(a):
            return UNPAIRED if len(a) == len(b) else WORST_PAIR
        return min(log((sum(a) * scale + _PADDING) / (sum(b) + _PADDING)) ** 2 / (2 * SPREAD**2), WORST_PAIR)

    best: dict[tuple[int, int], tuple[float, tuple[tuple[int, int], ...]]] = {(0, 0): (0.0, ())}
    endings = []
    for i in range(len(theirs) + 1):
        for j in range(max(i - furthest, 0), i + furthest + 1):
            if (i, j) not in best:
                continue
            cost, pairs = best[i, j]
            if i == len(theirs) or j == len(ours):
                endings.append((cost + UNPAIRED * (len(ours) - j), cost, pairs))
            for di, dj in (1, 1), (2, 1), (1, 2):
                if i + di <= len(theirs) and j + dj <= len(ours):
                    total = cost + mismatch(theirs[i : i + di], ours[j : j + dj]) + SHIFT * (di != dj)
                    if total < best.get((i + di, j + dj), (float("inf"),))[0]:
                        new = ((i + a + 1, j + b + 1) for a in range(di) for b in range(dj))
                        best[i + di, j + dj] = (total, (*pairs, *new))
    _, cost, pairs = min(endings)
    return Alignment(pairs, cost / max(len(pairs), 1))

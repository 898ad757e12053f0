"""The two rules and the fixed order."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

Rule = Literal["simple", "extended"]
RULES: tuple[Rule, ...] = get_args(Rule)
METRICS = ("bytes_pct", "sha256_pct", "base64_pct", "lev_pct", "tri_pct", "poly2_pct")
ROWS = len(METRICS) + 1
BYTES, SHA256, BASE64, LEV, TRI, POLY2, WINNER = range(ROWS)

Scores = NDArray[np.float64]  # a row for each metric and one for the winner; a column for each text


@dataclass(frozen=True, slots=True)
class Match:
    """A stored text, and how like the query it is: each score is from 0.0 to 1.0."""

    text: str
    bytes_pct: float
    sha256_pct: float
    base64_pct: float
    lev_pct: float
    tri_pct: float
    poly2_pct: float
    winner_pct: float


def winners(scores: Scores, rule: Rule) -> NDArray[np.float64]:
    if rule == "simple":
        larger: NDArray[np.float64] = np.maximum(scores[BYTES], scores[SHA256])
        return larger
    # Spelled out, because the order of a float sum is part of its definition.
    total = scores[BYTES] + scores[SHA256] + scores[BASE64] + scores[LEV] + scores[TRI] + scores[POLY2]
    mean: NDArray[np.float64] = total / len(METRICS)
    return mean


def best_first(scores: Scores, top: int) -> NDArray[np.intp]:
    """The best `top` columns, in order. Of two with the same scores, the earlier comes first."""
    blend = 0.3 * scores[BYTES] + 0.3 * scores[SHA256] + 0.4 * scores[BASE64]
    keys = [*scores[[WINNER, LEV, TRI, POLY2]], blend, *scores[[SHA256, BYTES, BASE64]]]
    # Sorting is the slow part when many tie. So each key first settles who is in and who is out,
    # and hands only those on the boundary to the next.
    certain = np.empty(0, np.intp)
    undecided = np.arange(scores.shape[1])
    for key in keys:
        places = top - len(certain)
        if len(undecided) <= places:
            break
        values = key[undecided]
        boundary = np.partition(values, -places)[-places]
        certain = np.append(certain, undecided[values > boundary])
        undecided = undecided[values == boundary]
    chosen = np.append(certain, undecided)[:top]
    return chosen[np.lexsort([chosen, *(-key[chosen] for key in reversed(keys))])]

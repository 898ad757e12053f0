"""The two metrics on character trigrams, from postings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

CHAR_BITS = 21  # three code points fit one 64-bit number
COMMON_SHARE = 0.25  # of the texts; from here a row also takes less memory than postings


def _padded(plain_text: str) -> str:
    """A text of one or two characters is its own gram. No plain text holds a NUL."""
    return plain_text.ljust(3, "\0") if plain_text else ""


def count_grams(plain_text: str) -> Counter[int]:
    points = list(map(ord, _padded(plain_text)))
    triples = zip(points, points[1:], points[2:], strict=False)
    return Counter((first << CHAR_BITS | second) << CHAR_BITS | third for first, second, third in triples)


def _all_grams(plain_texts: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every gram of every text, numbered as in `count_grams`, and the text that each is from."""
    padded = [_padded(text) for text in plain_texts]
    points = np.frombuffer("".join(padded).encode("utf-32-le"), "<u4").astype(np.int64)
    owners = np.repeat(np.arange(len(padded)), [len(text) for text in padded])
    grams = (points[:-2] << CHAR_BITS | points[1:-1]) << CHAR_BITS | points[2:]
    within_one_text = owners[:-2] == owners[2:]
    return grams[within_one_text], owners[:-2][within_one_text]


class Trigrams:
    """For each gram, the texts that hold it and how often.

    A common gram has a count for every text instead: adding up a row is far quicker than scattering postings.
    """

    def __init__(self, plain_texts: Sequence[str]) -> None:
        size = len(plain_texts)
        grams, owners = _all_grams(plain_texts)
        grams, gram_ids = np.unique(grams, return_inverse=True)
        pairs, counts = np.unique(gram_ids * size + owners, return_counts=True)
        gram_ids, owners = np.divmod(pairs, size)
        self._distinct = np.bincount(owners, minlength=size)
        self._self_dot = np.bincount(owners, counts**2, minlength=size)

        common = np.bincount(gram_ids) > size * COMMON_SHARE
        in_a_row = common[gram_ids]
        self._row_of = {gram: row for row, gram in enumerate(grams[common].tolist())}
        self._rows = np.zeros((len(self._row_of), size), np.int16)
        self._rows[(common.cumsum() - 1)[gram_ids[in_a_row]], owners[in_a_row]] = counts[in_a_row]

        self._grams = grams
        self._starts = gram_ids[~in_a_row].searchsorted(np.arange(len(grams) + 1))
        self._owners = owners[~in_a_row].astype(np.int32)
        self._counts = counts[~in_a_row].astype(np.int32)

    def similarity(self, query: Counter[int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """tri_pct and poly2_pct of each text. Every sum is a whole number, so only the division rounds."""
        empty = self._distinct == 0
        if not query:
            return empty.astype(np.float64), empty.astype(np.float64)
        owners, products = self._postings(query)
        shared = np.bincount(owners, minlength=len(empty))
        dot = np.bincount(owners, products, minlength=len(empty))
        if common := [gram for gram in query if gram in self._row_of]:
            rows = self._rows[[self._row_of[gram] for gram in common]]
            shared += (rows > 0).sum(0, np.int16)
            dot += (rows * np.array([[query[gram]] for gram in common], np.int32)).sum(0, np.int32)
        query_dot = sum(count**2 for count in query.values())
        jaccard = shared / (self._distinct + len(query) - shared)
        poly2 = (dot + 1.0) ** 2 / ((self._self_dot + 1.0) * (query_dot + 1))
        poly2[empty] = 0.0
        return jaccard, poly2

    def _postings(self, query: Counter[int]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """For each gram that a text shares with the query: the text, and the product of their counts."""
        grams = list(query)
        starts = self._starts[self._grams.searchsorted(grams, "left")].tolist()
        ends = self._starts[self._grams.searchsorted(grams, "right")].tolist()
        spans = list(map(slice, starts, ends))
        return (
            np.concatenate([self._owners[span] for span in spans]),
            np.concatenate(
                [self._counts[span] * query[gram] for span, gram in zip(spans, grams, strict=True)]
            ),
        )

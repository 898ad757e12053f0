"""The edit distance metric, and a ceiling on it that costs far less."""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

BUCKETS = 32


def letter_masks(plain_texts: Sequence[str]) -> NDArray[np.uint64]:
    """Characters fall into 32 buckets. Each has a bit for holding one or more, and a bit for two or more."""
    points = np.frombuffer("".join(plain_texts).encode("utf-32-le"), "<u4")
    owners = np.repeat(np.arange(len(plain_texts)), [len(text) for text in plain_texts])
    counts = np.bincount(owners * BUCKETS + points % BUCKETS, minlength=len(plain_texts) * BUCKETS)
    return np.packbits(counts[:, None] > [0, 1]).view(np.uint64)


class Edits:
    def __init__(self, plain_texts: Sequence[str]) -> None:
        self._texts = np.array(plain_texts, object)
        self._lengths = np.array([len(text) for text in plain_texts], np.int32)
        # A start that all share would set the same bits in every mask, so it is counted apart.
        self._start = Counter(commonprefix(list(plain_texts)))  # noqa: RUF071
        self._rest_lengths = self._lengths - (skipped := self._start.total())
        self._masks = letter_masks([text[skipped:] for text in plain_texts])

    def similarity(self, query: str, entries: NDArray[np.intp]) -> NDArray[np.float64]:
        """lev_pct of these entries."""
        distances = cdist([query], self._texts[entries].tolist(), scorer=Levenshtein.distance)[0]
        return _lev_pct(distances, np.maximum(self._lengths[entries], len(query)))

    def ceilings(self, query: str) -> NDArray[np.float64]:
        """For every entry, a value that its lev_pct cannot exceed.

        Each bit that only one of two texts has is a character that the other cannot match, and each
        character of the longer text that is left unmatched costs an edit.
        """
        rest = "".join((Counter(query) - self._start).elements())
        (mask,) = letter_masks([rest])
        matched = np.minimum(
            np.int32(len(query)) - np.bitwise_count(mask & ~self._masks),
            self._rest_lengths + (len(query) - len(rest)) - np.bitwise_count(self._masks & ~mask),
        )
        longer = np.maximum(self._lengths, len(query))
        return _lev_pct(longer - matched, longer)


def _lev_pct(distances: NDArray[np.int32], longer: NDArray[np.int32]) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = distances / np.maximum(longer, 1)  # two empty texts are equal
    return 1 - shares

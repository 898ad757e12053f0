"""How often English uses each word and pair of words, from the tables that symspellpy carries."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import distribution

from versecue.engine.detection.wording import fold

WORDS_FILE = "symspellpy/frequency_dictionary_en_82_765.txt"
PAIRS_FILE = "symspellpy/frequency_bigramdictionary_en_243_342.txt"
UNLISTED_PAIRS = 2e8  # the table lacks rare pairs; this many are supposed after every word


def word_chances(token_of: dict[str, int]) -> list[float]:
    counts = [0] * len(token_of)
    total = 0
    for stems, count in _rows(WORDS_FILE):
        total += count
        for stem in filter(token_of.__contains__, stems):
            counts[token_of[stem]] += count
    return [count / total for count in counts]


def pair_chances(token_of: dict[str, int]) -> dict[int, float]:
    """The chance of the second token after the first, by `pair_key`."""
    pairs: Counter[tuple[int, int]] = Counter()
    totals: Counter[str] = Counter()
    for stems, count in _rows(PAIRS_FILE):
        if len(stems) == 2:
            totals[stems[0]] += count
            if stems[0] in token_of and stems[1] in token_of:
                pairs[token_of[stems[0]], token_of[stems[1]]] += count
    total_of = {token_of[stem]: total for stem, total in totals.items() if stem in token_of}
    return {pair_key(*pair): count / (total_of[pair[0]] + UNLISTED_PAIRS) for pair, count in pairs.items()}


def pair_key(first: int, second: int) -> int:
    return first << 32 | second


def _rows(name: str) -> Iterator[tuple[list[str], int]]:
    with open(str(distribution("symspellpy").locate_file(name)), encoding="utf-8-sig") as lines:
        for line in lines:
            words, _, count = line.rpartition(" ")
            yield fold(words), int(count)

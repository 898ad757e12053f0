"""How much of a typed query each verse holds, in whichever translation suits it best."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from versecue.engine.bible.reference import VERSE_COUNT
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.wording import fold, plain_words, synonyms
from versecue.engine.meaning.descriptions import gists

MOST_WORDS = 60
MOST_COMPLETIONS = 40
SHORTEST_MISSPELLING = 5
GUESSED = 0.7  # the worth of a completed or corrected word, against one typed whole
SYNONYM = 0.6

Scores = NDArray[np.float32]  # by Ref.index


@dataclass(frozen=True)
class Wording:
    words: Scores  # the share of the query's words, the rare counting for more
    order: Scores  # the share of its pairs of neighbouring words
    whole: Scores  # 1 where all of it stands word for word
    gist: Scores  # the share of the query's words that the verse's gist holds


@dataclass(frozen=True)
class _Term:
    """One word of the query, and every place where it may stand."""

    places: NDArray[np.int32]
    documents: NDArray[np.int64]  # at each place: translation * VERSE_COUNT + Ref.index
    worth: Scores  # at each place
    rarity: float
    stems: dict[str, float]  # the worth of each, whether or not a translation has it


def match_wording(concordance: Concordance, text: str) -> Wording:
    shape = (len(concordance.starts), VERSE_COUNT)
    words, order, whole = np.zeros((3, shape[0] * VERSE_COUNT), np.float32)
    terms = _terms(concordance, text)
    total = sum(term.rarity for term in terms)
    for term in terms:
        held = np.zeros_like(words)
        np.maximum.at(held, term.documents, term.worth)
        words += held * (term.rarity / total)

    pairs_total = sum(first.rarity + second.rarity for first, second in pairwise(terms))
    run_ends = terms[0].places[terms[0].worth > SYNONYM] if terms else np.array([], np.int32)
    for count, (first, second) in enumerate(pairwise(terms), 2):
        follows = np.isin(second.places, first.places + 1, kind="table")
        order[second.documents[follows]] += (
            second.worth[follows] * (first.rarity + second.rarity) / pairs_total
        )
        continues = np.isin(second.places, run_ends + 1, kind="table") & (second.worth > SYNONYM)
        run_ends = second.places[continues]
        if count == len(terms):
            whole[second.documents[continues]] = second.worth[continues]

    words, order, whole = (scores.reshape(shape).max(axis=0) for scores in (words, order, whole))
    return Wording(words, order, whole, _match_gists(terms))


def _match_gists(terms: list[_Term]) -> Scores:
    shares = np.zeros(len(gists()), np.float32)
    for term in terms:
        held = np.zeros_like(shares)
        for stem, worth in term.stems.items():
            np.maximum.at(held, _gists_by_stem().get(stem, []), worth)
        shares += held * term.rarity
    return best_gists(shares / (sum(term.rarity for term in terms) or 1))


def best_gists(scores: Scores) -> Scores:
    """From a score for each gist, the best for each verse."""
    best = np.zeros(VERSE_COUNT, np.float32)
    np.maximum.at(best, [gist.verses[0] for gist in gists()], scores)
    return best


@cache
def _gists_by_stem() -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, gist in enumerate(gists()):
        for stem in fold(gist.text):
            places.setdefault(stem, []).append(place)
    return places


def _terms(concordance: Concordance, text: str) -> list[_Term]:
    typed = plain_words(text)[:MOST_WORDS]
    stems = fold(" ".join(typed))
    unfinished = typed[-1] if len(typed) > 1 and text[-1].isalpha() else ""
    terms = []
    for place, stem in enumerate(stems, 1):
        known = concordance.token_of.get(stem)
        guesses = _completions(concordance, unfinished) if unfinished and place == len(stems) else []
        if known is None and not guesses:
            guesses = _completions(concordance, stem) if len(stems) == 1 else []
            guesses = guesses or _corrections(concordance, stem)
        worths = dict.fromkeys(synonyms().get(stem, ()), SYNONYM)
        worths |= {concordance.stems[token]: GUESSED for token in guesses} | {stem: 1.0}
        terms.append(_term(concordance, worths))
    return terms


def _completions(concordance: Concordance, beginning: str) -> list[int]:
    """A stem may already be shorter than what has been typed of its word: "walk" and "walki"."""
    cut = tuple(beginning.removesuffix(ending) for ending in ("i", "in", "e", "et") if len(beginning) > 4)
    tokens = [
        token for token, stem in enumerate(concordance.stems) if stem.startswith(beginning) or stem in cut
    ]
    return sorted(tokens, key=lambda token: -len(concordance.places(token)))[:MOST_COMPLETIONS]


def _corrections(concordance: Concordance, stem: str) -> list[int]:
    if len(stem) < SHORTEST_MISSPELLING:
        return []
    slips = 1 if len(stem) < 9 else 2
    found = process.extract(stem, concordance.stems, scorer=OSA.distance, score_cutoff=slips, limit=3)
    return [token for _, _, token in found]


def _term(concordance: Concordance, stems: dict[str, float]) -> _Term:
    token_of = concordance.token_of
    worths = {token_of[stem]: worth for stem, worth in stems.items() if stem in token_of}
    # The likeliest reading comes last, and sets the rarity.
    worths = dict(sorted(worths.items(), key=lambda item: (item[1], len(concordance.places(item[0])))))
    postings = [concordance.places(token) for token in worths]
    places = np.concatenate([np.array([], np.int32), *postings])
    worth = np.repeat(np.array(list(worths.values()), np.float32), [len(each) for each in postings])
    translations = np.searchsorted(concordance.starts[:, 0], places, side="right") - 1
    # A word that no translation has was never going to match, so it weighs no more than a middling one.
    uses = (len(postings[-1]) if postings else 100) / len(concordance.starts)
    rarity = float(np.log1p(VERSE_COUNT / (uses + 5)))
    return _Term(places, translations * VERSE_COUNT + concordance.verse_of[places], worth, rarity, stems)

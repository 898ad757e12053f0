"""Words that Whisper writes though nobody said them: a loop, or an echo of its prompt."""

from collections.abc import Sequence
from itertools import pairwise

from versecue.engine.speech.word import Word, plain

FASTEST_LETTERS_PER_S = 24
UNHEARD = -6.0  # a mean log probability without the prompt; spoken words, even numbers, do better
ECHO_WORDS = 3


def without_inventions(words: Sequence[Word], first: int, prompt: str, voice_ends_s: float) -> list[Word]:
    """The words from `first` on, up to the first that was not said.

    People do repeat themselves ("holy, holy, holy"), so a repeat goes only if there was no time to say it,
    or if nothing but the prompt speaks for it.
    """
    prompted = set(pairwise(map(plain, prompt.split())))
    plains = [word.plain for word in words]
    for at in range(first, len(words)):
        rest, pair = words[at:], tuple(plains[at : at + 2])
        if words[at].start_s >= voice_ends_s:
            return list(words[first:at])
        echo = pair in prompted
        if echo or pair in set(pairwise(plains[: at + 1])):
            letters = sum(len(word.plain) for word in rest)
            hurried = letters > FASTEST_LETTERS_PER_S * (voice_ends_s - words[at].start_s)
            squeezed = any(word.end_s == word.start_s for word in rest[:2])
            opening = rest[:ECHO_WORDS]
            unheard = echo and sum(word.unprompted for word in opening) < UNHEARD * len(opening)
            if hurried or squeezed or unheard:
                return list(words[first:at])
    return list(words[first:])

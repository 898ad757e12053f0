"""Spoken commands. They count only as commands: "next week" and "go back to your seats" are talk."""

from collections.abc import Sequence

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Ref
from versecue.engine.detection.language import Phrases, phrases
from versecue.engine.detection.words import Word, split

VERSE_STEPS = {"next_verse": 1, "prev_verse": -1, "next_alone": 1, "prev_alone": -1}
CHAPTER_STEPS = {"next_chapter": 1, "prev_chapter": -1}
ONLY_ALONE = ("next_alone", "prev_alone")
LONGEST_COMMAND = 12


def spoken_command(utterance: Sequence[str]) -> str | None:
    """The command that a whole utterance is, with nothing but politeness round it."""
    if len(utterance) > LONGEST_COMMAND:
        return None
    for name in (*CHAPTER_STEPS, *VERSE_STEPS):
        padding = phrases("barely_polite" if name in ONLY_ALONE else "polite")
        for start in range(len(utterance)):
            size = phrases(name).opening(utterance[start:])
            rest = [*utterance[:start], *utterance[start + size :]]
            spoken_back = name.startswith("prev") and name not in ONLY_ALONE
            if size and all(word in padding or (spoken_back and word in phrases("back")) for word in rest):
                return name
    return None


def leading_command(clause: Sequence[str]) -> str | None:
    """A command that opens a longer sentence: "the next verse says…", "look at the next verse, where…"."""
    if size := phrases("saying").closing(clause):
        name = spoken_command(clause[:-size])
        return name if name in ("next_verse", "prev_verse") else None
    return None


def destination(command: str, place: Ref) -> Ref | None:
    if command in CHAPTER_STEPS:
        return place.step_chapter(CHAPTER_STEPS[command])
    return place.step(VERSE_STEPS[command])


class TranslationRequests:
    """ "In the King James", or "the NIV says", for translations that are installed."""

    def __init__(self, library: Library) -> None:
        self._names: list[tuple[str, Phrases]] = []
        for translation in library.translations:
            title = [word.text for word in split(translation.title)]
            title = title[1:] if title[:1] and title[0] in phrases("article") else title
            bare = title[:-1] if len(title) > 2 and title[-1] in phrases("translation_kinds") else title
            name = " ".join(word.text for word in split(translation.name))
            spoken = {name, " ".join(name), " ".join(title), " ".join(bare)}
            self._names.append((translation.name, Phrases(filter(None, spoken))))

    def asked_for(self, words: Sequence[Word]) -> str | None:
        """The translation that the last words ask for."""
        texts = [word.text for word in words]
        closing = phrases("translation_closing").closing(texts)
        verb = 0 if closing else phrases("translation_after").closing(texts)
        end = len(texts) - (verb or closing)
        for name, spoken in self._names:
            if not (size := spoken.closing(texts[:end])):
                continue
            before, said = texts[: end - size], texts[end - size : end]
            complete = closing or words[-1].mark or said[-1] in phrases("translation_kinds")
            if verb and phrases("article").closing(before):
                return name
            if complete and phrases("translation_before").closing(before) and not _is_a_word(said):
                return name  # but not for "I grew up in the King James church"
        return None


def _is_a_word(name: Sequence[str]) -> bool:
    return len(name) == 1 and name[0] in phrases("translation_words")

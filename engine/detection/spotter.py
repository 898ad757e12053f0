"""Mentions picked out of a stream of words, each as soon as its first verse cannot change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from versecue.engine.bible.reference import Ref
from versecue.engine.detection.citations import Citation, cite
from versecue.engine.detection.context import Context, chapter_of
from versecue.engine.detection.grammar import Grammar
from versecue.engine.detection.intent import denied
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention
from versecue.engine.detection.numbers import cardinal, is_round
from versecue.engine.detection.proposal import SURE
from versecue.engine.detection.repairs import repaired
from versecue.engine.detection.scanner import SMALL_COUNT
from versecue.engine.detection.words import STOP, Word

KEPT_WORDS = 16  # before the first word that may still be part of a reference
LOOK_BACK = 10  # how far back a reference can begin without having shown itself yet
OWNER_WORDS = 5
JUST_READ_VERSES = 8
NEEDS_NO_FOLLOWER = 0.92


@dataclass(frozen=True, slots=True)
class Spotted:
    grammar: Grammar
    mention: Mention
    citations: list[Citation]  # empty for a name alone, or for numbers that mean nothing
    again: bool  # the same first verse was given out before, and its range has grown


class Spotter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.words: list[Word] = []
        self.open = False  # a reference may be under way
        self._start = 0  # words before it are dealt with
        self._given: list[Citation] = []  # for the mention that is still open
        self._previous: Mention | None = None

    def add(self, word: Word) -> None:
        if (extra := self._start - KEPT_WORDS) > 0:
            del self.words[:extra]
            self._start -= extra
            if previous := self._previous:
                self._previous = replace(previous, end=previous.end - extra) if previous.end > extra else None
        self.words.append(word)

    def drop_open(self) -> None:
        """Numbers already heard will not act. A name alone may still get its own."""
        if (mention := self._next(Grammar(self.words))) and mention.has_numbers:
            self._start, self._given, self._previous, self.open = len(self.words), [], None, False

    def scan(self, ahead: Sequence[Word] | None, t: float, ended: bool = False) -> Iterator[Spotted]:
        """`ahead` is only a guess, so it may confirm that a number has ended but never supply one.

        Captions have no guess and are late already, so one more word is awaited: it may be "sorry".
        """
        grammar = Grammar(self.words)
        seeing = Grammar([*self.words, *ahead]) if ahead else grammar
        self.open = False
        while mention := self._next(grammar):
            awaits_more = mention.open or _awaits_owner(grammar, mention) or _may_apologise(grammar, mention)
            if awaits_more and not ended:
                if (foreseen := self._next(seeing)) and self._firm(seeing, foreseen, t, ahead is None):
                    yield from self._give(seeing, foreseen, t)
                self.open = not self._given
                return
            yield from self._give(grammar, mention, t)
            if awaits_more and not next(
                grammar.mentions(mention.end), None
            ):  # after a silence it may still go on
                return
            self._start, self._given = mention.end, []
            self._previous = mention if mention.has_numbers else self._previous
        self._start = max(self._start, len(self.words) - LOOK_BACK)
        self.open = not ended and self._may_begin(seeing)

    def _next(self, grammar: Grammar) -> Mention | None:
        """The first that is meant: in "not verse 9, verse 10", the second."""
        start = self._start
        while mention := repaired(grammar, self._previous, start) or next(grammar.mentions(start), None):
            if not denied(grammar, mention):
                return mention
            start = max(mention.start + 1, min(mention.end, mention.number_end or mention.end))
        return None

    def _give(self, grammar: Grammar, mention: Mention, t: float) -> Iterator[Spotted]:
        citations, given = cite(grammar, mention, self._context, t), self._given
        if not citations or _gist(citations) != _gist(given):
            self._given = citations or given
            again = bool(given and citations) and given[0].passage.first == citations[0].passage.first
            yield Spotted(grammar, mention, citations, again and not given[0].whole_chapter)

    def _may_begin(self, seeing: Grammar) -> bool:
        labelled = any(text in phrases("verse") or text in phrases("chapter") for text in seeing.texts[-2:])
        return labelled or next(seeing.mentions(max(self._start, len(self.words) - 3)), None) is not None

    def _firm(self, seeing: Grammar, mention: Mention, t: float, patient: bool) -> bool:
        settled, end = len(self.words), mention.number_end
        citations = cite(seeing, mention, self._context, t) if end <= settled else []
        if not citations or citations[0].whole_chapter:
            return False
        first, last_word, following = citations[0].passage.first, seeing.words[end - 1], seeing.texts[end:]
        if phrases("correction").opening(following) or (
            mention.open and _may_grow(mention, first, last_word)
        ):
            return False
        if is_round(last_word.text) and len(following) < (2 if settled == end else 1):
            return False
        if last_word.mark == STOP:
            return True
        chapter_may_follow = mention.names and not mention.chapters and mention.name_span[0] >= end
        if (
            (patient and not following)
            or _may_apologise(seeing, mention)
            or (chapter_may_follow and mention.open)
        ):
            return False
        if self._just_read(first) or (mention.may_be_one_number and not following):
            return False
        if not mention.names:
            return bool(following) and following[0] not in phrases("belonging")
        may_count = not mention.verse_labelled and first.verse <= SMALL_COUNT
        may_count |= bool(seeing.mark(end - 2)) and cardinal(last_word.text) == 1  # "twenty, one of my…"
        return bool(following or last_word.mark) or not (
            may_count or citations[0].confidence < NEEDS_NO_FOLLOWER
        )

    def _just_read(self, ref: Ref) -> bool:
        """A verse just behind the reader may open a range that holds the reader's own."""
        place = self._context.place
        behind = (
            place is not None and ref in chapter_of(place) and 0 < place.verse - ref.verse < JUST_READ_VERSES
        )
        return behind and not self._context.asked


def _awaits_owner(grammar: Grammar, mention: Mention) -> bool:
    """ "Verse two of the…" may yet be of the hymn."""
    after = grammar.texts[mention.end :]
    owned = bool(after) and after[0] in phrases("possessing") and not grammar.mark(mention.end - 1)
    return not mention.names and owned and len(after) < OWNER_WORDS and grammar.words[-1].mark != STOP


def _may_apologise(grammar: Grammar, mention: Mention) -> bool:
    after = grammar.texts[mention.end :]
    return mention.has_numbers and phrases("correction").unfinished(after) and grammar.words[-1].mark != STOP


def _may_grow(mention: Mention, first: Ref, last_word: Word) -> bool:
    """Only the Psalms count past a hundred, so there "one" and 173 may be the start of more."""
    if last_word.mark == STOP:
        return False
    if mention.counted_chapters == 2:  # a third would make it a list of chapters
        return True
    if first.book.osis != "Ps":
        return False
    if mention.verse_labelled:
        return first.chapter == 119 and first.verse in (1, 100)
    return first.chapter in (1, 119) or mention.may_be_one_number


def _gist(citations: list[Citation]) -> list[object]:
    return [(citation.passage, citation.confidence >= SURE) for citation in citations]

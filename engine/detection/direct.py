"""Spoken references, acted on as soon as they cannot change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from versecue.engine.bible.books import BOOKS
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection.citations import Citation, cite
from versecue.engine.detection.context import Aside, Context, chapter_of, span
from versecue.engine.detection.grammar import Grammar
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention
from versecue.engine.detection.mood import Mood
from versecue.engine.detection.numbers import is_round
from versecue.engine.detection.plausibility import lead, summoned
from versecue.engine.detection.proposal import SURE, Proposal
from versecue.engine.detection.repairs import repaired
from versecue.engine.detection.words import STOP, Word

KEPT_WORDS = 16  # before the first word that may still be part of a reference
LOOK_BACK = 10  # how far back a reference can begin without having shown itself yet
CHAPTER_WAIT_S = 2.0
LONGEST_SENTENCE_S = 6.0
READABLE_S = 2.0
ASIDE_S = 40.0
ELSEWHEN_S = 6.0
BOOK_ASIDE_S = 20.0
HINT_S = 30.0
# Head starts for the words of a verse that was, or may have been, named.
NAMED_VERSE, NAMED_CHAPTER, NEAR_MISS = 18.0, 11.0, 8.0


@dataclass
class _Waiting:
    """A proposal whose time has not come."""

    proposal: Proposal
    due: float
    until_sentence_ends: bool = False


class Direct:
    def __init__(self, context: Context, mood: Mood) -> None:
        self._context = context
        self._mood = mood
        self._words: list[Word] = []
        self._ahead: Sequence[Word] = ()
        self._start = 0  # words before it are dealt with
        self._acted: list[Citation] = []  # for the mention that is still open
        self._previous: Mention | None = None
        self._waiting: _Waiting | None = None
        self._shown_at = float("-inf")  # in this sentence
        self.open = False  # a reference may be under way

    @property
    def expectant(self) -> bool:
        return self.open or self._waiting is not None

    def hear(self, word: Word | None, ahead: Sequence[Word], t: float) -> list[Proposal]:
        """A settled word, if there is one, and the guess at those after it."""
        self._ahead = ahead
        if word:
            self._trim()
            self._words.append(word)
        proposals = self._scan(t, ended=False)
        if word and phrases("summons_there").closing([each.text for each in self._words[-4:]]):
            self._turn_to_aside(t)
        if word and word.mark == STOP:
            self._sentence_ended(t)
        return proposals

    def silence(self, t: float, since: float) -> list[Proposal]:
        """No more is coming for now, so take what is open as it stands."""
        self._ahead = ()
        proposals = self._scan(t, ended=True)
        self._sentence_ended(since)
        return proposals

    def forget_words(self) -> None:
        self._words, self._start, self._acted, self._previous = [], 0, [], None

    def due(self, t: float, reading: bool = False) -> list[Proposal]:
        """While a verse may be on its way, by number or by its words, a chapter keeps waiting."""
        waiting = self._waiting
        if not waiting or t < waiting.due:
            return []
        if not waiting.proposal.passage and (self.open or reading) and t < waiting.due + CHAPTER_WAIT_S:
            return []
        self._waiting = None
        return [waiting.proposal]

    def overtaken(self) -> None:
        """Another strategy, or the operator, has chosen a verse."""
        self._waiting = None

    def _trim(self) -> None:
        if (extra := self._start - KEPT_WORDS) > 0:
            del self._words[:extra]
            self._start -= extra
            if previous := self._previous:
                self._previous = replace(previous, end=previous.end - extra) if previous.end > extra else None

    def _scan(self, t: float, ended: bool) -> list[Proposal]:
        proposals: list[Proposal] = []
        grammar = Grammar(self._words)
        seeing = Grammar([*self._words, *self._ahead]) if self._ahead else grammar
        self.open = False
        while mention := self._next_mention(grammar):
            awaits_more = mention.open or self._awaits_owner(grammar, mention)
            if awaits_more and not ended:
                self.open = True
                ahead = self._next_mention(seeing)
                if ahead and self._firm(seeing, ahead, t):
                    proposals += self._act(seeing, ahead, t)
                    self.open = not self._acted
                return proposals
            proposals += self._act(grammar, mention, t)
            if awaits_more:
                return proposals
            self._start, self._acted = mention.end, []
            self._previous = mention if mention.has_numbers else self._previous
        self._start = max(self._start, len(self._words) - LOOK_BACK)
        self.open = not ended and self._may_begin(seeing)
        return proposals

    def _next_mention(self, grammar: Grammar) -> Mention | None:
        """The first that is meant: in "not verse 9, verse 10", the second."""
        start = self._start
        while mention := repaired(grammar, self._previous, start) or next(grammar.mentions(start), None):
            denied = phrases("negation").closing(lead(grammar, mention, 3)) and not grammar.mark(
                mention.start - 1
            )
            if not denied:
                return mention
            start = max(mention.start + 1, min(mention.end, mention.number_end or mention.end))
        return None

    def _may_begin(self, seeing: Grammar) -> bool:
        last = seeing.texts[-2:]
        labelled = any(text in phrases("verse") or text in phrases("chapter") for text in last)
        return labelled or next(seeing.mentions(max(self._start, len(self._words) - 3)), None) is not None

    @staticmethod
    def _awaits_owner(grammar: Grammar, mention: Mention) -> bool:
        """ "Verse two of the…" may yet be of the hymn."""
        after = grammar.texts[mention.end :]
        owned = bool(after) and after[0] in phrases("possessing") and not grammar.mark(mention.end - 1)
        return not mention.names and owned and len(after) < 5 and grammar.words[-1].mark != STOP

    def _firm(self, seeing: Grammar, mention: Mention, t: float) -> bool:
        """Whether no later word can change its first verse."""
        settled, end = len(self._words), mention.number_end
        if end > settled or not mention.has_numbers:
            return False
        citations = cite(seeing, mention, self._context, t)
        if not citations or citations[0].whole_chapter:
            return False
        first, last_word = citations[0].passage.first, seeing.words[end - 1]
        following = seeing.texts[end:]
        if phrases("correction").opening(following):
            return False
        if self._may_grow(mention, first, last_word) and mention.open:
            return False
        if is_round(last_word.text) and len(following) < (2 if settled == end else 1):
            return False
        if last_word.mark == STOP:
            return True
        one_number = not mention.verses and any(len(row) == 1 for row, _ in mention.chapters)
        if self._may_be_read(first) or (one_number and not following):
            return False
        if not mention.names:
            return bool(following) and following[0] not in phrases("belonging")
        doubtful = (not mention.verse_labelled and first.verse <= 3) or citations[0].confidence < 0.92
        return bool(following or last_word.mark) or not doubtful

    @staticmethod
    def _may_grow(mention: Mention, first: Ref, last_word: Word) -> bool:
        """Only the Psalms count past a hundred, so there "one" and 173 may be the start of more."""
        if first.book.osis != "Ps" or last_word.mark == STOP:
            return False
        if mention.verse_labelled:
            return first.chapter == 119 and first.verse in (1, 100)
        return first.chapter in (1, 119) or any(len(row) == 1 for row, _ in mention.chapters)

    def _may_be_read(self, ref: Ref) -> bool:
        """A verse just behind the place may open a range that was quoted a moment ago."""
        place = self._context.place
        return place is not None and ref in chapter_of(place) and 0 < place.verse - ref.verse < 8

    def _act(self, grammar: Grammar, mention: Mention, t: float) -> list[Proposal]:
        before = lead(grammar, mention)
        if not mention.has_numbers:
            self._book_named(grammar, mention, t)
            return []
        citations = cite(grammar, mention, self._context, t)
        acted, self._acted = self._acted, citations or self._acted
        if not citations:
            self._hint_any_book(mention, t)
        if not citations or _meaning(citations) == _meaning(acted):
            return []
        snippet = " ".join(grammar.texts[max(0, mention.start - 3) : mention.end]).replace(" : ", ":")
        if citations[0].whole_chapter:
            return self._chapter(grammar, mention, citations, snippet, t)
        if not mention.names and self._mood.singing(t) and not mention.chapters:
            citations = [replace(citation, confidence=0.5) for citation in citations]
        lengthened = bool(acted) and not acted[0].whole_chapter and _same_start(acted, citations)
        in_a_list = bool(before) and before[-1] in phrases("also") and not lengthened
        return self._verse(mention, citations, snippet, t, in_a_list)

    def _verse(
        self, mention: Mention, citations: list[Citation], snippet: str, t: float, in_a_list: bool
    ) -> list[Proposal]:
        for citation in citations:
            self._context.hint([citation.passage.first.index], NAMED_VERSE, t + HINT_S)
            self._context.hint(span(chapter_of(citation.passage.first)), NEAR_MISS, t + HINT_S)
        self._hint_any_book(mention, t)
        proposals = [_proposal(citation, snippet) for citation in citations]
        best, place = proposals[0], self._context.place
        if best.confidence < SURE:
            return proposals
        self._mood.hear_reference()
        self._waiting = None
        passage = citations[0].passage
        if place and place in passage and t - self._context.used_at < HINT_S / 3:
            best = replace(best, ref=place)  # named after it was read: do not go back to its start
        if in_a_list and t < self._shown_at + READABLE_S:
            self._waiting = _Waiting(best, self._shown_at + READABLE_S)
            return [replace(best, offer_only=True)]
        self._shown_at = t
        self._context.move(best.ref, t, passage, asked=True)
        return [best]

    def _chapter(
        self, grammar: Grammar, mention: Mention, citations: list[Citation], snippet: str, t: float
    ) -> list[Proposal]:
        citation, context = citations[0], self._context
        first = citation.passage.first
        before = lead(grammar, mention)
        other_day = _about_another_day(before)
        for each in citations:
            context.hint(span(each.passage), NEAR_MISS if other_day else NAMED_CHAPTER, t + ASIDE_S)
        if citation.confidence < SURE:
            return []
        told = summoned(grammar, mention) or _stands_alone(grammar, mention, before)
        left_at = context.opened if context.places(t) else None
        if left_at and left_at in citation.passage:
            context.aside = None
            if not told or self._waiting:
                return []
            citation = replace(citation, passage=Passage(left_at, left_at))  # back to where the reading stood
        corrected = self._waiting and (mention.mends or phrases("correction").closing(before))
        proposal = replace(_proposal(citation, snippet), passage=None)
        ended = any(word.mark == STOP for word in grammar.words[mention.end - 1 :])
        if other_day and ended:
            return []
        if other_day or not (told or corrected):
            context.aside = Aside(
                first.book, first.chapter, t + (ELSEWHEN_S if other_day else ASIDE_S), other_day
            )
            mentioned = replace(proposal, confidence=0.45, why="the chapter was mentioned", offer_only=True)
            return [mentioned] if mention.names and not other_day else []
        self._open_chapter(proposal, t)
        if ended and grammar.words[-1].mark != STOP:
            self._sentence_ended(t)
        return []

    def _open_chapter(self, proposal: Proposal, t: float) -> None:
        self._mood.hear_reference()
        self._context.move(proposal.ref, t, asked=True)
        proposal = replace(proposal, confidence=0.88, why="people were told to turn to the chapter")
        self._waiting = _Waiting(proposal, t + LONGEST_SENTENCE_S, until_sentence_ends=True)

    def _turn_to_aside(self, t: float) -> None:
        recent = [word.text for word in self._words[-7:]]
        if (aside := self._context.aside_at(t)) and aside.chapter and not _about_another_day(recent):
            ref = Ref(aside.book, aside.chapter, 1)
            self._open_chapter(Proposal(ref, "direct", SURE, " ".join(recent), "", asked=True), t)

    def _sentence_ended(self, t: float) -> None:
        if self._context.aside and self._context.aside.fleeting:
            self._context.aside = None
        if self._waiting and self._waiting.until_sentence_ends:
            self._waiting = _Waiting(self._waiting.proposal, min(self._waiting.due, t + CHAPTER_WAIT_S))

    def _book_named(self, grammar: Grammar, mention: Mention, t: float) -> None:
        name, before = mention.names[0], lead(grammar, mention, 4)
        books = name.books(mention.book_number)
        as_a_book = phrases("bookish").closing(before) > 1 or phrases("summons").closing(before)
        unmistakable = name.kind == "names" and not phrases("not_bookish").closing(before)
        if not books or name.kind == "alike" or not (as_a_book or unmistakable or mention.book_number):
            return
        aside = self._context.aside_at(t)
        in_use = [*([aside.book] if aside else []), *(ref.book for ref in self._context.places(t)[:1])]
        outranked = aside and not aside.chapter and not as_a_book  # "Ephesians. It's after Galatians."
        if len(books) == 1 and books[0] not in in_use and not outranked:
            self._context.aside = Aside(books[0], None, t + BOOK_ASIDE_S)

    def _hint_any_book(self, mention: Mention, t: float) -> None:
        """The book may be misheard or misspoken; the words that are read will tell."""
        if mention.chapters and (mention.verse_labelled or mention.names):
            places = [
                place for book in BOOKS for place in mention.places(book)[:1] if not place.whole_chapter
            ]
            self._context.hint([place.passage.first.index for place in places], NAMED_CHAPTER, t + HINT_S)


def _proposal(citation: Citation, snippet: str) -> Proposal:
    doubtful = citation.confidence < SURE
    ref = citation.passage.first
    return Proposal(
        ref, "direct", citation.confidence, snippet, citation.why, citation.passage, doubtful, asked=True
    )


def _meaning(citations: list[Citation]) -> list[tuple[Passage, bool]]:
    return [(citation.passage, citation.confidence >= SURE) for citation in citations]


def _same_start(one: list[Citation], other: list[Citation]) -> bool:
    return one[0].passage.first == other[0].passage.first


def _about_another_day(before: list[str]) -> bool:
    """Unless "today" came later: "last week was Psalm 34; today turn to Psalm 35"."""
    for end in range(len(before), 0, -1):
        if phrases("today").closing(before[:end]):
            return False
        if phrases("elsewhen").closing(before[:end]):
            return True
    return False


def _stands_alone(grammar: Grammar, mention: Mention, before: list[str]) -> bool:
    """ "Romans chapter 8." as a whole sentence is an announcement."""
    after = grammar.texts[mention.end :]
    finished = grammar.mark(mention.end - 1) == STOP or all(text in phrases("polite") for text in after)
    return finished and all(text in phrases("polite") for text in before)

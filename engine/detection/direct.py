"""What spoken references do: show a verse, open a chapter, or only point the way for what follows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from versecue.engine.bible.books import BOOKS
from versecue.engine.bible.reference import Ref
from versecue.engine.detection.citations import Citation
from versecue.engine.detection.context import (
    NAMED_CHAPTER,
    NAMED_VERSE,
    NEAR_MISS,
    Aside,
    Context,
    chapter_of,
    span,
)
from versecue.engine.detection.intent import about_another_day, calls_for_book, lead, stands_alone, summoned
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention
from versecue.engine.detection.mood import Mood
from versecue.engine.detection.proposal import SURE, Proposal
from versecue.engine.detection.spotter import Spotted, Spotter
from versecue.engine.detection.words import STOP, Word

CHAPTER_WAIT_S = 2.0
LONGEST_SENTENCE_S = 6.0
READABLE_S = 2.0
CORRECTION_S = 3.5
JUST_READ_S = 10.0
ASIDE_S, ELSEWHEN_S, BOOK_ASIDE_S, HINT_S = 40.0, 6.0, 20.0, 30.0
FINDING_BOOK_S = 90.0  # people were told to turn to it, and are still looking
TURNED_TO, MENTIONED, SUNG = 0.88, 0.45, 0.5  # confidences


@dataclass(frozen=True, slots=True)
class _Waiting:
    """A proposal whose time has not come."""

    proposal: Proposal
    due: float
    is_chapter: bool = False


class Direct:
    def __init__(self, context: Context, mood: Mood) -> None:
        self._context = context
        self._mood = mood
        self._spotter = Spotter(context)
        self._waiting: _Waiting | None = None
        self._shown_at = float("-inf")

    @property
    def expectant(self) -> bool:
        return self._spotter.open or self._waiting is not None

    def hear(self, word: Word | None, ahead: Sequence[Word] | None, t: float) -> list[Proposal]:
        """A settled word, if there is one, and the guess at those after it: None when there is no telling."""
        if word:
            self._spotter.add(word)
        proposals = self._act(self._spotter.scan(ahead, t), t)
        if word:
            self._turn_there(t)
        if word and word.mark == STOP:
            self._sentence_ended(t)
        return proposals

    def silence(self, t: float, since: float) -> list[Proposal]:
        """No more is coming for now, so take what is open as it stands."""
        proposals = self._act(self._spotter.scan((), t, ended=True), t)
        self._sentence_ended(since)
        return proposals

    def forget_words(self) -> None:
        self._spotter = Spotter(self._context)

    def due(self, t: float, reading: bool = False) -> list[Proposal]:
        """While a verse may be on its way, by number or by its words, a chapter waits a little longer."""
        if not (waiting := self._waiting):
            return []
        if t < waiting.due + CHAPTER_WAIT_S * (waiting.is_chapter and (self._spotter.open or reading)):
            return []
        self._waiting = None
        return [waiting.proposal]

    def overtaken(self) -> None:
        """Another strategy has chosen a verse."""
        self._waiting = None

    def overruled(self) -> None:
        """What was said before the operator acted no longer counts."""
        self._waiting = None
        self._spotter.drop_open()

    def _act(self, mentions: Iterable[Spotted], t: float) -> list[Proposal]:
        proposals = []
        for spotted in mentions:
            if not spotted.mention.has_numbers:
                self._book(spotted, t)
            elif spotted.citations and spotted.citations[0].whole_chapter:
                proposals += self._chapter(spotted, t)
            else:
                self._hint_any_book(spotted.mention, t)
                proposals += self._verse(spotted, t) if spotted.citations else []
        return proposals

    def _verse(self, spotted: Spotted, t: float) -> list[Proposal]:
        context, mention, citations = self._context, spotted.mention, spotted.citations
        if not mention.names and not mention.chapters and self._mood.singing(t):
            citations = [replace(citation, confidence=SUNG) for citation in citations]
        for citation in citations:
            context.hint([citation.passage.first.index], NAMED_VERSE, t + HINT_S)
            context.hint(span(chapter_of(citation.passage.first)), NEAR_MISS, t + HINT_S)
        proposals = [_proposal(spotted, citation) for citation in citations]
        best, passage = proposals[0], citations[0].passage
        if best.confidence < SURE:
            return proposals
        self._mood.hear_reference()
        self._waiting = None
        if (
            context.place
            and context.place in passage
            and not context.asked
            and t < context.used_at + JUST_READ_S
        ):
            best = replace(best, ref=context.place)  # named after it was read: do not go back to its start
        grammar = spotted.grammar
        if (
            grammar.text(mention.start - 1) in phrases("also")
            and not spotted.again
            and t < self._shown_at + READABLE_S
        ):
            self._waiting = _Waiting(
                best, self._shown_at + READABLE_S
            )  # the first of a list is still being seen
            return [replace(best, offer_only=True)]
        context.move(best.ref, t, passage, asked=True)
        context.turned |= bool(mention.names) and summoned(grammar, mention)
        if not spotted.again and phrases("correction").opening(grammar.texts[mention.end : mention.end + 4]):
            self._waiting = _Waiting(best, t + CORRECTION_S)
            return []
        self._shown_at = t
        return [best]

    def _chapter(self, spotted: Spotted, t: float) -> list[Proposal]:
        context, grammar, mention, citation = (
            self._context,
            spotted.grammar,
            spotted.mention,
            spotted.citations[0],
        )
        before = lead(grammar, mention)
        other_day = about_another_day(before)
        ended = any(word.mark == STOP for word in grammar.words[mention.end - 1 :])
        for each in spotted.citations:
            context.hint(span(each.passage), NEAR_MISS if other_day else NAMED_CHAPTER, t + ASIDE_S)
        if len(spotted.citations) > 1 and mention.names and not other_day:
            first = citation.passage.first
            context.aside = Aside(first.book, first.chapter, t + ASIDE_S, doubtful=True)
        if citation.confidence < SURE or (other_day and ended):
            return []
        proposal = replace(_proposal(spotted, citation), passage=None)
        corrected = self._waiting and (mention.mends or phrases("correction").closing(before))
        told = not other_day and (corrected or summoned(grammar, mention) or stands_alone(grammar, mention))
        if context.places(t) and context.opened and context.opened in citation.passage:
            context.aside = None
            if told and not self._waiting:  # back to where the reading stood
                self._open_chapter(replace(proposal, ref=context.opened), t)
        elif told:
            self._open_chapter(proposal, t)
        else:
            until = t + (ELSEWHEN_S if other_day else ASIDE_S)
            context.aside = Aside(proposal.ref.book, proposal.ref.chapter, until, fleeting=other_day)
            mentioned = replace(
                proposal, confidence=MENTIONED, why="the chapter was mentioned", offer_only=True
            )
            return [mentioned] if mention.names and not other_day else []
        if ended and grammar.words[-1].mark != STOP:
            self._sentence_ended(t)
        return []

    def _open_chapter(self, proposal: Proposal, t: float) -> None:
        self._mood.hear_reference()
        self._context.move(proposal.ref, t, asked=True)
        self._context.turned = True
        proposal = replace(proposal, confidence=TURNED_TO, why="people were told to turn to the chapter")
        self._waiting = _Waiting(proposal, t + LONGEST_SENTENCE_S, is_chapter=True)

    def _turn_there(self, t: float) -> None:
        """ "…in Daniel two. Turn there with me." """
        recent, aside = [word.text for word in self._spotter.words[-7:]], self._context.aside_at(t)
        if (
            aside
            and aside.chapter
            and phrases("summons_there").closing(recent)
            and not about_another_day(recent)
        ):
            ref = Ref(aside.book, aside.chapter, 1)
            self._open_chapter(Proposal(ref, "direct", TURNED_TO, " ".join(recent), "", asked=True), t)

    def _sentence_ended(self, t: float) -> None:
        if self._context.aside and self._context.aside.fleeting:
            self._context.aside = None
        if self._waiting and self._waiting.is_chapter:
            self._waiting = replace(self._waiting, due=min(self._waiting.due, t + CHAPTER_WAIT_S))

    def _book(self, spotted: Spotted, t: float) -> None:
        """A book named alone may get its chapter later."""
        mention, aside = spotted.mention, self._context.aside_at(t)
        name, before = mention.names[0], lead(spotted.grammar, mention, 4)
        books = name.books(mention.book_number)
        told = summoned(spotted.grammar, mention)
        as_a_book = calls_for_book(before) or (told and phrases("source").closing(before))
        unmistakable = mention.book_number or (
            name.kind == "names" and not phrases("not_bookish").closing(before)
        )
        outranked = aside and not aside.chapter  # "Open to Ephesians. It's after Galatians."
        if len(books) != 1 or name.kind == "alike" or not (as_a_book or (unmistakable and not outranked)):
            return
        in_use = [*([aside.book] if aside else []), *(ref.book for ref in self._context.places(t)[:1])]
        if books[0] not in in_use:
            finding_it = as_a_book and told
            self._context.aside = Aside(books[0], None, t + (FINDING_BOOK_S if finding_it else BOOK_ASIDE_S))

    def _hint_any_book(self, mention: Mention, t: float) -> None:
        """The book may be misheard or misspoken; the words that are read will tell."""
        if mention.chapters and (mention.verse_labelled or mention.names):
            places = (
                place for book in BOOKS for place in mention.places(book)[:1] if not place.whole_chapter
            )
            self._context.hint((place.passage.first.index for place in places), NAMED_CHAPTER, t + HINT_S)


def _proposal(spotted: Spotted, citation: Citation) -> Proposal:
    grammar, mention = spotted.grammar, spotted.mention
    words = grammar.words[mention.start - len(lead(grammar, mention, 3)) : mention.end]
    return Proposal(
        citation.passage.first,
        "direct",
        citation.confidence,
        " ".join(word.heard for word in words if word.heard),
        citation.why,
        citation.passage,
        offer_only=citation.confidence < SURE,
        asked=True,
    )

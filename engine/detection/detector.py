"""Every strategy, fed the same words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Passage
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.context import Context
from versecue.engine.detection.direct import Direct
from versecue.engine.detection.following import Follower
from versecue.engine.detection.mood import Mood
from versecue.engine.detection.navigation import (
    ONLY_ALONE,
    TranslationRequests,
    destination,
    leading_command,
    spoken_command,
)
from versecue.engine.detection.numbers import cardinal, is_round
from versecue.engine.detection.paraphrase import Paraphrases
from versecue.engine.detection.proposal import SURE, Proposal
from versecue.engine.detection.sentences import Sentences
from versecue.engine.detection.words import COMMA, LONGEST_WORD, STOP, Word, split
from versecue.engine.events import Transcript
from versecue.engine.meaning.descriptions import Likeness
from versecue.engine.speech.heard import Expectation, Heard

AHEAD_WORDS = 4
# How long a silence must last before open words are taken as they stand.
AFTER_SENTENCE_S, AFTER_PAUSE_S, UNMARKED_S = 0.3, 1.2, 4.0
FORGET_WORDS_S = 10.0
BARE_COMMAND_S = 180.0  # this long after a verse, "next" is more likely about the notices
RECENT_WORDS = 16
ALREADY_READ = 0.35  # a window that chosen verses explain this well is no paraphrase
LIKELY_BOOKS = 6


@dataclass
class Findings:
    transcripts: list[Transcript] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    translation: str | None = None  # asked for by voice


class Detector:
    """One service's worth of listening; a reset makes a new one."""

    def __init__(self, library: Library, concordance: Concordance | None, notes: Sequence[Passage]) -> None:
        self.context = Context(notes)
        self._mood = Mood()
        self._sentences = Sentences()
        self._direct = Direct(self.context, self._mood)
        self._paraphrases = Paraphrases(self.context, self._already_read)
        self._recent: list[Word] = []
        self._utterance: list[str] = []
        self._guesses = False  # the source gives tentative words, as captions do not
        self._punctuated = False
        self._heard_at = 0.0
        self._silent_at: float | None = None  # when the present quiet will count as silence
        self.use_library(library, concordance)

    def use_library(self, library: Library, concordance: Concordance | None) -> None:
        self._library, self._concordance = library, concordance
        self._requests = TranslationRequests(library)
        self._follower = concordance and Follower(library, concordance, self.context, self._mood)

    def hear(self, heard: Heard) -> Findings:
        t = heard.t
        found = Findings()
        if heard.music:
            self._mood.hear_music(t)
        if heard.settled and t - self._heard_at > FORGET_WORDS_S:
            self.forget_words()
        self._guesses |= bool(heard.tentative)
        chunks = [*heard.settled, *heard.tentative]
        for at, chunk in enumerate(heard.settled):
            self._hear_chunk(chunk, split(" ".join(chunks[at + 1 : at + 1 + AHEAD_WORDS])), heard, found)
        if heard.tentative and not heard.settled:
            found.proposals += self._direct.hear(None, split(" ".join(chunks[:AHEAD_WORDS])), t)
        if heard.tentative and self._follower:
            self._followed(self._follower.foresee(heard.tentative, t), found)
        if heard.settled or heard.tentative:
            self._heard_at, self._silent_at = t, t + UNMARKED_S
        if heard.pause and self._silent_at is not None:
            self._pause(t, found)
        found.transcripts += self._sentences.so_far(heard.tentative, t)
        return found

    def tick(self, t: float) -> Findings:
        found = Findings()
        if self._silent_at is not None and t >= self._silent_at:
            self._silence(t, found)
        found.proposals += self._direct.due(t, reading=bool(self._follower and self._follower.stirring))
        return found

    def finish(self, t: float) -> Findings:
        found = Findings()
        self._silence(t, found)
        found.proposals += self._direct.due(float("inf"))
        return found

    def shown(self, proposal: Proposal, t: float) -> None:
        """A waiting reference, agreement or a low threshold can show what no strategy has moved to."""
        if proposal.ref != self.context.place:
            self.context.move(proposal.ref, t, proposal.passage, asked=proposal.asked)

    def overruled(self) -> None:
        self._direct.overruled()

    def forget_words(self) -> None:
        """So that words on either side of a gap make no reference together."""
        self._direct.forget_words()
        self._recent, self._utterance = [], []

    def meaning_query(self) -> str | None:
        return self._paraphrases.query()

    def hear_meaning(self, query: str, likeness: Likeness, t: float) -> list[Proposal]:
        if not likeness.verses or not self._concordance or self._mood.singing(t) or self._mood.praying(t):
            return []
        return self._paraphrases.weigh(query, likeness, self._concordance, t)

    def expectation(self, t: float) -> Expectation:
        place = self.context.place if t - self.context.used_at < FORGET_WORDS_S else None
        verses = [ref for ref in (place, place and place.step(1)) if ref]
        return Expectation(
            urgent=self._direct.expectant or bool(place and self._follower and self._follower.near_turn),
            passage=" ".join(self._library.translations[0].text(ref) or "" for ref in verses),
            books=tuple(book.name for book in self.context.books()[:LIKELY_BOOKS]),
        )

    def _already_read(self, words: int) -> bool:
        return bool(self._follower and self._follower.evidence.explained_share(words) > ALREADY_READ)

    def _hear_chunk(self, chunk: str, ahead: list[Word], heard: Heard, found: Findings) -> None:
        words, t = split(chunk), heard.t
        for at, word in enumerate(words):
            self._mood.hear(word.text, t)
            self._recent = [*self._recent[-RECENT_WORDS:], word]
            self._utterance = [*self._utterance[-RECENT_WORDS:], word.text]
            following = [*words[at + 1 :], *ahead]
            if cited := self._direct.hear(
                word, following if following or self._guesses or heard.pause else None, t
            ):
                found.proposals += cited
                self._paraphrases.hear_reference()
            found.translation = self._requests.asked_for(self._recent) or found.translation
            command = (
                spoken_command(self._utterance) if word.mark == STOP else leading_command(self._utterance)
            )
            if command or word.mark == STOP:
                self._obey(command, t, found)
        if self._follower:
            self._followed(self._follower.hear(chunk[:LONGEST_WORD], t), found)
        ends = bool(words) and words[-1].mark == STOP
        self._punctuated |= ends
        self._paraphrases.hear(chunk)
        if ends:
            self._paraphrases.sentence_ended()
        found.transcripts += self._sentences.add(chunk, t, ends)

    def _pause(self, t: float, found: Findings) -> None:
        ended = bool(self._recent) and self._recent[-1].mark == STOP and not is_round(self._recent[-1].text)
        self._silent_at = min(self._silent_at or t, t + (AFTER_SENTENCE_S if ended else AFTER_PAUSE_S))
        self._paraphrases.pause()
        last = self._recent[-1] if self._recent else Word("")
        command = None if last.mark == COMMA else spoken_command(self._utterance)
        # A breath does not end a punctuated sentence: "you can never… go back."
        if command or not self._punctuated or cardinal(last.text):
            self._obey(command, t, found)
        if self._recent:
            ending = [*self._recent[:-1], replace(last, mark=STOP)]
            found.translation = (not last.mark and self._requests.asked_for(ending)) or found.translation
        found.transcripts += self._sentences.end(t)

    def _silence(self, t: float, found: Findings) -> None:
        self._pause(t, found)
        self._silent_at, self._utterance = None, []
        if self._follower:
            self._followed(self._follower.pause(t), found)
        found.proposals += self._direct.silence(t, since=self._heard_at)

    def _followed(self, proposals: list[Proposal], found: Findings) -> None:
        for proposal in proposals:
            if proposal.confidence >= SURE and not proposal.offer_only:
                self._direct.overtaken()
                proposal = replace(proposal, passage=self.context.passage)
            found.proposals.append(proposal)

    def _obey(self, command: str | None, t: float, found: Findings) -> None:
        """Ends the utterance, carrying out the command that it was."""
        snippet, self._utterance = " ".join(self._utterance), []
        if not command or self._mood.singing(t):
            return
        if command in ONLY_ALONE and t - self.context.used_at > BARE_COMMAND_S:
            return
        found.proposals += self._direct.silence(t, since=t)
        places = self.context.places(t)
        if places and (ref := destination(command, self.context.place or places[0])):
            self._direct.overtaken()
            self._mood.hear_reference()
            self.context.move(ref, t, asked=True)
            why = "a spoken command"
            found.proposals.append(
                Proposal(ref, "reading", 0.95, snippet, why, self.context.passage, asked=True)
            )

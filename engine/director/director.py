"""Decides what is on the screen, and says why. No I/O; time is an argument."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection.proposal import Proposal
from versecue.engine.director.playlist import Playlist
from versecue.engine.director.slides import installed, make_slide
from versecue.engine.director.suggestions import Suggestions
from versecue.engine.director.vetoes import Vetoes
from versecue.engine.settings import DisplaySettings
from versecue.engine.state import Slide, State, Suggestion

OPERATOR = "operator"
PICK_HELD_S = 8.0  # the operator's pick yields this soon only to a reference, a command or reading on
STRONG = 0.95  # and later only to a quotation this sure
OFFER_MARGIN = 0.4  # below the threshold
LEAST_OFFER = 0.1
HISTORY = 50


@dataclass(frozen=True, slots=True)
class Cue:
    """A verse, the range that it was announced in, and who chose it."""

    ref: Ref
    passage: Passage | None = None
    by: str = OPERATOR
    why: str = ""


class Director:
    def __init__(self, library: Library, display: DisplaySettings, state: State) -> None:
        self.library = library
        self.display = display
        self.state = state
        self.cue: Cue | None = None
        self.previewed: Cue | None = None
        self.place: Cue | None = None  # the last verse shown, even after it has left
        self.history: deque[Cue | None] = deque(maxlen=HISTORY)
        self.suggestions = Suggestions()
        self.playlist = Playlist()
        self.vetoes = Vetoes()
        self.cleared_why = ""
        self.shown_at = self.used_at = 0.0
        self._read_in = ""  # the translation being read, when the settings follow it
        self._paged_by_hand = False

    def consider(self, proposal: Proposal, t: float) -> bool:
        """Show it, offer it or drop it. True when it is newly on the screen."""
        sure = proposal.confidence >= self.state.threshold and not proposal.offer_only
        if self.cue and proposal.ref == self.cue.ref:
            if sure:
                self._still_in_use(self.cue, proposal, t)
            return False
        if self.vetoes.forbid(proposal, t):
            return False
        if sure and proposal.asked:
            self.vetoes.cleared = None
        if sure and self.speech_may_show and self._may_replace(proposal, t):
            self._follow_translation(proposal)
            self.show(Cue(proposal.ref, proposal.passage, proposal.strategy, proposal.why), t)
            self._follow_progress(proposal.progress)
            return True
        if proposal.confidence >= max(LEAST_OFFER, min(self.state.threshold, 0.9) - OFFER_MARGIN):
            self.suggestions.offer(self.suggestion(proposal), t)
            self.set(queue=self.suggestions.ranked())
        return False

    @property
    def speech_may_show(self) -> bool:
        return self.state.mode == "auto" and not self.state.hold and not self.state.restraints

    def tick(self, t: float) -> None:
        self.vetoes.lapse(t)
        self.suggestions.fade(t)
        if len(self.suggestions.entries) != len(self.state.queue):
            self.set(queue=self.suggestions.ranked())
        if self.state.hold:
            self.used_at = t
        if self.cue and 0 < self.display.clear_after_s <= t - self.used_at:
            self.clear(f"it was last used {self.display.clear_after_s:g} s ago")

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def show(self, cue: Cue, t: float, remember: bool = True) -> None:
        if remember and (not self.cue or self.cue.ref != cue.ref):
            self.history.append(self.cue)
        if cue.by == OPERATOR and self.cue:
            self.vetoes.replaced[self.cue.ref] = t
        self.vetoes.lift(cue.ref, following_too=cue.by == OPERATOR)
        self.cue = self.place = cue
        self.shown_at = self.used_at = t
        self._paged_by_hand = False
        self.suggestions.drop(cue.ref)
        self.playlist = self.playlist.reached(cue.ref)
        self.redraw(page=0)

    def preview(self, cue: Cue) -> None:
        self.previewed = cue
        self.redraw()

    def clear(self, why: str, remember: bool = True) -> None:
        if self.cue and remember:
            self.history.append(self.cue)
        self.cue, self.cleared_why, self._read_in = None, why, ""
        self.redraw()

    def suggestion(self, proposal: Proposal) -> Suggestion:
        text = self._slide(Cue(proposal.ref)).wording.text
        confidence = round(proposal.confidence, 2)
        return Suggestion(
            proposal.ref,
            text,
            proposal.strategy,
            confidence,
            proposal.snippet,
            proposal.why,
            proposal.passage,
        )

    def switch_translation(self, name: str) -> None:
        self._read_in = ""
        self.set(translation=self.library.get(name).name)
        self.redraw()

    def turn_page(self, by: int, t: float) -> bool:
        live = self.state.live
        if not live or not 0 <= live.page + by < len(live.pages):
            return False
        self._paged_by_hand, self.used_at = True, t
        self.turn_to_page(live.page + by)
        return True

    def turn_to_page(self, page: int) -> None:
        if live := self.state.live:
            self.set(live=replace(live, page=min(page, len(live.pages) - 1)))

    def redraw(self, page: int | None = None) -> None:
        """Bring the state into line with the cues, the lists and the settings."""
        live = self._slide(self.cue) if self.cue else None
        if live and self.state.live and page is None:
            live = replace(live, page=min(self.state.live.page, len(live.pages) - 1))
        following = self.cue and self.cue.ref.step(1)
        self.set(
            live=live,
            upcoming=self._slide(Cue(following, self.cue.passage)) if self.cue and following else None,
            preview=self._slide(self.previewed) if self.previewed else None,
            queue=self.suggestions.ranked(),
            playlist=self.playlist.items,
            playlist_at=self.playlist.at,
        )

    def _slide(self, cue: Cue) -> Slide:
        wanted = installed(self.library, self._read_in) or installed(self.library, self.state.translation)
        name = (wanted or self.library.translations[0]).name
        return replace(
            make_slide(self.library, self.display, name, cue.ref, cue.passage), by=cue.by, why=cue.why
        )

    def _may_replace(self, proposal: Proposal, t: float) -> bool:
        if self.vetoes.keep_off_screen(proposal, t):
            return False
        if proposal.asked or not self.cue or self.cue.by != OPERATOR or proposal.ref == self.cue.ref.step(1):
            return True
        return t - self.shown_at >= PICK_HELD_S and proposal.confidence >= STRONG

    def _still_in_use(self, cue: Cue, proposal: Proposal, t: float) -> None:
        self.used_at = t
        if not self.speech_may_show:
            return
        passage = proposal.passage if proposal.asked else cue.passage
        if self._follow_translation(proposal) or passage != cue.passage:
            self.cue = self.place = replace(cue, passage=passage)
            self.redraw()
        if not proposal.asked and not self._paged_by_hand:
            self._follow_progress(proposal.progress)

    def _follow_translation(self, proposal: Proposal) -> bool:
        if not self.display.follow_translation or proposal.translation in ("", self._read_in):
            return False
        self._read_in = proposal.translation
        return True

    def _follow_progress(self, progress: float) -> None:
        """To the page that holds the reader's next word."""
        if (live := self.state.live) and len(live.pages) > 1:
            ends = list(accumulate(len(page.split()) for page in live.pages))
            self.turn_to_page(sum(end <= round(progress * ends[-1]) for end in ends))

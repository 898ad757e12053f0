"""Everything that an output or a control surface may show, as one immutable value."""

from dataclasses import dataclass
from typing import Literal

from versecue.engine.bible.reference import Passage, Ref

Strategy = Literal["direct", "quotation", "semantic", "reading"]
Mode = Literal["auto", "assist"]


@dataclass(frozen=True, slots=True)
class Wording:
    """A verse in one translation."""

    text: str
    translation: str
    language: str = "en"
    copyright: str = ""  # empty unless the settings ask for it
    rtl: bool = False
    instead_of: str = ""  # the chosen translation, when it lacks the verse


@dataclass(frozen=True, slots=True)
class Slide:
    ref: Ref
    label: str  # "Romans 8:28 of 28-30"
    wording: Wording
    pages: tuple[str, ...]  # the text in pieces, for outputs that cannot shrink it
    page: int = 0
    second: Wording | None = None
    by: str = "operator"  # or a strategy
    why: str = ""

    @property
    def page_text(self) -> str:
        return self.pages[self.page]

    @property
    def caption(self) -> str:
        """The reference line: "Romans 8:28 (KJV)"."""
        source = self.wording.translation
        if self.wording.instead_of:
            source += f"; not in {self.wording.instead_of}"
        if self.second:
            source += f" / {self.second.translation}"
        return f"{self.label} ({source})"


@dataclass(frozen=True, slots=True)
class Suggestion:
    ref: Ref
    text: str
    strategy: Strategy
    confidence: float
    snippet: str
    why: str
    passage: Passage | None = None  # the range that it was announced in


@dataclass(frozen=True, slots=True)
class State:
    live: Slide | None = None
    preview: Slide | None = None
    upcoming: Slide | None = None  # the verse after the live one
    on_air: bool = True
    queue: tuple[Suggestion, ...] = ()
    playlist: tuple[Passage, ...] = ()
    playlist_at: int | None = None
    mode: Mode = "auto"
    hold: bool = False
    listening: bool = True
    threshold: float = 0.8
    translation: str = "KJV"
    theme: str = "lower-third"
    opacity: float = 1.0
    restraints: tuple[str, ...] = ()  # why speech may only suggest just now: a song is live, the schedule

    @property
    def showing(self) -> Slide | None:
        """What the congregation should see."""
        return self.live if self.on_air else None

"""What a strategy puts forward."""

from dataclasses import dataclass

from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.state import Strategy

SURE = 0.8  # the default threshold, which every strategy's confidence is scaled around


@dataclass(frozen=True, slots=True)
class Proposal:
    ref: Ref
    strategy: Strategy
    confidence: float
    snippet: str  # the words heard; never stored
    why: str  # may be stored, so it holds none of the speaker's words but a book's name
    passage: Passage | None = None  # the range that was announced
    offer_only: bool = False  # whatever the threshold
    asked: bool = False  # by a reference or a command, not by the verse's words
    progress: float = 0.0  # how much of the verse has been read
    translation: str = ""  # the one being read, when that is plain

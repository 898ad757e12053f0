"""What passes between speech recognition and detection."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Heard:
    """One step of a transcript. Words keep their capitals and punctuation, and contain no spaces."""

    t: float
    settled: tuple[str, ...] = ()  # new since the last step, and never taken back
    tentative: tuple[str, ...] = ()  # the best guess at what follows them; the next step replaces it
    pause: bool = False  # the speaker stopped after these words
    music: bool = False  # the sound is music or singing


@dataclass(frozen=True, slots=True)
class Expectation:
    """What detection is waiting for, so that recognition can spend its effort there."""

    urgent: bool = False  # a reference is open, or a page is about to turn
    passage: str = ""  # the verses being read
    books: tuple[str, ...] = ()  # likely book names: the sermon notes', then recent ones

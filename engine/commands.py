"""The one table of commands, shared by every control surface."""

import math
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum

from versecue.engine.problems import Problem

MAX_VALUE_CHARS = 200
SWITCH_WORDS = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}

Value = bool | int | float | str | None


class Takes(Enum):
    """The value of a command, in the words that an error uses."""

    NOTHING = "no value"
    BOOLEAN = "true or false"
    SWITCH = "on, off, or no value to toggle"
    FRACTION = "a number from 0 to 1"
    STEP = "a signed number"
    NAME = "a name"
    REFERENCE = "a reference"
    PLACE = "a place in the queue, a reference, or no value for the first"
    MODE = "auto, assist, or no value to toggle"


@dataclass(frozen=True, slots=True)
class Spec:
    takes: Takes
    effect: str


COMMANDS = {
    "goto": Spec(Takes.REFERENCE, "Put a verse on the screen"),
    "preview": Spec(Takes.REFERENCE, "Put a verse in the preview"),
    "next_verse": Spec(Takes.NOTHING, "Show the next verse"),
    "prev_verse": Spec(Takes.NOTHING, "Show the previous verse"),
    "next_chapter": Spec(Takes.NOTHING, "Show the start of the next chapter"),
    "prev_chapter": Spec(Takes.NOTHING, "Show the start of the previous chapter"),
    "next_page": Spec(Takes.NOTHING, "Show the next page of a long verse, or else the next verse"),
    "prev_page": Spec(Takes.NOTHING, "Show the previous page of a long verse, or else the previous verse"),
    "take": Spec(Takes.PLACE, "Show a suggestion"),
    "dismiss": Spec(Takes.PLACE, "Drop a suggestion, and do not offer it again at once"),
    "undo": Spec(Takes.NOTHING, "Go back to the verse before"),
    "clear": Spec(Takes.NOTHING, "Empty the screen"),
    "mode": Spec(Takes.MODE, "Let speech show verses (auto), or only suggest them (assist)"),
    "hold": Spec(Takes.SWITCH, "Freeze the screen against speech"),
    "listen": Spec(Takes.SWITCH, "Start or stop hearing"),
    "confidence": Spec(Takes.FRACTION, "Set the threshold"),
    "confidence_step": Spec(Takes.STEP, "Nudge the threshold"),
    "translation": Spec(Takes.NAME, "Switch translation"),
    "reset": Spec(Takes.NOTHING, "Begin a new service; settings and playlist stay"),
    "next": Spec(Takes.NOTHING, "Show the next item of the playlist"),
    "prev": Spec(Takes.NOTHING, "Show the previous item of the playlist"),
    "bible_next": Spec(Takes.NOTHING, "Step the preview on by a verse"),
    "bible_prev": Spec(Takes.NOTHING, "Step the preview back by a verse"),
    "send_to_live": Spec(Takes.NOTHING, "Show the previewed verse"),
    "add_to_queue": Spec(Takes.NOTHING, "Add the previewed verse to the playlist"),
    "clear_playlist": Spec(Takes.NOTHING, "Remove the verses that were added; the notes' stay"),
    "show": Spec(Takes.NOTHING, "Put the output on air"),
    "hide": Spec(Takes.NOTHING, "Take the output off air, until `show`"),
    "on_air": Spec(Takes.BOOLEAN, "The same as `show` or `hide`"),
    "opacity": Spec(Takes.FRACTION, "Set the overlay's opacity"),
    "theme": Spec(Takes.NAME, "Choose the overlay's theme"),
}


@dataclass(frozen=True, slots=True)
class Command:
    """A checked command: make one with `parse_command` or `command_from_text`."""

    name: str
    value: Value = None


def spec_of(name: object) -> Spec:
    if isinstance(name, str) and name in COMMANDS:
        return COMMANDS[name]
    shown = str(name)[:40]
    close = get_close_matches(shown, COMMANDS, n=1)
    cure = f"Did you mean {close[0]}?" if close else f"The commands are {', '.join(COMMANDS)}."
    raise Problem(f"{shown!r} is not a command.", cure)


def parse_command(name: object, value: object = None) -> Command:
    """From typed values, as JSON has them."""
    takes = spec_of(name).takes
    try:
        return Command(str(name), _checked(takes, value))
    except (ValueError, OverflowError):
        cause = f"{name} needs a value." if value is None else f"{name} cannot take {repr(value)[:40]}."
        raise Problem(cause, f"Give it {takes.value}.") from None


def command_from_text(name: str, text: str | None) -> Command:
    """From a command line or a URL, where every value is text."""
    takes = spec_of(name).takes
    value: Value = text
    if text is not None and takes in (Takes.FRACTION, Takes.STEP):
        with suppress(ValueError):
            value = float(text)
    elif text is not None and takes is Takes.BOOLEAN:
        value = SWITCH_WORDS.get(text.lower(), text)
    return parse_command(name, value)


def _checked(takes: Takes, value: object) -> Value:
    match takes, value:
        case Takes.NOTHING | Takes.SWITCH | Takes.MODE, None:
            return None
        case Takes.PLACE, None:
            return 1
        case Takes.BOOLEAN | Takes.SWITCH, bool(flag):
            return flag
        case _, bool():
            raise ValueError
        case Takes.SWITCH, str() | int() if str(value).lower() in SWITCH_WORDS:
            return SWITCH_WORDS[str(value).lower()]
        case Takes.MODE, str(word) if word.lower() in ("auto", "assist"):
            return word.lower()
        case Takes.FRACTION | Takes.STEP, int() | float() as number if math.isfinite(number):
            return min(1.0, max(0.0 if takes is Takes.FRACTION else -1.0, float(number)))
        case Takes.PLACE, int() | float() as place if place >= 1 and place == int(place):
            return int(place)
        case Takes.PLACE, str(digits) if digits.strip().isdecimal():
            return _checked(takes, int(digits))
        case Takes.NAME | Takes.REFERENCE | Takes.PLACE, str(text) if (
            0 < len(text.strip()) <= MAX_VALUE_CHARS
        ):
            return text.strip()
    raise ValueError

"""What OSC mappings and MIDI mappings have in common."""

from typing import Annotated

from pydantic import AfterValidator

from versecue.engine.commands import (
    COMMANDS,
    Command,
    Takes,
    Value,
    command_from_text,
    parse_command,
    spec_of,
)
from versecue.engine.problems import Problem
from versecue.engine.state import State

NEEDS_VALUE = (Takes.FRACTION, Takes.STEP, Takes.NAME, Takes.REFERENCE)

Span = tuple[float, float]


def _known(name: str) -> str:
    try:
        spec_of(name)
    except Problem as problem:
        raise ValueError(str(problem)) from None
    return name


CommandName = Annotated[str, AfterValidator(_known)]


def pressed(name: str, value: Value, state: State) -> Command:
    """The command of a button. `on_air` with no value toggles, as the other switches do."""
    if value is None and COMMANDS[name].takes is Takes.BOOLEAN:
        return Command(name, not state.on_air)
    return command_from_text(name, value) if isinstance(value, str) else parse_command(name, value)


def check_button(name: str, value: Value) -> None:
    """For validators: a mistake is found when the file is read, not when the button is pressed."""
    try:
        pressed(name, value, State())
    except Problem as problem:
        raise ValueError(str(problem)) from None


def scale(number: float, source: Span, target: Span) -> float:
    """Either span may run backwards. Past the ends of the source, the ends of the target."""
    share = min(1.0, max(0.0, (number - source[0]) / (source[1] - source[0])))
    return round(target[0] + share * (target[1] - target[0]), 4)

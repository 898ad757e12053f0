"""An OSC argument as the value of a command: Rhema's coercions, and a release that does not fire."""

import math

from versecue.engine.commands import SWITCH_WORDS, Command, Takes, parse_command, spec_of
from versecue.engine.problems import Problem
from versecue.integrations.osc_wire import Argument


def is_release(argument: Argument) -> bool:
    if isinstance(argument, str):
        return SWITCH_WORDS.get(argument.lower()) is False
    if isinstance(argument, float) and not math.isfinite(argument):
        raise Problem(f"{argument} is not a usable number.", "Check the sender's value.")
    return argument == 0


def read_command(name: str, argument: Argument) -> Command | None:
    """None for the release of a button. Only where zero is a value (a level, a switch) does it act."""
    takes = spec_of(name).takes
    released = is_release(argument)
    match takes, argument:
        case Takes.FRACTION, int(percent) if percent > 1:
            return parse_command(name, percent / 100)
        case Takes.BOOLEAN | Takes.SWITCH, float(level):
            return parse_command(name, level >= 0.5)
        case Takes.BOOLEAN | Takes.SWITCH, int() | str():
            return parse_command(name, SWITCH_WORDS.get(str(argument).lower(), argument))
        case Takes.FRACTION, _:
            return parse_command(name, argument)
        case _ if released:
            return None
        case (Takes.NOTHING, _) | (Takes.MODE, int() | float()) | (Takes.PLACE, True):
            return parse_command(name)
        case Takes.STEP, int(percent) if percent is not True:
            return parse_command(name, percent / 100)
        case Takes.NAME, int() | float() as number if number is not True:
            return parse_command(name, str(number).removesuffix(".0"))
    return parse_command(name, argument)

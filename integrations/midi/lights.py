"""What each light shows. A button's light follows from its command."""

from typing import Literal

from versecue.engine.commands import Command
from versecue.engine.state import State
from versecue.integrations.control.binding import pressed
from versecue.integrations.midi.mapping import Control, Palette

Look = Literal["off", "idle", "on", "waiting", "alert"]

STATUS_BYTES = {"note": 0x90, "cc": 0xB0}


def look_of(control: Control, state: State, faulty: bool) -> Look:
    if control.shows == "fault":
        return "alert" if faulty else "off"
    if control.shows == "live" or not control.command:
        return "on" if state.showing else "off"
    if control.is_fader:
        return "idle"
    if control.command == "on_air" and control.value is None:
        return "on" if state.on_air else "idle"
    return _look_of_button(pressed(control.command, control.value, state), state)


def _look_of_button(command: Command, state: State) -> Look:
    """On a one-colour light every look but `off` and `idle` is lit, so a switch uses only one of them."""
    value = command.value
    match command.name:
        case "take" | "dismiss" if isinstance(value, int):
            if value > len(state.queue):
                return "off"
            return "waiting" if command.name == "take" else "idle"
        case "send_to_live" if state.preview:
            return "waiting"
        case "hold" if state.hold and value is not False:
            return "alert"
        case "hide" if not state.on_air:
            return "alert"
    active = {
        "clear": state.live is not None,
        "mode": state.mode == (value or "auto"),
        "listen": state.listening == (value is not False),
        "show": state.on_air,
        "on_air": state.on_air == value,
        "confidence": state.threshold == value,
        "translation": state.translation.casefold() == str(value).casefold(),
        "theme": state.theme.casefold() == str(value).casefold(),
    }
    return "on" if active.get(command.name) else "idle"


def light_message(control: Control, palette: Palette, look: Look) -> bytes:
    assert control.number is not None
    status = STATUS_BYTES[control.kind] + (palette.channel or control.channel) - 1
    return bytes((status, control.number, getattr(palette, look)))

"""MIDI messages in the terms of a mapping file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import mido

ShowCommand = Literal[
    "go", "stop", "resume", "load", "set", "fire", "all_off", "restore", "reset", "go_off"
]  # fmt: skip

SHOW_COMMANDS: dict[int, ShowCommand] = {
    0x01: "go",
    0x02: "stop",
    0x03: "resume",
    0x04: "go",  # timed
    0x05: "load",
    0x06: "set",
    0x07: "fire",
    0x08: "all_off",
    0x09: "restore",
    0x0A: "reset",
    0x0B: "go_off",
}
TIMED_GO = 0x04
TIME_BYTES = 5
ALL_DEVICES = 0x7F
FULL_7_BITS = 127
FULL_14_BITS = 16383
FULL_BEND = FULL_7_BITS << 7  # many faders leave the low bits at zero


@dataclass(frozen=True, slots=True)
class Signal:
    kind: Literal["note", "cc", "program", "bend"] | ShowCommand
    channel: int  # from 1; for Show Control, the device's ID
    number: int | None = None
    value: int = FULL_7_BITS
    full: int = FULL_7_BITS  # the top of the value's travel
    cue: str = ""
    cue_list: str = ""


def read_signal(data: Sequence[int]) -> Signal | None:
    message = mido.Message.from_bytes(data)
    match message.type:
        case "note_on":
            return Signal("note", message.channel + 1, message.note, message.velocity)
        case "note_off":
            return Signal("note", message.channel + 1, message.note, 0)
        case "control_change":
            return Signal("cc", message.channel + 1, message.control, message.value)
        case "program_change":
            return Signal("program", message.channel + 1, message.program)
        case "pitchwheel":
            return Signal("bend", message.channel + 1, None, message.pitch - mido.MIN_PITCHWHEEL, FULL_BEND)
        case "sysex":
            return _show_control(message.data)
    return None


def plain_cue(cue: str) -> str:
    """One console sends cue 7.5 as "7.5" and another as "7.500"."""
    whole, point, rest = cue.strip().partition(".")
    return re.sub(r"^0+(?=\d)", "", whole) + (point + rest).rstrip("0").rstrip(".")


def _show_control(data: Sequence[int]) -> Signal | None:
    match data:
        case 0x7F, device, 0x02, _, code, *rest if code in SHOW_COMMANDS:
            command = SHOW_COMMANDS[code]
        case _:
            return None
    match command, rest:
        case "set", [control_low, control_high, low, high, *_]:
            control = str(control_low | control_high << 7)
            return Signal(command, device, None, low | high << 7, FULL_14_BITS, cue=control)
        case "fire", [macro, *_]:
            return Signal(command, device, cue=str(macro))
        case "set" | "fire", _:
            return None
    cue, cue_list, *_ = (bytes(rest[TIME_BYTES if code == TIMED_GO else 0 :]).decode() + "\0").split("\0")
    return Signal(command, device, cue=plain_cue(cue), cue_list=plain_cue(cue_list))

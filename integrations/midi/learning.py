"""From what a person did on a controller to the lines of a mapping file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from versecue.engine.atomic import replacing
from versecue.engine.commands import COMMANDS, Command, Takes, command_from_text, spec_of
from versecue.engine.problems import Problem
from versecue.engine.textfile import read_text
from versecue.integrations.midi.mapping import (
    BACKWARDS,
    FORMAT,
    LIMIT_MB,
    Control,
    Encoding,
    parse_mapping,
)
from versecue.integrations.midi.signals import ALL_DEVICES, Signal

USUAL_LESSONS = (
    "take=1", "take=2", "take=3", "dismiss=1", "next_verse", "prev_verse", "next", "prev",
    "undo", "clear", "mode", "hold", "listen", "on_air", "confidence",
)  # fmt: skip
KNOB_STEP = 0.01
LIGHT = "button"
# What one click to the left sends. Clicks to the right look too much alike to tell the encodings apart.
LEFT_CLICKS: dict[int, Encoding] = {65: "sign-bit", 127: "twos-complement", 63: "offset"}


def read_lesson(text: str) -> Command:
    """COMMAND or COMMAND=VALUE. A level with no value is for a fader, and `on_air` with none toggles."""
    name, equals, value = text.partition("=")
    if not equals and spec_of(name).takes in (Takes.FRACTION, Takes.BOOLEAN):
        return Command(name)
    return command_from_text(name, value if equals else None)


def wants_fader(lesson: Command) -> bool:
    return COMMANDS[lesson.name].takes is Takes.FRACTION and lesson.value is None


def control_for(lesson: Command, gesture: Sequence[Signal], lights: bool) -> Control:
    """`gesture` is what came from the first touch until the controller fell quiet."""
    first = gesture[0]
    values = [one.value for one in gesture if (one.kind, one.number) == (first.kind, first.number)]
    fields = _trigger(first) | {"command": lesson.name, "value": lesson.value}
    # Only an endless knob sends the same value again and again, with no release between.
    repeated = next((a for a, b in pairwise(values) if a == b and a in LEFT_CLICKS), None)
    knob = LEFT_CLICKS[repeated] if first.kind == "cc" and repeated and 0 not in values else None
    if knob and lesson == Command("confidence"):
        fields |= {"command": "confidence_step", "value": KNOB_STEP, "encoder": knob}
    elif knob and lesson.name in ("confidence_step", *BACKWARDS):
        fields["encoder"] = knob
    elif wants_fader(lesson):
        if first.kind != "set" and (first.kind not in ("cc", "bend") or len(set(values)) < 3):
            raise Problem("That was not a fader.", "Move one further, or turn a knob slowly to the left.")
    elif first.kind == "bend" or (first.kind == "cc" and len(set(values)) > 2):
        raise Problem("That was a fader or a knob.", "Press a button.")
    elif first.kind in ("note", "cc"):
        fields |= {"light": LIGHT if lights else None, "long_press": lesson.name == "reset" or None}
    return Control(**{key: value for key, value in fields.items() if value is not None})


def _trigger(signal: Signal) -> dict[str, Any]:
    if signal.kind in ("note", "cc", "program", "bend"):
        return {signal.kind: True if signal.number is None else signal.number, "channel": signal.channel}
    device = None if signal.channel == ALL_DEVICES else signal.channel
    cues = {"cue": signal.cue or None, "cue_list": signal.cue_list or None}
    return {"msc": signal.kind, **cues, "device": device}


def device_name(port: str) -> str:
    """Without the numbers that change when it is plugged in somewhere else."""
    return re.sub(r" \d+$", "", port.partition(":")[0]).strip() or port


def file_name(port: str) -> str:
    return (re.sub(r"\W+", "-", device_name(port).lower()).strip("-") or "controller") + ".toml"


class Draft:
    """A mapping file being taught. It begins as `source`, whose other controls and comments are kept."""

    def __init__(self, path: Path, port: str, source: Path | None) -> None:
        self._path = path
        if source:
            text = read_text(source, LIMIT_MB)
            parse_mapping(text, source)
        else:
            text = tomlkit.dumps({"version": FORMAT, "ports": [device_name(port)]})
        self._document = tomlkit.parse(text)
        if not self._mapping_fits(port):
            self._document["ports"].append(device_name(port))

    def teach(self, control: Control, signal: Signal) -> None:
        """It replaces whatever that signal did before. Saved at once, so that stopping loses nothing."""
        entries = self._document.setdefault("controls", tomlkit.array().multiline(True))
        old = parse_mapping(self._document.as_string(), self._path).controls
        for place in reversed(range(len(old))):
            if old[place].hears(signal):
                control = control.model_copy(update=_kept_light(old[place], control))
                del entries[place]
        entry = tomlkit.table() if isinstance(entries, AoT) else tomlkit.inline_table()
        entry.update(control.model_dump(exclude_defaults=True))
        entries.append(entry)
        if control.light and control.light not in self._document.get("lights", {}):
            self._document.setdefault("lights", tomlkit.table(True))[control.light] = {"on": 127}
        self._save()

    def _mapping_fits(self, port: str) -> bool:
        return parse_mapping(self._document.as_string(), self._path).fits(port)

    def _save(self) -> None:
        try:
            with replacing(self._path) as file:
                file.write(self._document.as_string().encode())
        except OSError as error:
            raise Problem(f"Cannot write {self._path}: {error.strerror}.", "Check the folder.") from error


def _kept_light(old: Control, new: Control) -> dict[str, str]:
    return {"light": old.light} if old.light and not new.encoder else {}

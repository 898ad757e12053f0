"""The format of a mapping file. The built-in profiles have it too."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, Self

import mido
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from versecue.engine.commands import COMMANDS, Takes, Value
from versecue.engine.problems import Problem
from versecue.engine.section import Section
from versecue.engine.textfile import read_text
from versecue.integrations.control.binding import CommandName, Span, check_button
from versecue.integrations.midi.signals import ALL_DEVICES, ShowCommand, Signal, plain_cue

FORMAT = 1
LIMIT_MB = 1
TRIGGERS = ("note", "cc", "program", "bend", "msc")
BACKWARDS = {
    "next_verse": "prev_verse",
    "next_chapter": "prev_chapter",
    "next_page": "prev_page",
    "next": "prev",
    "bible_next": "bible_prev",
}


def _check_hex(text: str) -> str:
    try:
        mido.Message.from_bytes(bytes.fromhex(text))
    except (ValueError, IndexError):
        raise ValueError('Write one whole MIDI message in hexadecimal, such as "B0 00 7F".') from None
    return text


Byte = Annotated[int, Field(ge=0, le=127)]
Channel = Annotated[int, Field(ge=1, le=16)]
Cue = Annotated[str, Field(pattern=r"^[0-9.]+$"), BeforeValidator(lambda cue: plain_cue(str(cue)))]
Hex = Annotated[str, AfterValidator(_check_hex)]
PortPart = Annotated[str, Field(min_length=1)]
Encoding = Literal["sign-bit", "twos-complement", "offset"]


class Palette(Section):
    """The value that a kind of light needs for each look."""

    channel: Channel | None = None  # when it is not the control's own
    off: Byte = 0
    idle: Byte = 0
    on: Byte = 127
    waiting: Byte = 127
    alert: Byte = 127


class Control(Section):
    note: Byte | None = None
    cc: Byte | None = None
    program: Byte | None = None
    bend: Literal[True] | None = None
    channel: Channel = 1
    msc: ShowCommand | None = None
    cue: Cue | None = None
    cue_list: Cue | None = None
    device: Byte | None = None

    command: CommandName | None = None
    value: Value = None
    encoder: Encoding | None = None
    to: Span = (0, 1)
    long_press: bool = False

    light: str | None = None
    shows: Literal["live", "fault"] | None = None

    @property
    def kind(self) -> str:
        return self.msc or next(name for name in TRIGGERS if getattr(self, name) is not None)

    @property
    def number(self) -> int | None:
        return next((number for number in (self.note, self.cc, self.program) if number is not None), None)

    @property
    def is_fader(self) -> bool:
        return bool(self.command and COMMANDS[self.command].takes is Takes.FRACTION and self.value is None)

    def hears(self, signal: Signal) -> bool:
        if (self.kind, self.number) != (signal.kind, signal.number):
            return False
        if not self.msc:
            return self.channel == signal.channel
        return (
            (self.device is None or signal.channel in (self.device, ALL_DEVICES))
            and self.cue in (None, signal.cue)
            and self.cue_list in (None, signal.cue_list)
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, name) is not None for name in TRIGGERS) != 1:
            raise ValueError(f"Give it exactly one of {', '.join(TRIGGERS)}.")
        if not self.msc and self.model_fields_set & {"cue", "cue_list", "device"}:
            raise ValueError("cue, cue_list and device belong with msc.")
        if (self.light or self.long_press) and self.kind not in ("note", "cc"):
            raise ValueError("Only a note or a cc can have a light or a long press.")
        if self.shows and not self.light:
            raise ValueError("To show something it needs a light.")
        if not self.command and not self.shows:
            raise ValueError("Give it a command.")
        if self.encoder and (self.kind != "cc" or self.command not in ("confidence_step", *BACKWARDS)):
            raise ValueError(f"An encoder is a cc that gives confidence_step, {', '.join(BACKWARDS)}.")
        if self.is_fader:
            if self.kind not in ("cc", "bend", "set"):
                raise ValueError(f"A button needs a value for {self.command}, such as 0.8.")
        elif self.command:
            check_button(self.command, self.value)
        return self


class Mapping(Section):
    version: Literal[1]
    ports: tuple[PortPart, ...]
    not_ports: tuple[PortPart, ...] = ()
    on_connect: tuple[Hex, ...] = ()
    on_disconnect: tuple[Hex, ...] = ()
    controls: tuple[Control, ...] = ()
    lights: dict[str, Palette] = Field({})

    def fits(self, port: str) -> bool:
        return any(names(part, port) for part in self.ports) and not any(
            names(part, port) for part in self.not_ports
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        for place, control in enumerate(self.controls, 1):
            if control.light and control.light not in self.lights:
                raise ValueError(f"Control {place} needs a table [lights.{control.light}].")
        return self


def names(part: str, port: str) -> bool:
    return part.casefold() in port.casefold()


def read_mapping(path: Path) -> Mapping:
    return parse_mapping(read_text(path, LIMIT_MB), path)


def parse_mapping(text: str, path: Path) -> Mapping:
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Problem(
            f"{path} is not valid TOML: {str(error)[:100]}.",
            'Type that line again: pasting can bring invisible characters. Text goes in "straight quotes".',
        ) from None
    if tables.get("version") != FORMAT:
        raise Problem(
            f"{path} is not a mapping of version {FORMAT}.",
            f"Begin it with version = {FORMAT}, or upgrade VerseCue if it came from a newer one.",
        )
    try:
        return Mapping.model_validate(tables)
    except ValidationError as error:
        raise _explain(error, path) from None


def _explain(error: ValidationError, path: Path) -> Problem:
    first = error.errors()[0]
    steps = [str(step + 1) if isinstance(step, int) else step[:40] for step in first["loc"][:3]]
    place = " ".join(steps).replace("controls ", "control ")
    cause = f"{path} has a mistake in {place}." if place else f"{path} has a mistake."
    if first["type"] != "extra_forbidden":
        ours = first["type"] == "value_error"  # whole sentences already
        return Problem(cause, first["msg"].removeprefix("Value error, ") + ("" if ours else "."))
    known = [*Mapping.model_fields, *Control.model_fields, *Palette.model_fields]
    close = [key for key in get_close_matches(steps[-1].lower(), known, n=1) if key != steps[-1]]
    return Problem(cause, f"Did you mean {close[0]}?" if close else "No such key belongs there.")

"""OSC messages to commands, by the built-in addresses or by the user's mappings."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Self

from pydantic import Field, model_validator

from versecue.engine.commands import COMMANDS, Command, Takes, Value, parse_command
from versecue.engine.problems import Problem
from versecue.engine.section import Section
from versecue.engine.state import State
from versecue.integrations.control.binding import NEEDS_VALUE, CommandName, Span, check_button, pressed, scale
from versecue.integrations.control.osc_values import is_release, read_command
from versecue.integrations.control.surface import Surface
from versecue.integrations.osc_wire import Argument, Message, decode

PREFIXES = ("/versecue", "/rhema")


class Mapping(Section):
    address: str = Field(description="The OSC address; * stands for any text", examples=["/13.13.1.6.1"])
    command: CommandName = Field(description="The command that it gives", examples=["confidence"])
    value: Value = Field(None, description="A fixed value, which makes the message a button")
    argument: int = Field(1, ge=1, description="Which argument to read; the first is 1")
    when: str | None = Field(None, description="Act only when the first argument is this text")
    range: Span | None = Field(None, description="The argument's two ends, for a fader or a latching switch")
    to: Span = Field((0, 1), description="The levels that those ends give")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.address.startswith(("/", "*")):
            raise ValueError(f"{self.address!r} is not an OSC address. Begin it with a slash.")
        if self.range is None:
            if self.value is not None:
                check_button(self.command, self.value)
        elif COMMANDS[self.command].takes not in (Takes.FRACTION, Takes.SWITCH, Takes.BOOLEAN):
            raise ValueError(f"{self.command} is neither a level nor a switch. Remove the range.")
        elif self.value is not None:
            raise ValueError("A mapping cannot have both a value and a range. Remove one.")
        elif self.range[0] == self.range[1]:
            raise ValueError("The two ends of the range are the same. Write it as [0, 100], for example.")
        return self

    def matches(self, message: Message) -> bool:
        if self.when is not None and _argument(message, 1) != self.when:
            return False
        return fnmatchcase(message.address, self.address)

    def read(self, message: Message, state: State) -> Command | None:
        argument = _argument(message, self.argument)
        takes = COMMANDS[self.command].takes
        released = is_release(argument)
        if self.range:
            if not isinstance(argument, int | float):
                raise Problem(
                    f"Argument {self.argument} of {self.address} is not a number.",
                    "Check `argument` and `when` in its mapping.",
                )
            level = scale(argument, self.range, self.to)
            return parse_command(self.command, level if takes is Takes.FRACTION else level >= 0.5)
        if self.value is None and takes in NEEDS_VALUE:
            return read_command(self.command, argument)
        return None if released else pressed(self.command, self.value, state)


class Router:
    def __init__(self, mappings: Sequence[Mapping], surface: Surface) -> None:
        self._mappings = mappings
        self._surface = surface

    def messages(self, packet: bytes) -> list[Message]:
        """None from a bad packet."""
        try:
            return decode(packet)
        except Problem as problem:
            self._surface.complain(problem)
            return []

    def receive(self, packet: bytes) -> None:
        for message in self.messages(packet):
            self.obey(message)

    def obey(self, message: Message) -> None:
        """Addresses that are neither ours nor mapped pass in silence: consoles send them all day."""
        mappings = [mapping for mapping in self._mappings if mapping.matches(message)]
        prefix, _, name = message.address.rpartition("/")
        try:
            for mapping in mappings:
                self._send(mapping.read(message, self._surface.link.state))
            # A grandMA3 puts a prefix of its own in front of ours.
            if not mappings and prefix.lower().endswith(PREFIXES):
                self._send(read_command(name.lower(), _argument(message, 1)))
        except Problem as problem:
            self._surface.complain(problem)

    def _send(self, command: Command | None) -> None:
        if command:
            self._surface.send(command)


def _argument(message: Message, place: int) -> Argument:
    return message.arguments[place - 1] if place <= len(message.arguments) else None

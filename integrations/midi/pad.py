"""One controller: its signals become commands, and the state becomes its lights."""

from collections import defaultdict

from versecue.engine.commands import Command, parse_command
from versecue.engine.state import State
from versecue.integrations.control.binding import pressed, scale
from versecue.integrations.control.surface import Surface
from versecue.integrations.midi.lights import light_message, look_of
from versecue.integrations.midi.mapping import BACKWARDS, Control, Encoding, Mapping
from versecue.integrations.midi.signals import Signal

PICK_UP_WITHIN = 0.02
LONG_PRESS_S = 1.0


class Pad:
    def __init__(self, mapping: Mapping, surface: Surface) -> None:
        self.mapping = mapping
        self._surface = surface
        self._controls: defaultdict[tuple[str, int | None], list[Control]] = defaultdict(list)
        for control in mapping.controls:
            self._controls[control.kind, control.number].append(control)
        self._lights = [(one, mapping.lights[one.light]) for one in mapping.controls if one.light]
        self._painted: dict[Control, bytes] = {}
        self._positions: dict[Control, float] = {}
        self._down_at: dict[Control, float] = {}

    def hear(self, signal: Signal, t: float) -> bool:
        """Whether to paint again: many pads put out their own light as a button is released."""
        smudged = False
        for control in self._controls.get((signal.kind, signal.number), ()):
            if control.hears(signal):
                if command := self._command(control, signal, t):
                    self._surface.send(command)
                if signal.value == 0 and control in self._painted:
                    del self._painted[control]
                    smudged = True
        return smudged

    def paint(self, state: State, faulty: bool) -> list[bytes]:
        """The messages for the lights that have changed."""
        before = self._painted
        self._painted = {
            control: light_message(control, palette, look_of(control, state, faulty))
            for control, palette in self._lights
        }
        return [message for control, message in self._painted.items() if before.get(control) != message]

    def greeting(self) -> list[bytes]:
        self._painted = {}
        return [bytes.fromhex(text) for text in self.mapping.on_connect]

    def farewell(self) -> list[bytes]:
        dark = [light_message(control, palette, "off") for control, palette in self._lights]
        return dark + [bytes.fromhex(text) for text in self.mapping.on_disconnect]

    def _command(self, control: Control, signal: Signal, t: float) -> Command | None:
        if not control.command:
            return None
        if control.is_fader:
            return self._slide(control, control.command, signal)
        if control.encoder:
            return self._turn(control, control.command, clicks(control.encoder, signal.value))
        fires = signal.value > 0
        if control.long_press and fires:
            self._down_at[control] = t
            return None
        if control.long_press:
            fires = t - self._down_at.pop(control, t) >= LONG_PRESS_S
        return pressed(control.command, control.value, self._surface.link.state) if fires else None

    def _slide(self, control: Control, name: str, signal: Signal) -> Command | None:
        """A fader takes over only as it reaches or passes the present level. A cue does so at once."""
        position = scale(signal.value, (0, signal.full), control.to)
        low, high = sorted((self._positions.get(control, position), position))
        self._positions[control] = position
        # Clamped, or a fader with a narrow range could never reach a level set outside it.
        level = min(max(self._surface.level(name), min(control.to)), max(control.to))
        if control.msc or low - PICK_UP_WITHIN <= level <= high + PICK_UP_WITHIN:
            return parse_command(name, position)
        return None

    def _turn(self, control: Control, name: str, turned: int) -> Command | None:
        if turned == 0:
            return None
        if name in BACKWARDS:
            return Command(name if turned > 0 else BACKWARDS[name])  # one step, however fast the spin
        step = pressed(name, control.value, self._surface.link.state).value
        assert isinstance(step, float)
        return parse_command(name, round(step * turned, 4))


def clicks(encoding: Encoding, value: int) -> int:
    """How far an endless knob was turned; clockwise is positive."""
    if encoding == "offset":
        return value - 64
    if value < 64:
        return value
    return 64 - value if encoding == "sign-bit" else value - 128

"""The controllers that are plugged in, as they come and go."""

import logging
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from versecue.integrations.common.watching import changes
from versecue.integrations.control.surface import Surface
from versecue.integrations.link import Health
from versecue.integrations.midi.driver import Arrival, Driver, Status
from versecue.integrations.midi.pad import Pad
from versecue.integrations.midi.shelf import Shelf

MISSED_FOR_S = 600  # after this, an unplugged pad was put away rather than lost

log = logging.getLogger(__name__)


@dataclass
class _Plugged:
    name: str  # of its mapping
    pad: Pad
    output: str | None = None
    lit: bool = False


class Booth:
    def __init__(self, shelf: Shelf, driver: Driver, surface: Surface) -> None:
        self._shelf = shelf
        self._driver = driver
        self._surface = surface
        self._link = surface.link
        self._plugged: dict[str, _Plugged] = {}  # by input port
        self._missed: dict[str, float] = {}  # mapping: since when

    async def listen(self) -> None:
        async for report in self._driver.reports():
            if isinstance(report, Arrival):
                plugged = self._plugged.get(report.port)
                if plugged and plugged.pad.hear(report.signal, time.monotonic()):
                    self._paint(plugged)
            else:
                self._take_stock(report)

    async def keep_lit(self) -> None:
        async for _ in self._link.follow():
            for plugged in self._plugged.values():
                self._paint(plugged)

    async def keep_mapped(self) -> None:
        """The driver's next status puts a changed file to use."""
        async for _ in changes(self._shelf.folder):
            self._shelf.refresh()

    def leave(self) -> None:
        for port in list(self._plugged):
            self._drop(port)

    def _take_stock(self, status: Status) -> None:
        wanted = {port: name for port in status.inputs if (name := self._shelf.name_for(port))}
        for port, plugged in list(self._plugged.items()):
            if port not in status.inputs:
                self._missed[plugged.name] = time.monotonic()
            if wanted.get(port) != plugged.name or self._shelf.mappings[plugged.name] != plugged.pad.mapping:
                self._drop(port)
        for port, name in wanted.items():
            if port not in self._plugged:
                log.info("MIDI: using %s for %s.", name, port)
                self._plugged[port] = _Plugged(name, Pad(self._shelf.mappings[name], self._surface))
                self._missed.pop(name, None)
            self._connect_lights(port, status)
        self._driver.keep_open(wanted, {one.output for one in self._plugged.values() if one.output})
        self._link.report(self._health(status))

    def _connect_lights(self, port: str, status: Status) -> None:
        plugged = self._plugged[port]
        output = self._output_for(port, plugged, status.outputs)
        newly_lit = not (plugged.lit and plugged.output == output)
        plugged.output, plugged.lit = output, output in status.lit
        if output and plugged.lit and newly_lit:
            self._driver.send(output, plugged.pad.greeting())
            self._paint(plugged)

    def _output_for(self, port: str, plugged: _Plugged, outputs: Sequence[str]) -> str | None:
        """A device's output has the same name as its input, or nearly."""
        if not (plugged.pad.mapping.lights or plugged.pad.mapping.on_connect):
            return None
        own = [output for output in outputs if self._shelf.name_for(output) == plugged.name]
        return next(iter(get_close_matches(port, own, n=1, cutoff=0)), None)

    def _paint(self, plugged: _Plugged) -> None:
        if plugged.output and plugged.lit:
            faulty = any(health.faulty for health in self._link.healths.values())
            self._driver.send(plugged.output, plugged.pad.paint(self._link.state, faulty))

    def _drop(self, port: str) -> None:
        plugged = self._plugged.pop(port)
        if plugged.output and plugged.lit:
            self._driver.send(plugged.output, plugged.pad.farewell())

    def _health(self, status: Status) -> Health:
        missed = [name for name, since in self._missed.items() if time.monotonic() - since < MISSED_FOR_S]
        if self._shelf.problems:
            return Health("warning", self._shelf.problems[0].cause, self._shelf.problems[0].cure)
        if missed:
            return Health("warning", f"The MIDI controller {missed[0]} was unplugged.", "Plug it in again.")
        if status.refused:
            cause = f"The MIDI port {status.refused[0]} will not open."
            return Health("warning", cause, "Close any other program that uses it.")
        if status.absent:
            return Health("off", *no_midi())
        if not self._plugged:
            return Health("off", "No known MIDI controller is plugged in.", "See `versecue midi list`.")
        return Health("ready" if set(self._plugged) <= set(status.heard) else "starting")


def no_midi() -> tuple[str, str]:
    """The cause and the cure."""
    cause = "MIDI is not available on this computer."
    if backend := os.environ.get("MIDO_BACKEND"):
        return cause, f"Check MIDO_BACKEND, which is {backend}."
    return cause, "To use a controller, plug it in. On Linux, VerseCue's user must be in the audio group."

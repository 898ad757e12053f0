"""The conversation of `versecue midi learn`."""

import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from versecue.engine.commands import COMMANDS, Command
from versecue.engine.problems import Problem
from versecue.integrations.common.following import race
from versecue.integrations.midi.booth import no_midi
from versecue.integrations.midi.driver import Arrival, Driver
from versecue.integrations.midi.learning import Draft, control_for, file_name, wants_fader
from versecue.integrations.midi.mapping import names
from versecue.integrations.midi.shelf import Shelf

QUIET_S = 0.5  # a gesture has ended


class Teacher:
    def __init__(self, shelf: Shelf, folder: Path, lights: bool, say: Callable[[str], None]) -> None:
        self._shelf = shelf
        self._folder = folder
        self._lights = lights
        self._say = say
        self._heard: asyncio.Queue[Arrival | None] = asyncio.Queue()  # None is the Enter key
        self._open = asyncio.Event()
        self._port: str | None = None  # the first one touched
        self._draft: Draft | None = None
        self.saved: Path | None = None

    async def teach(self, lessons: Sequence[Command], port_part: str) -> None:
        async with Driver.start() as driver:
            status = await driver.first_status()
            if status.absent:
                raise Problem(*no_midi())
            if not (ports := [port for port in status.inputs if names(port_part, port)]):
                found = f"There is only {', '.join(status.inputs)}. " if status.inputs else ""
                raise Problem("The controller was not found.", f"{found}Plug it in, and try again.")
            driver.keep_open(ports)
            with suppress(NotImplementedError, OSError, ValueError):  # with no keyboard, nothing is skipped
                asyncio.get_running_loop().add_reader(sys.stdin.fileno(), self._read_keyboard)
            await race(self._listen(driver, ports), self._converse(lessons))

    def _read_keyboard(self) -> None:
        typed = os.read(sys.stdin.fileno(), 1024)
        if not typed:
            asyncio.get_running_loop().remove_reader(sys.stdin.fileno())
        for _ in range(typed.count(b"\n")):
            self._heard.put_nowait(None)

    async def _listen(self, driver: Driver, ports: list[str]) -> None:
        async for report in driver.reports():
            if isinstance(report, Arrival):
                if self._port in (None, report.port):
                    self._heard.put_nowait(report)
            elif self._port and self._port not in report.inputs:
                raise Problem(
                    f"{self._port} was unplugged.", "What it had learnt is saved. Plug it in again."
                )
            elif set(ports) <= set(report.refused):
                raise Problem(f"{ports[0]} will not open.", "Stop VerseCue, or whatever else is using it.")
            elif all(
                port in report.heard or port in report.refused for port in ports if port in report.inputs
            ):
                self._open.set()

    async def _converse(self, lessons: Sequence[Command]) -> None:
        await self._open.wait()
        for lesson in lessons:
            while not await self._ask(lesson):
                pass

    async def _ask(self, lesson: Command) -> bool:
        """Whether that lesson is over."""
        do = "Move a fader, or turn a knob to the left," if wants_fader(lesson) else "Press a button"
        what = lesson.name if lesson.value is None else f"{lesson.name} {lesson.value}"
        self._say(f"{do} for {what}: {COMMANDS[lesson.name].effect}. (Enter skips it.)")
        if not (gesture := await self._gesture()):
            return True
        signals = [arrival.signal for arrival in gesture]
        try:
            control = control_for(lesson, signals, self._lights)
        except Problem as problem:
            self._say(f"  {problem}")
            return False
        if not self._draft:
            self._port = gesture[0].port
            self._draft = self._begin(self._port)
        self._draft.teach(control, signals[0])
        words = (control.kind, control.number, control.cue)
        self._say(f"  Got it: {' '.join(str(word) for word in words if word is not None)}.")
        return True

    async def _gesture(self) -> list[Arrival]:
        first = await self._heard.get()
        while first and first.signal.kind in ("note", "cc") and first.signal.value == 0:
            first = await self._heard.get()  # the late release of the button before
        if not first:
            return []
        gesture, skips = [first], 0
        with suppress(TimeoutError):
            while True:
                arrival = await asyncio.wait_for(self._heard.get(), QUIET_S)
                if arrival is None:
                    skips += 1
                elif arrival.port == first.port:
                    gesture.append(arrival)
        for _ in range(skips):
            self._heard.put_nowait(None)
        return gesture

    def _begin(self, port: str) -> Draft:
        """A device that already has a mapping keeps the rest of it."""
        source = self._shelf.paths.get(self._shelf.name_for(port) or "")
        self.saved = self._folder / (source.name if source else file_name(port))
        return Draft(self.saved, port, self.saved if self.saved.exists() else source)

"""The daemon's end of `midi_worker`, the process that touches the MIDI driver."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from versecue.integrations.common.child import Child
from versecue.integrations.midi.signals import Signal, read_signal

WORKER = "versecue.integrations.midi_worker"
PATIENCE_S = 10  # the worker reports every second or two
LIGHTS_OUT_S = 1.2
CURE = "VerseCue is starting it again. If this lasts, unplug the controller and plug it in again."


@dataclass(frozen=True)
class Status:
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    heard: Sequence[str] = ()  # the inputs that are open
    lit: Sequence[str] = ()  # the outputs that are open
    refused: Sequence[str] = ()
    absent: str = ""  # why there is no MIDI at all


@dataclass(frozen=True)
class Arrival:
    port: str
    signal: Signal


class Driver:
    def __init__(self, worker: Child) -> None:
        self._worker = worker
        self._wanted: dict[str, list[str]] = {"inputs": [], "outputs": []}

    @classmethod
    @asynccontextmanager
    async def start(cls) -> AsyncIterator["Driver"]:
        # Quiet, because ALSA and JACK print their complaints straight to the terminal.
        async with Child.started(WORKER, "The MIDI driver", CURE, quiet=True, grace_s=LIGHTS_OUT_S) as worker:
            try:
                yield cls(worker)
            finally:
                worker.send("leave")

    async def reports(self) -> AsyncIterator[Status | Arrival]:
        """A status comes at each change, and every second or two besides."""
        while True:
            match await self._worker.receive(PATIENCE_S):
                case "arrived", port, messages:
                    for signal in filter(None, map(read_signal, messages)):
                        yield Arrival(port, signal)
                case "status", fields:
                    yield Status(**fields)
            await asyncio.sleep(0)  # while reports wait, reading never yields

    async def first_status(self) -> Status:
        status = await anext(self.reports())
        assert isinstance(status, Status)  # no port is open yet
        return status

    def keep_open(self, inputs: Iterable[str], outputs: Iterable[str] = ()) -> None:
        """These ports, whenever they exist, and no others."""
        wanted = {"inputs": sorted(inputs), "outputs": sorted(outputs)}
        if wanted != self._wanted:
            self._wanted = wanted
            self._worker.send("open", wanted)

    def send(self, port: str, messages: list[bytes]) -> None:
        if messages:
            self._worker.send("send", port, messages)

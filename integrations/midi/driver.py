"""The daemon's end of the process that touches the MIDI driver."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE

from versecue.engine.problems import Unavailable
from versecue.integrations.midi.signals import Signal, read_signal

PATIENCE_S = 10  # the worker reports every second or two
FAREWELL_S = 1.2
REAP_S = 0.2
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
    def __init__(self, requests: asyncio.StreamWriter, reports: asyncio.StreamReader) -> None:
        self._requests = requests
        self._reports = reports
        self._opened: dict[str, list[str]] = {"inputs": [], "outputs": []}

    @classmethod
    @asynccontextmanager
    async def start(cls) -> AsyncIterator["Driver"]:
        worker = Path(__file__).with_name("worker.py")
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", worker, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
        )
        assert process.stdin and process.stdout
        try:
            yield cls(process.stdin, process.stdout)
        finally:
            process.stdin.close()
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(process.stdout.read(), FAREWELL_S)
            finally:
                if not process.stdout.at_eof():
                    with suppress(ProcessLookupError):
                        process.kill()
            with suppress(TimeoutError):  # not even a kill ends a process that is stuck in the kernel
                await asyncio.wait_for(process.wait(), REAP_S)

    async def reports(self) -> AsyncIterator[Status | Arrival]:
        """A status comes at each change, and every second or two besides."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + PATIENCE_S
        while True:
            report = json.loads(await self._line(deadline))
            if "messages" in report:
                for signal in filter(None, map(read_signal, report["messages"])):
                    yield Arrival(report["port"], signal)
            else:
                deadline = loop.time() + PATIENCE_S
                yield Status(**report)
            await asyncio.sleep(0)  # while lines wait, reading never yields

    def keep_open(self, inputs: Iterable[str], outputs: Iterable[str] = ()) -> None:
        """These ports, whenever they exist, and no others."""
        wanted = {"inputs": sorted(inputs), "outputs": sorted(outputs)}
        if wanted != self._opened:
            self._opened = wanted
            self._request({"open": wanted})

    def send(self, port: str, messages: Iterable[bytes]) -> None:
        if batch := [list(message) for message in messages]:
            self._request({"port": port, "send": batch})

    def _request(self, request: dict[str, object]) -> None:
        if not self._requests.is_closing():
            self._requests.write(json.dumps(request).encode() + b"\n")

    async def _line(self, deadline: float) -> bytes:
        try:
            async with asyncio.timeout_at(deadline):
                return await self._reports.readuntil()
        except TimeoutError:
            raise Unavailable("The MIDI driver has stopped answering.", CURE) from None
        except asyncio.IncompleteReadError:
            raise Unavailable("The MIDI driver has quit.", CURE) from None

"""All that touches the MIDI driver. It runs as a child process, and `midi/driver.py` is the other end.

RtMidi keeps Python's interpreter lock while it waits for the driver, so a hung one would freeze the daemon
even from a thread. This file is outside the `midi` package so that the process need not load all of that.
"""

import math
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import mido

from versecue.engine.child import Parent

with suppress(ImportError):  # a server may lack ALSA's library; mido then says so
    import rtmidi

POLL_S = 0.003
QUEUE_MESSAGES = 16384  # seconds of a fader flood, should the daemon stall
SCAN_S = 0.1  # short enough to see a pad that is pulled out and pushed straight back
EMPTY_SCAN_S = 0.4  # with nothing open
HEARTBEAT_S = 1
RETRY_S = 2
JACK_CHECK_S = 3
JACK_MARK = f"versecue-{os.getpid()}"
SETTLE_S = 0.1  # JACK drops what is sent just after a port opens, or just before it closes
MAX_MESSAGE_BYTES = 128  # the limit of Show Control; anything longer is a dump meant for someone else
MESSAGES_PER_REPORT = 64
WANTED = {"note_on", "note_off", "control_change", "program_change", "pitchwheel", "sysex"}

Report = Callable[[object], None]


class PolledInput:
    """An RtMidi input without the callback that mido gives it.

    That callback needs the interpreter lock, which RtMidi holds while it waits for the callback's thread. So
    a message that arrived while any port opened or closed would deadlock.
    """

    def __init__(self, api: int, name: str) -> None:
        self._port = rtmidi.MidiIn(api, queue_size_limit=QUEUE_MESSAGES)
        try:
            self._port.ignore_types(sysex=False)
            self._port.open_port(self._port.get_ports().index(name))
        except (rtmidi.RtMidiError, ValueError) as error:
            self.close()
            raise OSError(name) from error

    def iter_pending(self) -> Iterator[Any]:
        while arrival := self._port.get_message():
            with suppress(ValueError):
                yield mido.Message.from_bytes(arrival[0])

    def close(self) -> None:
        self._port.close_port()
        self._port.delete()


class Ports:
    """Keeps the wanted ports open while they exist. No driver says when one vanishes, so we look."""

    def __init__(self, report: Report) -> None:
        self.wanted: dict[str, list[str]] = {"inputs": [], "outputs": []}
        self._report = report
        self._backend = mido.Backend()  # obeys MIDO_BACKEND
        self._listers: dict[str, Callable[[], list[str]]] = {}
        self._api: int | None = None  # when the backend is RtMidi
        self._clients: list[Any] = []  # behind the listers
        self._open: dict[str, dict[str, Any]] = {"inputs": {}, "outputs": {}}
        self._refused: dict[str, float] = {}  # name: when
        self._check_jack_at = math.inf

    def scan(self) -> dict[str, Any]:
        self._check_jack()
        status: dict[str, Any] = {}
        try:
            self._listers = self._listers or self._make_listers()
            for side, lister in self._listers.items():
                status[side] = [name for name in lister() if not name.startswith("RtMidi")]  # those are ours
        except (OSError, ImportError, ValueError) as error:
            self.close()
            return {"absent": str(error) or type(error).__name__}
        for side in self._open:
            self._reconcile(side, [name for name in self.wanted[side] if name in status[side]])
        tried = {name for side, names in self.wanted.items() for name in names if name in status[side]}
        self._refused = {name: at for name, at in self._refused.items() if name in tried}
        heard, lit = map(list, self._open.values())
        return {**status, "heard": heard, "lit": lit, "refused": list(self._refused)}

    def poll(self) -> None:
        """Report what has arrived."""
        for name, port in self._open["inputs"].items():
            arrived = [message.bytes() for message in port.iter_pending() if message.type in WANTED]
            arrived = [data for data in arrived if len(data) <= MAX_MESSAGE_BYTES]
            for at in range(0, len(arrived), MESSAGES_PER_REPORT):
                self._report(("arrived", name, arrived[at : at + MESSAGES_PER_REPORT]))
            if arrived and self._check_jack_at < math.inf:
                self._check_jack_at = time.monotonic() + JACK_CHECK_S  # it is plainly alive

    def send(self, name: str, messages: list[bytes]) -> None:
        if port := self._open["outputs"].get(name):
            with suppress(OSError):  # unplugged since the last scan
                for data in messages:
                    port.send(mido.Message.from_bytes(data))

    def close(self) -> None:
        for side in self._open:
            self._reconcile(side, [])
        while self._clients:
            self._clients.pop().delete()  # JACK stalls over a client that leaves without a word
        self._listers, self._check_jack_at = {}, math.inf

    def _make_listers(self) -> dict[str, Callable[[], list[str]]]:
        """mido makes two new clients for each listing, too heavy for ten a second; so we keep a pair."""
        backend = self._backend
        if backend.name != "mido.backends.rtmidi":
            return {"inputs": backend.get_input_names, "outputs": backend.get_output_names}

        known = backend.module.get_api_names()
        backend.api = backend.api or known[0]  # else RtMidi may pick a different one each time
        if backend.api not in known:
            raise ValueError(f"MIDO_BACKEND asks for {backend.api}, but there is only {', '.join(known)}")
        api = self._api = getattr(rtmidi, f"API_{backend.api}")
        inputs, outputs = rtmidi.MidiIn(api), rtmidi.MidiOut(api)
        if api == rtmidi.API_UNIX_JACK:
            inputs.open_virtual_port(JACK_MARK)
            self._check_jack_at = time.monotonic() + JACK_CHECK_S
        self._clients = [inputs, outputs]
        return {"inputs": inputs.get_ports, "outputs": outputs.get_ports}

    def _check_jack(self) -> None:
        """A dead server's ports stay listed for ever. Only a new client sees that our mark has gone."""
        if time.monotonic() < self._check_jack_at:
            return
        with suppress(OSError):
            client = rtmidi.MidiOut(rtmidi.API_UNIX_JACK)
            names = client.get_ports()
            client.delete()
            if any(name.endswith(JACK_MARK) for name in names):
                self._check_jack_at = time.monotonic() + JACK_CHECK_S
                return
        os._exit(1)  # libjack has now freed the old clients under us; the daemon starts a new worker

    def _reconcile(self, side: str, names: list[str]) -> None:
        ports = self._open[side]
        for name in ports.keys() - names:
            if side == "outputs":
                time.sleep(SETTLE_S)
            with suppress(OSError):
                ports.pop(name).close()
        for name in names:
            if name not in ports and time.monotonic() >= self._refused.get(name, -RETRY_S) + RETRY_S:
                try:
                    ports[name] = self._open_port(side, name)
                    self._refused.pop(name, None)
                except OSError:
                    self._refused[name] = time.monotonic()

    def _open_port(self, side: str, name: str) -> Any:
        if side == "outputs":
            port = self._backend.open_output(name)
        else:
            port = self._backend.open_input(name) if self._api is None else PolledInput(self._api, name)
        time.sleep(SETTLE_S)
        return port


def serve(requests: "queue.SimpleQueue[Any]", report: Report) -> None:
    ports = Ports(report)
    status: dict[str, Any] = {}
    scan_at = beat_at = 0.0
    while True:
        if time.monotonic() >= scan_at:
            before, status = status, ports.scan()
            scan_at = time.monotonic() + (
                RETRY_S if "absent" in status else SCAN_S if status["heard"] else EMPTY_SCAN_S
            )
            if status != before or time.monotonic() >= beat_at:
                report(("status", status))
                beat_at = time.monotonic() + HEARTBEAT_S
        ports.poll()
        pause_s = POLL_S if status.get("heard") else max(0, scan_at - time.monotonic())
        with suppress(queue.Empty):
            match requests.get(timeout=pause_s):
                case "send", name, messages:
                    ports.send(name, messages)
                case "open", wanted:
                    ports.wanted, scan_at = wanted, 0
                case ("leave",):
                    return ports.close()


def main() -> None:
    parent = Parent()
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def read_requests() -> None:
        while True:
            requests.put(parent.receive())

    threading.Thread(target=read_requests, daemon=True).start()
    try:
        serve(requests, parent.send)
    finally:
        os._exit(0)  # Python's own exit would wait for the thread to let go of standard input


if __name__ == "__main__":
    main()

"""A real JACK server, and a process on it that stands in for a MIDI controller."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from subprocess import DEVNULL

from filelock import FileLock, Timeout

from tests.support.rigs import wait_for

# It polls, because a callback can deadlock RtMidi as a port closes.
PAD = """
import os, select, sys, rtmidi
keys = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, sys.argv[1])
keys.open_virtual_port("out")
lights = rtmidi.MidiIn(rtmidi.API_UNIX_JACK, sys.argv[1] + " lights")
lights.ignore_types(sysex=False)
lights.open_virtual_port("in")
print("ready", flush=True)
pending = b""
while True:
    while arrival := lights.get_message():
        print(bytes(arrival[0]).hex(" ").upper(), flush=True)
    if select.select([0], [], [], 0.01)[0]:
        if not (more := os.read(0, 4096)):
            break
        *lines, pending = (pending + more).split(b"\\n")
        for line in lines:
            keys.send_message(bytes.fromhex(line.decode()))
keys.delete()
lights.delete()
"""

# JACK has room for 8 names on a machine, and a crash holds one until it is used again. So we reuse a few.
NAMES = [f"versecue-tests-{number}" for number in range(3)]


@contextlib.contextmanager
def reserved():
    """Gives the environment that reaches a server of our own, which is not running yet."""

    def claim():
        for name in NAMES:
            with contextlib.suppress(Timeout):
                return name, FileLock(Path(tempfile.gettempdir()) / f"{name}.lock").acquire(timeout=0)

    name, lock = wait_for(claim)
    with lock:
        yield {
            "JACK_DEFAULT_SERVER": name,
            "JACK_NO_START_SERVER": "1",
            "JACK_NO_AUDIO_RESERVATION": "1",
            "MIDO_BACKEND": "mido.backends.rtmidi/UNIX_JACK",
        }


@contextlib.contextmanager
def jack(frames=512, settings=None):
    """Gives the environment that reaches it. Synchronous, so a busy machine delays MIDI but drops none."""
    with contextlib.nullcontext(settings) if settings else reserved() as settings:
        env = {**os.environ, **settings}
        options = f"-n {settings['JACK_DEFAULT_SERVER']} --no-realtime --sync -d dummy -r 48000 -p {frames}"
        server = subprocess.Popen(["jackd", *options.split()], env=env, stdout=DEVNULL, stderr=DEVNULL)
        try:
            wait_for(lambda: subprocess.run(["jack_lsp"], env=env, capture_output=True).returncode == 0)
            yield settings
        finally:
            server.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.wait(10)
            server.kill()
            server.wait()


class Pad:
    def __init__(self, process):
        self.received = []  # in hexadecimal
        self._process = process
        assert process.stdout.readline() == "ready\n"
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def send(self, *messages):
        self._process.stdin.write("".join(f"{message}\n" for message in messages))
        self._process.stdin.flush()

    def tap(self, note):
        self.send(f"90 {note:02X} 7F", f"90 {note:02X} 00")

    def light(self, note):
        """The last value sent to it, or None."""
        values = [int(line[6:8], 16) for line in self.received if line.startswith(f"90 {note:02X}")]
        return values[-1] if values else None

    def _read(self):
        for line in self._process.stdout:
            self.received.append(line.strip())


@contextlib.contextmanager
def plugged_in(name, settings):
    """The end of the block pulls the cable."""
    with subprocess.Popen(
        [sys.executable, "-c", PAD, name],
        env={**os.environ, **settings},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=DEVNULL,
        text=True,
    ) as process:
        pad = Pad(process)
        try:
            yield pad
        finally:
            process.stdin.close()  # JACK would stall for seconds over a client that was killed
            pad.reader.join(5)
            process.kill()
            pad.reader.join()

"""From a press to the output's request, and a fader flood, against the real daemon.

uv run python -m benchmarks.control [--presses N] [--flood-s SECONDS]

Throughout, speech is being recognised and a ProPresenter accepts requests but never answers. The output that
is timed is the webhook. MIDI comes from another process over JACK, so its times include a JACK period. The
floor is the same packet passed on to the same listener by a process that does nothing else.
"""

import argparse
import contextlib
import queue
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import wave
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from faster_whisper import decode_audio

from tests.support.daemon import Daemon, daemon
from tests.support.jack import Pad, jack, plugged_in
from tests.support.osc import message
from tests.support.rigs import free_port, wait_for
from versecue.daemon.listening import demo_file
from versecue.engine.bible.reference import Ref

RATE = 16000
JACK_FRAMES = 128
PRESS_GAP_S = (0.03, 0.07)
FADES_PER_S = 2000
FADES_PER_TICK = 10
TICKS_PER_PRESS = 20
LAST_FADER = 90
CATCH_UP_S = 10
VERSES = ("John.3.16", "Ps.23.1")
NEXT_VERSE_NOTE = 2
FIRST = Ref.from_osis("Ps.1.1")
MAPPING = f"""
version = 1
ports = ["Bench pad"]
controls = [
    {{ note = 0, command = "goto", value = "{VERSES[0]}" }},
    {{ note = 1, command = "goto", value = "{VERSES[1]}" }},
    {{ note = {NEXT_VERSE_NOTE}, command = "next_verse" }},
    {{ cc = 7, command = "confidence" }},
]
"""
RELAY = """
import socket, sys
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("127.0.0.1", int(sys.argv[1])))
tcp = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
print(flush=True)
while True:
    tcp.sendall(udp.recv(100) + b"\\r\\n\\r\\n")
    tcp.recv(100)
"""


class Screen:
    """Answers each GET, and notes when it came."""

    def __init__(self) -> None:
        self._server = socket.create_server(("127.0.0.1", 0))
        self._requests: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        self.port = self._server.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def arrival_of(self, verse: str) -> float:
        while True:
            at, request = self._requests.get(timeout=20)
            if verse.encode() in request:
                return at

    def forget(self) -> None:
        self._requests = queue.SimpleQueue()

    def _accept(self) -> None:
        while True:
            threading.Thread(target=self._answer, args=(self._server.accept()[0],), daemon=True).start()

    def _answer(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(OSError):
            while request := connection.recv(65536):
                self._requests.put((time.perf_counter(), request))
                connection.sendall(b"HTTP/1.1 204 No Content\r\n\r\n")


def write_speech(path: Path, seconds: float) -> None:
    samples = np.resize(decode_audio(str(demo_file()), RATE), int(seconds * RATE))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def delays_ms(press: Callable[[int], object], screen: Screen, count: int) -> list[float]:
    screen.forget()
    gaps, delays = random.Random(0), []
    for turn in range(count):
        time.sleep(gaps.uniform(*PRESS_GAP_S))
        began = time.perf_counter()
        press(turn % 2)
        delays.append((screen.arrival_of(VERSES[turn % 2]) - began) * 1000)
    return delays


def show_delays(name: str, delays: list[float], floor: list[float]) -> None:
    median, p99 = statistics.median(delays), statistics.quantiles(delays, n=100, method="inclusive")[-1]
    times = median / statistics.median(floor)
    print(
        f"{name:6} median {median:5.2f} ms ({times:4.1f} x floor)  p99 {p99:5.1f}  worst {max(delays):5.1f}"
    )


def flood(
    name: str, fade: Callable[[int], object], press: Callable[[], object], cue: Daemon, s: float
) -> bool:
    """Each press steps a verse, so the verse on screen at the end counts those that arrived."""
    cue.command("confidence", 0.8)
    cue.command("goto", str(FIRST))
    ticks, presses, began = int(s * FADES_PER_S / FADES_PER_TICK), 0, time.perf_counter()
    for tick in range(ticks):
        time.sleep(max(0, began + tick * FADES_PER_TICK / FADES_PER_S - time.perf_counter()))
        for step in range(tick * FADES_PER_TICK, (tick + 1) * FADES_PER_TICK):
            fade(abs(step % 254 - 127))
        if tick % TICKS_PER_PRESS == 0:
            press()
            presses += 1
    fade(LAST_FADER)
    rate = ticks * FADES_PER_TICK / (time.perf_counter() - began)
    ended = time.perf_counter()
    while True:
        status, behind_s = cue.status(), time.perf_counter() - ended
        arrived = Ref.from_osis(status["live_ref"]).index - FIRST.index
        stands = abs(status["confidence_threshold"] - LAST_FADER / 127) < 0.001
        if (stands and arrived == presses) or behind_s > CATCH_UP_S:
            break
        time.sleep(0.01)
    print(f"{name:6} {rate:.0f} fader messages/s: {arrived} of {presses} presses arrived;", end=" ")
    print(f"the last value {'stands' if stands else 'is lost'} {behind_s:.2f} s after the end")
    return stands and arrived == presses


@contextlib.contextmanager
def service(home: Path, screen: Screen, seconds: float) -> Iterator[tuple[Daemon, Pad]]:
    write_speech(home / "speech.wav", seconds)
    (home / "midi").mkdir()
    (home / "midi" / "bench.toml").write_text(MAPPING)
    with socket.create_server(("127.0.0.1", 0)) as hung, jack(JACK_FRAMES) as env:
        config = f"""
            detection.mode = "assist"  # so that only presses change the screen
            webhook = {{ url = "http://127.0.0.1:{screen.port}/{{ref}}", method = "GET" }}
            propresenter = {{ host = "127.0.0.1", port = {hung.getsockname()[1]} }}
            midi = {{}}
        """
        arguments = ("--input", home / "speech.wav", "--json")
        with plugged_in("Bench pad", env) as pad, daemon(home, config, arguments=arguments, env=env) as cue:
            wait_for(lambda: cue.health("midi")["state"] == "ready" and transcripts(cue), patience_s=300)
            yield cue, pad


def transcripts(cue: Daemon) -> int:
    return sum(event["event"] == "transcript" for event in cue.events)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=400)
    parser.add_argument("--flood-s", type=float, default=60)
    options = parser.parse_args()
    presses, seconds = options.presses // 2 * 2, options.flood_s
    screen, udp, relay_port = Screen(), socket.socket(type=socket.SOCK_DGRAM), free_port(socket.SOCK_DGRAM)

    def send(port: int, command: str, *arguments: object) -> None:
        udp.sendto(message(f"/versecue/{command}", *arguments), ("127.0.0.1", port))

    length_s = 120 + 2 * seconds + presses
    with tempfile.TemporaryDirectory() as home, service(Path(home), screen, length_s) as (cue, pad):
        heard, port = transcripts(cue), cue.osc_port
        command = [sys.executable, "-c", RELAY, str(relay_port), str(screen.port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as relay:
            try:
                relay.stdout.readline()
                floor = delays_ms(lambda turn: send(relay_port, "goto", VERSES[turn]), screen, presses)
            finally:
                relay.kill()
        show_delays("floor", floor, floor)
        show_delays("OSC", delays_ms(lambda turn: send(port, "goto", VERSES[turn]), screen, presses), floor)
        show_delays("MIDI", delays_ms(pad.tap, screen, presses), floor)
        sound = [
            flood(
                "OSC",
                lambda at: send(port, "confidence", at / 127),
                lambda: send(port, "next_verse"),
                cue,
                seconds,
            ),
            flood(
                "MIDI", lambda at: pad.send(f"B0 07 {at:02X}"), lambda: pad.tap(NEXT_VERSE_NOTE), cue, seconds
            ),
        ]
        print(f"Meanwhile: {transcripts(cue) - heard} transcripts; speech {cue.health('speech')['state']}.")
        print(cue.health("propresenter")["cause"])
        if not all(sound):
            print(cue.log)
    sys.exit(0 if all(sound) else "A flood lost something.")


if __name__ == "__main__":
    main()

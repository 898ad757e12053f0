"""Does the real daemon stay the same size and speed? `uv run python -m benchmarks.soak`

It hears an hour of audio, and then, in a second run, ten hours of transcript. Meanwhile outputs, a MIDI pad
(over JACK), an OSC fader and a page's WebSocket come and go. The audio takes its full hour: played faster,
it would measure the dropping of a backlog. The transcript is posted as fast as the daemon takes it.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
import wave
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median

import aiohttp
import psutil
from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families

from tests.support.daemon import Daemon, daemon
from tests.support.jack import jack, plugged_in
from tests.support.osc import message, send_udp
from tests.support.rigs import free_port, wait_for
from versecue.daemon.listening import demo_file
from versecue.daemon.places import Places
from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE

ROUND_S = 60
WORDS_A_ROUND = 3000  # twenty minutes of speech
WORDS_AN_HOUR = 9000
NEXT_VERSE_PAD = 55
MAX_MEMORY_GROWTH = 1.05
MAX_DELAY_GROWTH = 1.25


@dataclass(frozen=True)
class Sample:
    memory_mb: float
    threads: int
    files: int
    delay_ms: float  # the mean over the round


class Booth:
    """What comes and goes, and the measuring."""

    def __init__(self, jack_env: dict[str, str], meaning: bool) -> None:
        self.jack_env = jack_env
        self.port = free_port()
        self.requests = 0
        self.config = (
            f"[midi]\n[semantic]\nenabled = {str(meaning).lower()}\n"
            f'[webhook]\nurl = "http://127.0.0.1:{self.port}/"\n'
        )
        self._totals = (0.0, 0.0)

    @asynccontextmanager
    async def everything_plugged_in(self, running: Daemon) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            running.configure(self.config + '[text_files]\nfolder = "out"')
            stack.callback(running.configure, self.config)
            runner = web.ServerRunner(web.Server(self._receive))
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            await web.TCPSite(runner, "127.0.0.1", self.port).start()
            client = await stack.enter_async_context(aiohttp.ClientSession())
            await stack.enter_async_context(client.ws_connect(f"{running.url}/api/v1/events"))
            pad = stack.enter_context(plugged_in("LPMiniMK3 MIDI", self.jack_env))
            await asyncio.to_thread(wait_for, lambda: pad.received, 60)
            pad.tap(NEXT_VERSE_PAD)
            send_udp(running.osc_port, *(message("/versecue/opacity", step / 500) for step in range(501)))
            yield

    async def sample(self, running: Daemon, delay: str) -> Sample:
        """The least of several looks, since each retry opens a socket for a moment."""
        main = psutil.Process(running.process.pid)
        looks = []
        for _ in range(10):
            processes = [main, *main.children(recursive=True)]
            sizes = [(each.memory_info().rss, each.num_threads(), each.num_fds()) for each in processes]
            looks.append([sum(column) for column in zip(*sizes, strict=True)])
            await asyncio.sleep(0.3)
        memory, threads, files = map(min, zip(*looks, strict=True))
        families = text_string_to_metric_families(running.get("/metrics"))
        values = {sample.name: sample.value for family in families for sample in family.samples}
        totals = values[f"{delay}_sum"], values[f"{delay}_count"]
        seconds, count = (now - before for now, before in zip(totals, self._totals, strict=True))
        self._totals = totals
        return Sample(memory / 2**20, threads, files, 1000 * seconds / count)

    async def _receive(self, _: web.BaseRequest) -> web.Response:
        self.requests += 1
        return web.Response()


async def soak(
    booth: Booth, source: Path | str, rounds: int, half_round: Callable[[Daemon], Awaitable[None]], delay: str
) -> bool:
    samples = []
    with (
        tempfile.TemporaryDirectory() as home,
        daemon(home, booth.config, arguments=["--input", source], env=booth.jack_env) as running,
    ):
        for part in ("semantic", "audio"):
            wait_for(lambda part=part: running.health(part)["state"] in ("ready", "off"), 1200)
        for number in range(1, rounds + 1):
            async with booth.everything_plugged_in(running):
                await half_round(running)
            await half_round(running)
            samples.append(await booth.sample(running, delay))
            print(f"round {number} of {rounds}: {samples[-1]}", file=sys.stderr)
        began = time.monotonic()
        status = running.stop()
        print(f"  {running.log.count('Showing')} verses shown, {booth.requests} webhook requests")
        print(f"  SIGTERM: exit status {status} after {time.monotonic() - began:.2f} s")
        return steady(samples) and status == 0 and "Traceback" not in running.log


def steady(samples: list[Sample]) -> bool:
    """The first sixth is warm-up. Of the rest, the first third is set against the last."""
    if len(samples) < 2:
        print("  Too short to compare.")
        return False
    warm = samples[len(samples) // 6 :]
    third = max(1, len(warm) // 3)
    limits = {"memory_mb": MAX_MEMORY_GROWTH, "threads": 1, "files": 1, "delay_ms": MAX_DELAY_GROWTH}
    good = True
    for name, limit in limits.items():
        early, late = (median(getattr(each, name) for each in part) for part in (warm[:third], warm[-third:]))
        good &= late <= early * limit
        print(f"  {name:<10} {early:8.1f} -> {late:8.1f}  x{late / early:.3f} (at most x{limit})")
    return good


def write_audio(path: Path, recordings: list[Path], seconds: float) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for sound in cycle([read_recording(each) for each in recordings]):
            file.writeframes((sound.clip(-1, 1) * 32767).astype("<i2").tobytes())
            if file.tell() > seconds * RATE:
                return


def sermon() -> Iterator[str]:
    """References, readings and shuffled words, from all over the Bible, so that no cache hides a leak."""
    chance = random.Random(1)
    texts = Library.load(Places.find().cache).get("NHEB").texts
    while True:
        start = chance.randrange(VERSE_COUNT - 4)
        yield f"Turn with me to {Ref.at(start).label}."
        yield from (text for text in texts[start : start + 4] if text)
        words = " ".join(chance.choice(texts) for _ in range(8)).split()
        chance.shuffle(words)
        yield from (" ".join(words[at : at + 15]) + "." for at in range(0, len(words), 15))


async def main(options: argparse.Namespace) -> bool:
    sentences = sermon()

    async def listen(_: Daemon) -> None:
        await asyncio.sleep(ROUND_S / 2)

    async def post(running: Daemon) -> None:
        words = 0
        while words < WORDS_A_ROUND / 2:
            await asyncio.to_thread(running.say, sentence := next(sentences))
            words += len(sentence.split())
        await asyncio.sleep(2)  # for the outputs to be found, or missed

    with jack() as jack_env, tempfile.TemporaryDirectory() as folder:
        good = True
        if rounds := options.audio_minutes * 60 // ROUND_S:
            print(f"{options.audio_minutes} minutes of audio; the delay is from sound to words")
            write_audio(audio := Path(folder, "soak.wav"), options.recordings, 1.5 * rounds * ROUND_S + 60)
            booth = Booth(jack_env, options.meaning)
            good &= await soak(booth, audio, rounds, listen, "versecue_speech_delay_seconds")
        if rounds := options.transcript_hours * WORDS_AN_HOUR // WORDS_A_ROUND:
            print(f"{options.transcript_hours} hours of transcript; the delay is from sentence to decision")
            booth = Booth(jack_env, options.meaning)
            good &= await soak(booth, "none", rounds, post, "versecue_detection_delay_seconds")
    print("Steady." if good else "NOT steady.")
    return good


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="*", type=Path, default=[demo_file()], help="played in a loop")
    parser.add_argument("--audio-minutes", type=int, default=60)
    parser.add_argument("--transcript-hours", type=int, default=10)
    parser.add_argument("--meaning", action=argparse.BooleanOptionalAction, default=True)
    sys.exit(not asyncio.run(main(parser.parse_args())))

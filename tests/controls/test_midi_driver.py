"""MIDI between processes over real JACK, and drivers that are absent or broken."""

import asyncio
import contextlib
import os
import signal
import subprocess

import psutil
import pytest

from tests.support.daemon import VERSECUE, versecue
from tests.support.jack import jack, plugged_in, reserved
from tests.support.link import eventually
from tests.support.rigs import require
from tests.support.suggestions import queue_of
from versecue.engine.commands import Command
from versecue.engine.problems import Unavailable
from versecue.integrations import midi
from versecue.integrations.midi import driver

TAKE_1, AMBER = 81, 9
PROGRAMMER_MODE, NORMAL_MODE = "F0 00 20 29 02 0D 0E 01 F7", "F0 00 20 29 02 0D 0E 00 F7"
# Sleeps without letting go of the interpreter lock, as RtMidi does when it waits for a driver.
HANGING_BACKEND = """
import ctypes, pathlib
def get_devices(**_):
    pathlib.Path(__file__).with_name("hung").touch()
    ctypes.PyDLL(None).sleep(120)
"""


@pytest.fixture
def rig(monkeypatch):
    require("jackd")
    with reserved() as settings:
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(driver, "PATIENCE_S", 60)  # starting and stopping JACK blocks the loop
        monkeypatch.setattr(driver, "LIGHTS_OUT_S", 20)
        yield lambda: jack(settings=settings)


def workers():
    found = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            found += [child] if driver.WORKER in child.cmdline() else []
    return found


@pytest.mark.rig
async def test_a_launchpad_is_played_lit_unplugged_and_plugged_in_again(link, rig, tmp_path):
    with rig() as settings:
        async with link.running(midi, midi.Config(folder=tmp_path)) as attempt:
            await eventually(lambda: link.health.state == "off")
            with plugged_in("LPMiniMK3 MIDI", settings) as pad:
                await eventually(lambda: pad.light(TAKE_1) == 0 and link.health.state == "ready")
                assert pad.received[0] == PROGRAMMER_MODE
                link.set(queue=queue_of("John.3.16"))
                await eventually(lambda: pad.light(TAKE_1) == AMBER)
                pad.send("F8", "F0 " + "01 " * 300 + "F7")  # a clock tick and a dump, neither for us
                pad.tap(TAKE_1)
                await eventually(lambda: link.commands)
            await eventually(lambda: "unplugged" in link.health.cause)
            with plugged_in("LPMiniMK3 MIDI", settings) as pad:
                await eventually(lambda: pad.light(TAKE_1) == AMBER and link.health.state == "ready")
                assert pad.received[0] == PROGRAMMER_MODE
                pad.tap(24)
                await eventually(lambda: len(link.commands) == 2)
                attempt.cancel()
                await asyncio.wait([attempt])
                await eventually(lambda: pad.received[-1] == NORMAL_MODE)
                assert pad.light(TAKE_1) == 0
    assert link.commands == [Command("take", "John.3.16"), Command("hold")]


@pytest.mark.rig
async def test_a_server_that_starts_late_is_found_and_one_that_stops_is_missed(link, rig, tmp_path):
    async with link.running(midi, midi.Config(folder=tmp_path)) as attempt:
        await eventually(lambda: "not available" in link.health.cause)
        with rig() as settings, plugged_in("APC MINI", settings) as pad:
            await eventually(lambda: link.health.state == "ready")
            pad.tap(17)
            await eventually(lambda: link.commands == [Command("clear")])
        with pytest.raises(Unavailable, match="MIDI driver"):
            await attempt


@pytest.mark.rig
async def test_a_device_that_is_learnt_works_at_once(link, rig, tmp_path):
    fader = [f"B0 07 {value:02X}" for value in range(99, 103)]
    cue = "F0 7F 7F 02 01 01 37 2E 35 F7"
    with rig() as settings, plugged_in("Old Piano", settings) as pad:
        async with link.running(midi, midi.Config(folder=tmp_path / "midi")):
            with subprocess.Popen(
                [VERSECUE, "midi", "learn", "--lights", "mode", "undo", "confidence", "clear", "next"],
                env={**os.environ, "VERSECUE_HOME": str(tmp_path)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                preexec_fn=lambda: signal.signal(
                    signal.SIGINT, signal.SIG_DFL
                ),  # a background job ignores it
            ) as learn:

                async def told(words):
                    assert words in await asyncio.wait_for(asyncio.to_thread(learn.stdout.readline), 60)

                try:
                    await told("for mode")
                    pad.tap(60)
                    await told("note 60")
                    await told("for undo")
                    print(file=learn.stdin, flush=True)
                    await told("for confidence")
                    pad.send(*fader)
                    await told("cc 7")
                    await told("for clear")
                    pad.send(cue)
                    await told("go 7.5")
                    await told("for next")
                finally:
                    learn.send_signal(signal.SIGINT)
                await told("old-piano.toml")
            await eventually(lambda: pad.light(60) == 127)
            await eventually(lambda: pad.send(cue) or Command("clear") in link.commands)
            pad.send(*fader)
            pad.tap(60)
            await eventually(lambda: link.commands[-2:] == [Command("confidence", 0.8031), Command("mode")])
        assert "Old Piano:out: old-piano" in versecue(tmp_path, "midi", "list").stdout


async def test_a_machine_without_midi_is_quiet_and_is_left_clean(link, rig, tmp_path, capfd):
    async with link.running(midi, midi.Config(folder=tmp_path)):  # JACK is asked for, and not started
        await eventually(lambda: link.health.state == "off")
        assert "MIDO_BACKEND" in link.health.cure
        assert len(workers()) == 1
    assert not workers()
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def hanging_driver(monkeypatch, tmp_path):
    (tmp_path / "hanging.py").write_text(HANGING_BACKEND)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("MIDO_BACKEND", "hanging")
    return tmp_path / "hung"


async def test_a_hung_driver_holds_up_neither_the_loop_nor_the_stop(link, hanging_driver, tmp_path):
    async with link.running(midi, midi.Config(folder=tmp_path)):
        await eventually(hanging_driver.exists)
    await eventually(lambda: not workers())


async def test_a_hung_driver_is_reported(link, hanging_driver, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "PATIENCE_S", 0.2)
    with pytest.raises(Unavailable, match="MIDI driver is not answering"):
        await midi.run(midi.Config(folder=tmp_path), link)


async def test_a_crashed_driver_is_reported(link, rig, tmp_path):
    async with link.running(midi, midi.Config(folder=tmp_path)) as attempt:
        await eventually(lambda: link.health.state == "off")
        workers()[0].kill()
        with pytest.raises(Unavailable, match="MIDI driver stopped"):
            await attempt


async def test_a_mapping_that_is_spoilt_or_mended_is_noticed(link, rig, tmp_path):
    async with link.running(midi, midi.Config(folder=tmp_path)):
        await eventually(lambda: link.health.state == "off")
        (tmp_path / "mine.toml").write_text("version = 1")
        await eventually(lambda: "mine.toml has a mistake" in link.health.cause)
        (tmp_path / "mine.toml").write_text('version = 1\nports = ["Mine"]')
        await eventually(lambda: link.health.state == "off")

"""A PulseAudio desk, heard through PortAudio."""

import asyncio
import contextlib
import json

import numpy as np
import pytest

from tests.support.daemon import versecue
from tests.support.link import eventually
from tests.support.pulse import virtual_desk
from versecue.daemon.hub import Hub
from versecue.daemon.listening import sources
from versecue.daemon.listening.backlog import LONGEST_S, Backlog
from versecue.daemon.listening.desk import meter
from versecue.daemon.supervise import Part, Supervisor
from versecue.engine.commands import Command
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Problem
from versecue.engine.speech.sound import RATE
from versecue.integrations.audio import Config
from versecue.integrations.audio_devices import Device, choose

TONE = (0.2 * np.sin(2 * np.pi * 440 * np.arange(60 * RATE) / RATE)).astype(np.float32)
DEVICES = [
    Device(index, name, "ALSA", 2, 48000, default=name == "default")
    for index, name in enumerate(["X-USB: Audio (hw:2,0)", "USB Mic", "USB Mic 2", "default"])
]


@pytest.fixture
def desk(monkeypatch):
    with virtual_desk(plugged=False) as desk:
        for name, value in desk.env.items():
            monkeypatch.setenv(name, value)
        yield desk


@pytest.fixture
def hub(library):
    return Hub(Pipeline(library))


@pytest.mark.parametrize(
    ("name", "index"), [("", 3), ("x-usb", 0), ("X-USB: Audio (hw:1,0)", 0), ("USB Mic", 1), ("mic\xa02", 2)]
)
def test_a_device_is_found_by_its_name_or_a_part(name, index):
    assert choose(name, DEVICES).index == index


@pytest.mark.parametrize(("name", "cause"), [("X32", 'Found "X-USB'), ("usb", "Several")])
def test_a_name_that_fits_none_or_several_lists_the_choices(name, cause):
    with pytest.raises(Problem, match=cause):
        choose(name, DEVICES)


async def test_the_backlog_drops_the_oldest_sound_and_keeps_none_while_listening_is_off(hub):
    backlog = Backlog(hub)
    for second in range(30):
        backlog.put(np.full(RATE, second, np.float32))
    assert hub.backlog_s == LONGEST_S
    batch = await backlog.take(1)
    assert (batch.lost, batch.sound[0], batch.sound[-1]) == (True, 30 - LONGEST_S, 29)
    hub.command(Command("listen", False))
    backlog.put(TONE[:RATE])
    batch = await backlog.take(1)
    assert (len(batch.sound), batch.broke_off, round(hub.level_db)) == (0, True, -17)


@pytest.mark.rig
async def test_devices_lists_the_desk_and_the_meter_finds_its_channel(desk, tmp_path):
    desk.plug()
    assert "desk" in [
        json.loads(line)["name"] for line in versecue(tmp_path, "devices", "--json").stdout.splitlines()
    ]
    desk.play(TONE, channels=[6])
    async with contextlib.aclosing(meter("desk", 0.2)) as readings:

        async def loud_channels():
            return [number for number, level in enumerate(await anext(readings), 1) if level.mean_db > -40]

        assert await eventually(loud_channels) == [6]


@pytest.mark.rig
async def test_a_late_silent_hung_or_unplugged_desk_is_named_and_comes_back(desk, hub, monkeypatch):
    monkeypatch.setattr(sources, "ZEROS_S", 1)
    backlog, supervisor = Backlog(hub), Supervisor(hub)

    async def fault(state, cause):
        await eventually(
            lambda: hub.healths["audio"].state == state and cause in hub.healths["audio"].cause, 60
        )
        assert '"desk"' in hub.healths["audio"].cause

    async def hears_the_tone():
        await eventually(lambda: hub.healths["audio"].state == "ready" and round(hub.level_db) == -17, 60)

    await supervisor.apply(
        {"audio": Part(lambda: sources.hear_desk(Config(device="desk", channels=[3]), backlog, hub))}
    )
    try:
        await fault("retrying", "")
        await asyncio.to_thread(desk.plug)
        desk.play(TONE, channels=[1, 2, 4])
        await fault("warning", "digital silence")
        desk.play(TONE, channels=[3])
        await hears_the_tone()
        desk.freeze()
        await fault("retrying", "stopped sending")
        desk.thaw()
        await hears_the_tone()
        desk.unplug()
        await fault("retrying", "")
        desk.plug()
        desk.play(TONE, channels=[3])
        await hears_the_tone()
    finally:
        await supervisor.apply({})

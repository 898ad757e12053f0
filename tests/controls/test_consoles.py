"""Against small fakes: no Eos or X32 was to be had."""

import asyncio
import contextlib
import signal
import socket

import pytest
from pythonosc import slip
from pythonosc.osc_message import OscMessage

from tests.support.daemon import Daemon
from tests.support.link import eventually
from tests.support.osc import message, sized
from tests.support.rigs import free_port
from versecue.daemon.hub import Hub, HubLink
from versecue.engine.commands import Command
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Unavailable
from versecue.integrations import eos, x32

MIC, LAPEL, BUTTON = "/ch/01/mix/on", "/ch/02/mix/on", "/-stat/userpar/01/value"


@contextlib.asynccontextmanager
async def eos_console(link, **settings):
    callers = asyncio.Queue()
    async with await asyncio.start_server(lambda *ends: callers.put_nowait(ends), "127.0.0.1", 0) as server:
        config = eos.Config(host="127.0.0.1", port=server.sockets[0].getsockname()[1], **settings)
        async with link.running(eos, config) as attempt:
            _, writer = await callers.get()
            with contextlib.closing(writer):
                yield writer, attempt


@pytest.mark.parametrize("framed", [sized, slip.encode])
async def test_an_eos_cue_and_a_submaster_bump_give_commands(link, framed):
    bump = "/eos/out/event/sub/3"
    mappings = [{"address": bump, "command": "hold"}]
    async with eos_console(link, map=mappings) as (writer, attempt):
        packets = [message("/eos/out/cmd", "LIVE"), message(bump, 1), message(bump, 0)]
        writer.write(b"".join(map(framed, [*packets, message("/rhema/confidence", 0.9)])))
        writer.close()
        with pytest.raises(Unavailable, match="Eos"):
            await attempt
    assert link.commands == [Command("hold"), Command("confidence", 0.9)]


async def test_the_system_is_asked_to_notice_an_eos_whose_cable_is_pulled(link, monkeypatch):
    opened, open_connection = [], asyncio.open_connection

    async def watched(*address):
        opened.append(await open_connection(*address))
        return opened[0]

    monkeypatch.setattr(asyncio, "open_connection", watched)
    async with eos_console(link):
        await eventually(lambda: link.health.state == "ready")
        assert opened[0][1].get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)


async def test_an_absent_eos_is_named(link):
    with pytest.raises(Unavailable, match=r"Eos at 127\.0\.0\.1"):
        await eos.run(eos.Config(host="127.0.0.1", port=free_port()), link)


class Desk(asyncio.DatagramProtocol):
    def __init__(self):
        self.values = {MIC: 1, LAPEL: 1}
        self.subscriber = None
        self.renewals = 0

    def connection_made(self, transport):
        self.transport = transport
        self.port = transport.get_extra_info("sockname")[1]

    def datagram_received(self, data, sender):
        address = OscMessage(data).address
        if address == "/xremote":
            self.subscriber = sender
            self.renewals += 1
        elif address == "/info":
            self.transport.sendto(message("/info", "V2.07", "osc-server", "X32", "4.06"), sender)
        else:
            self.transport.sendto(message(address, self.values[address]), sender)

    def move(self, address, value):
        self.values[address] = value
        self.transport.sendto(message(address, value), self.subscriber)

    async def renewed(self):
        """Twice, so that the answers to the first have been read."""
        enough = self.renewals + 2
        await eventually(lambda: self.renewals >= enough)


@pytest.fixture
async def desk(monkeypatch):
    monkeypatch.setattr(x32, "RENEW_S", 0.05)
    monkeypatch.setattr(x32, "SILENCE_S", 60)
    transport, desk = await asyncio.get_running_loop().create_datagram_endpoint(Desk, ("127.0.0.1", 0))
    with contextlib.closing(transport):
        yield desk


@contextlib.asynccontextmanager
async def subscribed(link, desk, **settings):
    async with link.running(x32, x32.Config(host="127.0.0.1", port=desk.port, **settings)) as attempt:
        await desk.renewed()
        yield attempt


async def test_listening_pauses_while_every_pulpit_microphone_is_muted(link, desk):
    async with subscribed(link, desk, pulpit_channels=[1, 2], map=[{"address": BUTTON, "command": "clear"}]):
        for address, value in [(MIC, 0), (BUTTON, 127), (BUTTON, 0)]:
            desk.move(address, value)
        await eventually(lambda: link.commands)
        assert (link.health.state, link.paused) == ("ready", False)
        desk.move(LAPEL, 0)
        await eventually(lambda: link.paused)
        desk.move(MIC, 1)
        await eventually(lambda: not link.paused)
    assert link.commands == [Command("clear")]


@pytest.mark.parametrize("listen", [True, False])
async def test_the_operator_outranks_the_mute(link, desk, library, listen):
    hub = Hub(Pipeline(library))
    link.pause = HubLink(hub, "x32").pause
    async with subscribed(link, desk, pulpit_channels=[1]):
        desk.move(MIC, 0)
        await eventually(lambda: not hub.state.listening)
        hub.command(Command("listen", listen))
        await desk.renewed()
        assert hub.state.listening is listen
        desk.move(MIC, 1)
        await desk.renewed()
    assert hub.state.listening is listen


async def test_an_unreported_mute_is_found_and_a_lost_desk_ends_the_pause(link, desk, monkeypatch):
    async with subscribed(link, desk, pulpit_channels=[1]) as attempt:
        desk.values[MIC] = 0
        await eventually(lambda: link.paused)
        monkeypatch.setattr(x32, "SILENCE_S", 0)
        desk.move(BUTTON, 0)  # its last word
        with pytest.raises(Unavailable, match="sound desk"):
            await attempt
        assert not link.paused


async def test_a_crash_during_a_mute_does_not_leave_the_sermon_unheard(desk, tmp_path):
    async def listening(wanted):
        await eventually(lambda: daemon.status()["listening"] is wanted)

    daemon = Daemon(tmp_path, f"[x32]\nhost = '127.0.0.1'\nport = {desk.port}\npulpit_channels = [1]")
    desk.values[MIC] = 0
    try:
        await asyncio.to_thread(daemon.start)
        await listening(False)
        daemon.command("goto", "John 3:16")  # once it is answered, the state has been saved
        daemon.stop(signal.SIGKILL)
        desk.values[MIC] = 1
        await asyncio.to_thread(daemon.start)
        assert daemon.status()["live_ref"] == "John.3.16"
        await listening(True)
    finally:
        daemon.stop()

"""Against small fakes: no Eos or X32 was to be had."""

import asyncio
import contextlib

import pytest
from pythonosc import slip
from pythonosc.osc_message import OscMessage

from tests.support.link import eventually
from tests.support.osc import message, sized
from tests.support.rigs import free_port
from versecue.engine.commands import Command
from versecue.engine.problems import Unavailable
from versecue.integrations import eos, x32

MIC, LAPEL, BUTTON = "/ch/01/mix/on", "/ch/02/mix/on", "/-stat/userpar/01/value"


@contextlib.asynccontextmanager
async def eos_console(link, **settings):
    callers = asyncio.Queue()
    async with await asyncio.start_server(lambda *ends: callers.put_nowait(ends), "127.0.0.1", 0) as server:
        config = eos.Config(host="127.0.0.1", port=server.sockets[0].getsockname()[1], **settings)
        async with link.running(eos, config) as attempt:
            reader, writer = await callers.get()
            with contextlib.closing(writer):
                yield reader, writer, attempt


@pytest.mark.parametrize(("framing", "framed"), [("length", sized), ("slip", slip.encode)])
async def test_an_eos_cue_and_a_submaster_bump_give_commands(link, framing, framed):
    bump = "/eos/out/event/sub/3"
    mappings = [{"address": bump, "command": "hold"}]
    async with eos_console(link, framing=framing, map=mappings) as (reader, writer, attempt):
        ping = framed(message("/eos/ping"))
        assert await reader.readexactly(len(ping)) == ping
        packets = [message("/eos/out/cmd", "LIVE"), message(bump, 1), message(bump, 0)]
        writer.write(b"".join(map(framed, [*packets, message("/rhema/confidence", 0.9)])))
        writer.close()
        with pytest.raises(Unavailable, match="Eos"):
            await attempt
    assert link.commands == [Command("hold"), Command("confidence", 0.9)]


async def test_a_silent_eos_is_given_up_on(link):
    async with eos_console(link, timeout_s=0.5) as (_, _, attempt):
        with pytest.raises(Unavailable, match=r"did not answer.*eos\.framing"):
            await attempt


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


@contextlib.asynccontextmanager
async def x32_desk(link, **settings):
    def direct(command):
        link.commands.append(command)
        if command.name == "listen":
            link.set(listening=command.value)

    link.command = direct
    loop = asyncio.get_running_loop()
    transport, desk = await loop.create_datagram_endpoint(Desk, local_addr=("127.0.0.1", 0))
    port = transport.get_extra_info("sockname")[1]
    with contextlib.closing(transport):
        async with link.running(
            x32, x32.Config(host="127.0.0.1", port=port, timeout_s=1, **settings)
        ) as task:
            await eventually(lambda: link.health.state == "ready")
            yield desk, task


async def test_listening_pauses_while_every_pulpit_microphone_is_muted(link):
    mappings = [{"address": BUTTON, "command": "clear"}]
    async with x32_desk(link, pulpit_channels=[1, 2], map=mappings) as (desk, _):
        for address, value in [(MIC, 0), (BUTTON, 127), (BUTTON, 0), (LAPEL, 0), (MIC, 1)]:
            desk.move(address, value)
        await eventually(lambda: len(link.commands) >= 3)
    assert link.commands == [Command("clear"), Command("listen", False), Command("listen", True)]


async def test_the_operator_outranks_the_mute(link):
    async with x32_desk(link, pulpit_channels=[1]) as (desk, _):
        desk.move(MIC, 0)
        await eventually(lambda: not link.state.listening)
        link.set(listening=True)
        await desk.renewed()
        assert link.state.listening
        link.set(listening=False)
        desk.move(MIC, 1)
        await desk.renewed()
    assert not link.state.listening


async def test_an_unreported_mute_is_found_and_a_lost_desk_ends_the_pause(link):
    async with x32_desk(link, pulpit_channels=[1]) as (desk, attempt):
        desk.values[MIC] = 0
        await eventually(lambda: not link.state.listening)
        desk.transport.close()
        with pytest.raises(Unavailable, match="sound desk"):
            await attempt
    assert link.state.listening

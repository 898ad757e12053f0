import asyncio
import contextlib
import socket
import subprocess

import pytest
from pythonosc import slip

from tests.support.link import eventually
from tests.support.osc import bundle, message, send_udp, sized
from tests.support.rigs import free_port, require
from versecue.engine.commands import Command
from versecue.engine.problems import Unavailable
from versecue.integrations import osc

NEXT, CLEAR = message("/rhema/next"), message("/versecue/clear")


@contextlib.asynccontextmanager
async def listening(link, **settings):
    config = osc.Config(**{"port": free_port(socket.SOCK_DGRAM), "tcp_port": free_port(), **settings})
    async with link.running(osc, config):
        await eventually(lambda: link.health.state != "starting")
        yield config


async def connect(port, sender="127.0.0.1"):
    async def attempt():
        with contextlib.suppress(ConnectionRefusedError):
            return await asyncio.open_connection("127.0.0.1", port, local_addr=(sender, 0))

    return await eventually(attempt)


async def names(link, count):
    await eventually(lambda: len(link.commands) >= count)
    return [command.name for command in link.commands]


@pytest.mark.rig
@pytest.mark.parametrize("transport", ["udp", "tcp"])
async def test_liblo_is_understood(link, transport):
    require("oscsend")
    script = [
        (["/rhema/next", "i", "1"], Command("next")),
        (["/rhema/next", "i", "0"], None),
        (["/rhema/confidence", "f", "nan"], None),
        (["/rhema/confidence", "f", "0.8"], Command("confidence", 0.8)),
        (["/rhema/confidence", "d", "0.65"], Command("confidence", 0.65)),
        (["/rhema/confidence", "h", "70"], Command("confidence", 0.7)),
        (["/rhema/on_air", "F"], Command("on_air", False)),
        (["/versecue/goto", "S", "John 3:16"], Command("goto", "John 3:16")),
        (["/versecue/theme", "sm", "Fête", "00904000"], Command("theme", "Fête")),
        (["/versecue/hold", "I"], Command("hold")),
    ]
    async with listening(link) as config:
        (await connect(config.tcp_port))[1].close()
        url = f"osc.{transport}://127.0.0.1:{config.port if transport == 'udp' else config.tcp_port}"
        expected = []
        for words, command in script:
            await asyncio.to_thread(subprocess.run, ["oscsend", url, *words], check=True)
            expected += [command] if command else []
            await names(link, len(expected))
    assert link.commands == expected


@pytest.mark.parametrize("framed", [sized, slip.encode])
async def test_tcp_takes_both_framings_and_outlives_a_bad_packet(link, framed):
    async with listening(link) as config:
        _, writer = await connect(config.tcp_port)
        writer.write(framed(b"/junk") + framed(bundle(NEXT, CLEAR)) + framed(NEXT))
        assert await names(link, 3) == ["next", "clear", "next"]
        writer.close()


async def test_udp_outlives_bad_packets(link):
    async with listening(link) as config:
        send_udp(config.port, b"", b"\xff" * 100, NEXT + bytes(60000), bundle(NEXT, b"junk"), CLEAR)
        assert await names(link, 1) == ["clear"]


async def test_only_listed_senders_are_obeyed(link, caplog):
    async with listening(link, allow=["127.0.0.2"]) as config:
        reader, writer = await connect(config.tcp_port, sender="127.0.0.3")
        assert await reader.read() == b""
        writer.close()
        send_udp(config.port, CLEAR, sender="127.0.0.3")
        send_udp(config.port, NEXT, sender="127.0.0.2")
        assert await names(link, 1) == ["next"]
    assert "127.0.0.3 may not send" in caplog.text


async def test_opening_to_the_network_without_a_list_stays_on_loopback_and_says_so(link):
    async with listening(link, host="0.0.0.0") as config:
        assert link.health.state == "warning"
        assert "osc.allow" in link.health.cure
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
            other.bind(("127.0.0.2", config.port))  # impossible if it had every address
        send_udp(config.port, NEXT)
        assert await names(link, 1) == ["next"]


async def test_a_taken_tcp_port_costs_only_tcp_and_only_until_it_is_free(link, monkeypatch):
    monkeypatch.setattr(osc, "TCP_RETRY_S", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as companion:
        async with listening(link, tcp_port=companion.getsockname()[1]) as config:
            await eventually(lambda: "UDP only" in link.health.cause)
            send_udp(config.port, NEXT)
            assert await names(link, 1) == ["next"]
            companion.close()
            await eventually(lambda: link.health.state == "ready")


def test_the_default_tcp_port_is_never_companions():
    assert [osc.Config(port=port).effective_tcp_port for port in (8000, 9000)] == [8001, 9000]


async def test_a_taken_udp_port_is_named(link):
    async with listening(link) as config:
        with pytest.raises(Unavailable, match=f"UDP port {config.port}"):
            await osc.run(config, link)


async def test_idle_connections_give_way_to_a_new_one_and_all_end_with_the_server(link):
    async with listening(link) as config:
        peers = [await connect(config.tcp_port) for _ in range(osc.MAX_CONNECTIONS + 1)]
        peers[-1][1].write(sized(NEXT))
        assert await names(link, 1) == ["next"]
        assert await peers[0][0].read() == b""
    for reader, writer in peers:
        assert await reader.read() == b""
        writer.close()


async def test_a_fader_flood_loses_no_press_and_its_last_value_stands(link):
    async with listening(link) as config:
        for burst in range(1, 21):
            send_udp(config.port, *[message("/rhema/confidence", step / 200) for step in range(100)], NEXT)
            await eventually(lambda burst=burst: link.commands.count(Command("next")) == burst)
        send_udp(config.port, message("/rhema/confidence", 0.6), message("/rhema/confidence", 0.77))
        await eventually(lambda: link.commands[-1] == Command("confidence", 0.77))

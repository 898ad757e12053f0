"""Commands from an ETC Eos console, which is the server when OSC runs over TCP."""

import asyncio
from contextlib import closing

from pydantic import Field

from versecue.engine.problems import Problem, Unavailable
from versecue.engine.section import Section
from versecue.integrations.common.keepalive import notice_dead_peer
from versecue.integrations.common.peer import TIMEOUT_S, Host, Peer, Port
from versecue.integrations.control.osc_router import Mapping, Router
from versecue.integrations.control.surface import Surface
from versecue.integrations.link import Health, Link
from versecue.integrations.osc_wire import read_packets

CURE = "Turn on OSC RX and TX in the console's Show Control settings, and check eos.host and eos.port."


class Config(Section):
    host: Host = Field(description="The console's address", examples=["10.101.100.101"])
    port: Port = Field(3032, description="Its OSC TCP port")
    map: tuple[Mapping, ...] = Field((), description="Its cues, macros and submasters, bound to commands")


async def run(config: Config, link: Link) -> None:
    console = Peer("The Eos", config.host, config.port, CURE)
    try:
        async with asyncio.timeout(TIMEOUT_S):
            reader, writer = await asyncio.open_connection(config.host, config.port)
        with closing(writer):
            notice_dead_peer(writer.get_extra_info("socket"))  # the console may say nothing for an hour
            link.report(Health("ready"))
            surface = Surface("Eos", link)
            await surface.serve(_listen(reader, Router(config.map, surface)))
    except OSError as error:
        raise console.unreachable(error) from error
    except Problem as problem:
        raise console.stranger() from problem
    raise Unavailable(f"The Eos at {console.address} closed the connection.", CURE)


async def _listen(reader: asyncio.StreamReader, router: Router) -> None:
    async for packet in read_packets(reader):
        router.receive(packet)

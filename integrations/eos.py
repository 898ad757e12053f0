"""Commands from an ETC Eos console, which is the server when OSC runs over TCP."""

import asyncio
from contextlib import closing

from pydantic import Field

from versecue.engine.problems import Problem, Unavailable
from versecue.engine.section import Section
from versecue.integrations.common.peer import Host, Peer, Port
from versecue.integrations.control.osc_router import Mapping, Router
from versecue.integrations.control.surface import Surface
from versecue.integrations.link import Health, Link
from versecue.integrations.osc_wire import Framing, encode, frame, read_packets

PINGS_PER_TIMEOUT = 3
CURE = "In the console's Show Control settings, turn on OSC RX and TX, and match eos.framing to its TCP mode."


class Config(Section):
    host: Host = Field(description="The console's address", examples=["10.101.100.101"])
    port: Port = Field(3032, description="Its OSC TCP port")
    framing: Framing = Field("length", description="Its TCP mode: length for OSC 1.0, slip for OSC 1.1")
    timeout_s: float = Field(10, gt=0, description="How long the console may stay silent")
    map: tuple[Mapping, ...] = Field((), description="Its cues, macros and submasters, bound to commands")


async def run(config: Config, link: Link) -> None:
    console = Peer("The Eos", config.host, config.port, CURE)
    try:
        async with asyncio.timeout(config.timeout_s):
            reader, writer = await asyncio.open_connection(config.host, config.port)
        with closing(writer):
            link.report(Health("ready"))
            surface = Surface("Eos", link)
            await surface.serve(_listen(reader, Router(config.map, surface), config), _ping(writer, config))
    except OSError as error:
        raise console.unreachable(error) from error
    except Problem as problem:
        raise console.stranger() from problem
    raise Unavailable(f"The Eos at {console.address} closed the connection.", CURE)


async def _listen(reader: asyncio.StreamReader, router: Router, config: Config) -> None:
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(config.timeout_s) as silence:
        async for packet in read_packets(reader):
            silence.reschedule(loop.time() + config.timeout_s)
            router.receive(packet)


async def _ping(writer: asyncio.StreamWriter, config: Config) -> None:
    """The console answers each, so silence means a pulled cable, which TCP alone would never report."""
    while True:
        writer.write(frame(encode("/eos/ping"), config.framing))
        await asyncio.sleep(config.timeout_s / PINGS_PER_TIMEOUT)

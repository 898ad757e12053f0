"""OSC messages for each change of the screen, over UDP or TCP."""

import asyncio
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, cast

from pydantic import AfterValidator, Field, SecretStr

from versecue.engine.section import Section
from versecue.engine.state import Slide
from versecue.integrations.common.following import drive, race
from versecue.integrations.common.keepalive import notice_dead_peer
from versecue.integrations.common.peer import TIMEOUT_S, Host, Peer, Port
from versecue.integrations.common.templates import PLACE, check_places, fill, places
from versecue.integrations.link import Health, Link
from versecue.integrations.osc_wire import Framing, encode, frame

Argument = bool | int | float | str
Packets = tuple[bytes, ...]
RESERVED = re.compile(r"[^!-~]|[#*,/?\[\]{}]")  # in one part of an address
UNREAD_LIMIT = 2**16


def _check_messages(messages: tuple[tuple[Argument, ...], ...]) -> tuple[tuple[Argument, ...], ...]:
    for message in messages:
        address = message[0] if message else None
        if not isinstance(address, str) or not re.fullmatch(r"/[!-~]*", PLACE.sub("x", address)):
            raise ValueError('a message is an address with no spaces, then arguments: ["/verse", "{text}"]')
        for item in message:
            if isinstance(item, str):
                check_places(item)
            elif abs(item) >= 2**31:
                raise ValueError("a number is too large for OSC")
    return messages


Messages = Annotated[tuple[tuple[Argument, ...], ...], AfterValidator(_check_messages)]


class Config(Section):
    host: Host = Field("127.0.0.1", description="The computer that receives")
    port: Port = Field(description="Its OSC input port", examples=[7000])
    transport: Literal["udp", "tcp"] = Field("udp", description="udp or tcp")
    framing: Framing = Field("slip", description="Over TCP: slip (OSC 1.1) or length (OSC 1.0)")
    passcode: SecretStr = Field(SecretStr(""), description="For QLab: sent first, to /connect")
    on_live: Messages = Field(
        (("/versecue/live", "{text}", "{caption}", "{ref}"),),
        description="Messages for a verse, each an address and its arguments, all templates",
    )
    on_clear: Messages = Field((("/versecue/cleared",),), description="Messages for an empty screen")
    on_idle: Messages = Field((), description="Harmless messages to send each second, so that UDP is checked")


class _Connection(asyncio.Protocol, asyncio.DatagramProtocol):
    """Replies are dropped. Over UDP, a closed port shows only as an error after a send."""

    def __init__(self) -> None:
        self.lost = asyncio.Event()

    def error_received(self, exc: Exception) -> None:
        self.lost.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost.set()


@dataclass(frozen=True)
class _Target:
    config: Config
    link: Link
    peer: Peer
    transport: asyncio.Transport | asyncio.DatagramTransport
    lost: asyncio.Event

    def render(self, slide: Slide | None) -> Packets:
        return _packets(self.config.on_live if slide else self.config.on_clear, slide)

    async def put(self, content: Packets) -> None:
        for packet in content:
            if self.config.transport == "tcp":
                stream = cast(asyncio.Transport, self.transport)
                if stream.get_write_buffer_size() > UNREAD_LIMIT:
                    raise self.peer.unreachable(TimeoutError())
                stream.write(frame(packet, self.config.framing))
            else:
                cast(asyncio.DatagramTransport, self.transport).sendto(packet)

    async def check(self) -> None:
        if not self.lost.is_set():  # what was sent a moment ago did not bounce
            self.link.report(Health("ready"))
            await self.put(_packets(self.config.on_idle))


async def run(config: Config, link: Link) -> None:
    cure = f"Start it, turn on its OSC input over {config.transport.upper()}, and check osc_out.port."
    peer = Peer("The OSC receiver", config.host, config.port, cure)
    connection = _Connection()
    transport = await _open(config, peer, connection)

    async def notice_loss() -> None:
        await connection.lost.wait()
        raise peer.unreachable()

    try:
        target = _Target(config, link, peer, transport, connection.lost)
        if passcode := config.passcode.get_secret_value():
            await target.put((encode("/connect", [passcode]),))
        await race(drive(link, target), notice_loss())
    finally:
        transport.abort()


async def _open(
    config: Config, peer: Peer, connection: _Connection
) -> asyncio.Transport | asyncio.DatagramTransport:
    loop = asyncio.get_running_loop()
    try:
        async with asyncio.timeout(TIMEOUT_S):
            if config.transport == "tcp":
                stream, _ = await loop.create_connection(lambda: connection, peer.host, peer.port)
                notice_dead_peer(stream.get_extra_info("socket"))
                return stream
            # UDP cannot try one address after another, and "localhost" lists first an IPv6 that few hear.
            family = socket.AF_INET6 if ":" in peer.host else socket.AF_INET
            address = peer.host, peer.port
            return (
                await loop.create_datagram_endpoint(lambda: connection, remote_addr=address, family=family)
            )[0]
    except OSError as error:
        raise peer.unreachable(error) from None


def _packets(messages: Iterable[tuple[Argument, ...]], slide: Slide | None = None) -> Packets:
    values = places(slide)
    return tuple(
        encode(
            fill(str(address), values, lambda value: RESERVED.sub("_", value)),
            (fill(item, values) if isinstance(item, str) else item for item in arguments),
        )
        for address, *arguments in messages
    )

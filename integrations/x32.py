"""A Behringer X32, Midas M32 or X Air: its assignable controls, and the pulpit microphone's mute."""

import asyncio
from contextlib import closing
from typing import Annotated

from pydantic import Field

from versecue.engine.section import Section
from versecue.integrations.common.peer import Host, Peer, Port
from versecue.integrations.control.osc_router import Mapping, Router
from versecue.integrations.control.surface import Surface
from versecue.integrations.link import Health, Link
from versecue.integrations.osc_wire import Message, encode

RENEW_S = 2  # the desk forgets a subscriber after 10 s
SILENCE_S = 8
CURE = "Check that it is on, and x32.host. An X Air needs x32.port = 10024."


class Config(Section):
    host: Host = Field(description="The desk's address", examples=["192.168.1.30"])
    port: Port = Field(10023, description="Its OSC port; an X Air has 10024")
    pulpit_channels: tuple[Annotated[int, Field(ge=1, le=32)], ...] = Field(
        (), description="Listening pauses while all of these channels are muted"
    )
    map: tuple[Mapping, ...] = Field((), description="Its controls, bound to commands")


async def run(config: Config, link: Link) -> None:
    surface = Surface("X32", link)
    pulpit = _Pulpit(config.pulpit_channels, link)
    try:
        async with asyncio.timeout(SILENCE_S) as silence:
            transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
                lambda: _Desk(config, surface, pulpit, silence), remote_addr=(config.host, config.port)
            )
            with closing(transport):
                await surface.serve(_subscribe(transport, pulpit))
    except OSError as error:
        raise Peer("The sound desk", config.host, config.port, CURE).unreachable(error) from error
    finally:
        link.pause(False)  # a lost desk must not leave the service unheard


async def _subscribe(transport: asyncio.DatagramTransport, pulpit: "_Pulpit") -> None:
    """Asking for the mutes each time mends a lost packet; `/info` is answered even with none to ask for."""
    while True:
        for address in ("/xremote", "/info", *pulpit.unmuted):
            transport.sendto(encode(address))
        await asyncio.sleep(RENEW_S)


class _Pulpit:
    """Pauses listening as the last microphone is muted."""

    def __init__(self, channels: tuple[int, ...], link: Link) -> None:
        self.unmuted: dict[str, bool | None] = dict.fromkeys(f"/ch/{number:02}/mix/on" for number in channels)
        self._link = link

    def hear(self, message: Message) -> bool:
        """Whether it is news, rather than an answer to our own asking."""
        if message.address not in self.unmuted:
            return True
        if message.arguments not in ((0,), (1,)):
            return False
        before, now = self.unmuted[message.address], bool(message.arguments[0])
        if now == before:
            return False
        self.unmuted[message.address] = now
        self._link.pause(all(on is False for on in self.unmuted.values()))
        return before is not None


class _Desk(asyncio.DatagramProtocol):
    def __init__(self, config: Config, surface: Surface, pulpit: _Pulpit, silence: asyncio.Timeout) -> None:
        self._link = surface.link
        self._router = Router(config.map, surface)
        self._pulpit = pulpit
        self._silence = silence

    def datagram_received(self, data: bytes, addr: object) -> None:
        if self._silence.expired():
            return
        self._silence.reschedule(asyncio.get_running_loop().time() + SILENCE_S)
        self._link.report(Health("ready"))
        for message in self._router.messages(data):
            if self._pulpit.hear(message):
                self._router.obey(message)

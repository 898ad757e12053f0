"""Commands over OSC, by UDP and TCP."""

import asyncio
import errno
import socket
from contextlib import suppress
from functools import lru_cache, partial
from ipaddress import ip_address

from pydantic import Field, IPvAnyAddress, IPvAnyNetwork

from versecue.engine.problems import Problem, Unavailable
from versecue.engine.section import Section
from versecue.integrations.common.peer import Port
from versecue.integrations.control.osc_router import Mapping, Router
from versecue.integrations.control.surface import Surface
from versecue.integrations.link import Health, Link
from versecue.integrations.osc_wire import MAX_PACKET_BYTES, read_packets

COMPANION_TCP_PORT = 8000
THIS_COMPUTER = ("127.0.0.1", "::1")
MAX_CONNECTIONS = 32
TCP_RETRY_S = 5
RECEIVE_BUFFER_BYTES = 4 * 2**20  # seconds of a fader flood, should the daemon stall
PACKETS_PER_TURN = 64


class Config(Section):
    host: IPvAnyAddress = Field(
        ip_address("127.0.0.1"), description="The address to listen on; 0.0.0.0 opens it to the network"
    )
    port: Port = Field(8000, description="The UDP port")
    tcp_port: int | None = Field(
        None,
        ge=0,
        le=65535,
        description="The TCP port; 0 for none. Unset, it is `port`, or 8001 in place of Companion's 8000",
        examples=[8001],
    )
    allow: tuple[IPvAnyNetwork, ...] = Field(
        (), description="Other computers that may send, such as 192.168.1.20 or 192.168.1.0/24"
    )
    map: tuple[Mapping, ...] = Field((), description="Other addresses, bound to commands")

    @property
    def effective_tcp_port(self) -> int:
        if self.tcp_port is not None:
            return self.tcp_port
        return self.port + 1 if self.port == COMPANION_TCP_PORT else self.port


async def run(config: Config, link: Link) -> None:
    # With nobody else allowed, there is no reason to face the network.
    host = str(config.host) if config.allow or config.host.is_loopback else THIS_COMPUTER[0]
    with _bind_udp(host, config.port) as udp:
        surface = Surface("OSC", link)
        server = _Server(config, surface)
        link.report(_health(config))
        tcp = [server.serve_tcp(host, port)] if (port := config.effective_tcp_port) else []
        await surface.serve(server.serve_udp(udp), *tcp)


def _health(config: Config) -> Health:
    if not config.host.is_loopback and not config.allow:
        return Health(
            "warning",
            "OSC has no passwords and osc.allow is empty, so only this computer can send.",
            "List the other computers' addresses in osc.allow.",
        )
    if config.host.is_loopback and not all(network.is_loopback for network in config.allow):
        return Health(
            "warning",
            "osc.allow names other computers, but OSC listens on this one only.",
            'Set osc.host to "0.0.0.0".',
        )
    return Health("ready")


def _bind_udp(host: str, port: int) -> socket.socket:
    udp = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
    udp.setblocking(False)
    with suppress(OSError):  # some systems refuse a size that others merely cap
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
    try:
        udp.bind((host, port))
    except OSError as error:
        udp.close()
        taken = error.errno == errno.EADDRINUSE
        raise Unavailable(
            f"Cannot listen for OSC on {host}, UDP port {port}: {error.strerror}.",
            "Close the program that has it, or change osc.port." if taken else "Check osc.host and osc.port.",
        ) from error
    return udp


class _Server:
    def __init__(self, config: Config, surface: Surface) -> None:
        self._config = config
        self._surface = surface
        self._router = Router(config.map, surface)
        self._allowed = lru_cache(maxsize=64)(self._is_allowed)
        self._connections: list[asyncio.StreamWriter] = []

    async def serve_udp(self, udp: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        while True:
            for _ in range(PACKETS_PER_TURN):
                packet, sender = await loop.sock_recvfrom(udp, MAX_PACKET_BYTES + 1)
                if self._admit(sender[0]):
                    self._router.receive(packet)
            await asyncio.sleep(0)  # while packets wait, the call above never yields

    async def serve_tcp(self, host: str, port: int) -> None:
        async with asyncio.TaskGroup() as conversations:
            server = await self._listen_tcp(host, port, conversations)
            try:
                await asyncio.Future()
            finally:
                server.close()

    async def _listen_tcp(self, host: str, port: int, conversations: asyncio.TaskGroup) -> asyncio.Server:
        """Waits for a taken port. UDP works meanwhile."""
        usual = _health(self._config)
        while True:
            try:
                server = await asyncio.start_server(partial(self._accept, conversations), host, port)
            except OSError:
                if not usual.faulty:
                    cause = f"TCP port {port} is taken, so OSC works over UDP only."
                    cure = "Set osc.tcp_port to a free port, or to 0."
                    asked_for = self._config.tcp_port is not None
                    self._surface.link.report(Health("warning" if asked_for else "ready", cause, cure))
                await asyncio.sleep(TCP_RETRY_S)
            else:
                self._surface.link.report(usual)
                return server

    def _accept(
        self, conversations: asyncio.TaskGroup, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        peer = writer.get_extra_info("peername")
        if not peer or not self._admit(peer[0]):
            writer.close()
            return
        if len(self._connections) == MAX_CONNECTIONS:
            self._connections.pop(0).close()  # the longest silent: likely a console that was switched off
        self._connections.append(writer)
        conversations.create_task(self._converse(reader, writer))

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            async for packet in read_packets(reader):
                if writer in self._connections:
                    self._connections.remove(writer)
                    self._connections.append(writer)
                self._router.receive(packet)
        except Problem as problem:
            self._surface.complain(problem)
        except OSError:
            pass  # the sender went away
        finally:
            writer.close()
            if writer in self._connections:
                self._connections.remove(writer)

    def _admit(self, sender: str) -> bool:
        if not (allowed := self._allowed(sender)):
            self._surface.complain(
                Problem(f"{sender} may not send commands.", "If it should, add it to osc.allow.")
            )
        return allowed

    def _is_allowed(self, sender: str) -> bool:
        address = ip_address(sender.removeprefix("::ffff:"))
        return str(address) in THIS_COMPUTER or any(address in network for network in self._config.allow)

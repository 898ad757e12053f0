"""HTTP to another program, over a connection that is kept open. Every failure is a `Problem`."""

import contextlib
from collections.abc import AsyncIterator, Container
from dataclasses import dataclass
from typing import Any, TypeVar

import aiohttp
from pydantic import TypeAdapter, ValidationError
from yarl import URL

from versecue.engine.problems import Misconfigured, Unavailable
from versecue.integrations.common.peer import TIMEOUT_S, Peer

KEEP_OPEN_S = 3600
REPLY_LIMIT = 8 * 2**20

T = TypeVar("T")


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes


@dataclass(frozen=True)
class Client:
    peer: Peer
    session: aiohttp.ClientSession

    async def send(
        self, method: str, path: str | URL, *, allow: Container[int] = (), **options: Any
    ) -> Reply:
        """`path` is already percent-encoded. A status outside 2xx and `allow` is a Problem."""
        peer = self.peer
        url = path if isinstance(path, URL) else URL(f"http://{peer.address}").join(URL(path, encoded=True))
        try:
            try:
                reply = await self._exchange(method, url, options)
            except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError) as error:
                if isinstance(error, aiohttp.ClientConnectorError):
                    raise
                # It closed the idle connection just as we used it. Our requests set state, so twice is safe.
                reply = await self._exchange(method, url, options)
        except aiohttp.ClientResponseError:
            raise peer.stranger() from None
        except (aiohttp.ClientError, OSError) as error:
            raise peer.unreachable(error) from None
        if 200 <= reply.status < 300 or reply.status in allow:
            return reply
        cause = f"{peer.name} at {peer.address} refused a request (HTTP {reply.status})."
        if reply.status == 401:
            raise Misconfigured(cause, "Correct its user name, password or key in the settings.")
        raise Unavailable(cause, peer.cure)

    def parse(self, reply: Reply, shape: TypeAdapter[T]) -> T:
        try:
            return shape.validate_json(reply.body)
        except ValidationError:
            raise self.peer.stranger() from None

    async def get(self, path: str, shape: TypeAdapter[T]) -> T:
        return self.parse(await self.send("GET", path), shape)

    async def _exchange(self, method: str, url: URL, options: dict[str, Any]) -> Reply:
        async with self.session.request(method, url, allow_redirects=False, **options) as response:
            body = bytearray()
            async for piece in response.content.iter_any():
                body += piece
                if len(body) > REPLY_LIMIT:
                    raise self.peer.stranger()
            return Reply(response.status, bytes(body))


@contextlib.asynccontextmanager
async def connect(peer: Peer) -> AsyncIterator[Client]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(keepalive_timeout=KEEP_OPEN_S),
        timeout=aiohttp.ClientTimeout(total=TIMEOUT_S),
    ) as session:
        yield Client(peer, session)

"""A client of obs-websocket 5.

It is our own because a request must fail the moment that OBS goes away, and a wrong password must be told
from a closed program. simpleobsws does neither.
"""

import asyncio
import contextlib
import hashlib
import itertools
from base64 import b64encode
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

import aiohttp

from versecue.engine.problems import Misconfigured, Problem, Unavailable
from versecue.integrations.common.peer import TIMEOUT_S, Peer

HELLO, IDENTIFY, IDENTIFIED, EVENT, REQUEST, BATCH = 0, 1, 2, 5, 6, 8
EVENTS = 1 | 2 | 4 | 8 | 128  # of quitting, scene collections, scenes, inputs and scene items
WRONG_PASSWORD = 4009
UNKNOWN_REQUEST = 204
CLOSE_S = 0.2

Data = dict[str, Any]
Request = tuple[str, Data]


class Refused(Unavailable):
    """OBS answered, but said no. Usually the operator changed something under us."""


class Connection:
    def __init__(self, peer: Peer, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.peer = peer
        self.on_event: Callable[[str, Data], None] = lambda kind, data: None
        self.unloading = False  # it is quitting or between scene collections, when a request can crash it
        self._socket = socket
        self._ids = itertools.count()
        self._waiting: dict[str, asyncio.Future[Data]] = {}

    async def call(self, kind: str, **data: object) -> Data:
        return _result(kind, await self._ask(REQUEST, {"requestType": kind, "requestData": data}))

    async def wish(self, kind: str, **data: object) -> Data:
        """For a request that the verse can do without. Empty from a server that does not know it."""
        response = await self._ask(REQUEST, {"requestType": kind, "requestData": data})
        return {} if response["requestStatus"].get("code") == UNKNOWN_REQUEST else _result(kind, response)

    async def batch(self, requests: Sequence[Request]) -> list[Data]:
        """In one message and in order. OBS may run separate requests in any order."""
        body = [{"requestType": kind, "requestData": data} for kind, data in requests]
        results = (await self._ask(BATCH, {"requests": body}))["results"]
        return [_result(kind, result) for (kind, _), result in zip(requests, results, strict=True)]

    async def identify(self, password: str) -> None:
        hello = await self._expect(HELLO)
        identity: Data = {"rpcVersion": 1, "eventSubscriptions": EVENTS}
        if puzzle := hello.get("authentication"):
            identity["authentication"] = _digest(_digest(password + puzzle["salt"]) + puzzle["challenge"])
        await self._socket.send_json({"op": IDENTIFY, "d": identity})
        await self._expect(IDENTIFIED)
        self._listener = asyncio.create_task(self._listen())

    async def lost(self) -> None:
        """Raise the reason, once the connection has ended."""
        await asyncio.shield(self._listener)

    async def close(self) -> None:
        self._listener.cancel()
        await asyncio.gather(self._listener, return_exceptions=True)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_S):
                await self._socket.close()

    async def _listen(self) -> None:
        while True:
            op, data = await self._receive()
            if op == EVENT:
                self.on_event(data["eventType"], data.get("eventData") or {})
            elif (answer := self._waiting.get(data.get("requestId", ""))) and not answer.done():
                answer.set_result(data)

    async def _ask(self, op: int, body: Data) -> Data:
        if self.unloading:
            raise Refused("OBS is unloading its scenes.", "Wait a moment.")
        request_id = str(next(self._ids))
        answer = self._waiting[request_id] = asyncio.Future[Data]()
        try:
            async with asyncio.timeout(TIMEOUT_S):
                await self._socket.send_json({"op": op, "d": {"requestId": request_id, **body}})
                return await answer
        except (aiohttp.ClientError, OSError) as error:
            raise self.peer.unreachable(error) from None
        finally:
            del self._waiting[request_id]

    async def _expect(self, wanted: int) -> Data:
        op, data = await self._receive()
        if op != wanted:
            raise self.peer.stranger()
        return data

    async def _receive(self) -> tuple[int, Data]:
        message = await self._socket.receive()
        if message.type is not aiohttp.WSMsgType.TEXT:
            raise self._why_closed()
        try:
            frame = message.json()
            return frame["op"], dict(frame["d"])
        except (ValueError, KeyError, TypeError):
            raise self.peer.stranger() from None

    def _why_closed(self) -> Problem:
        if self._socket.close_code == WRONG_PASSWORD:
            cure = "Copy it from Tools > WebSocket Server Settings > Show Connect Info to obs.password."
            return Misconfigured(f"OBS at {self.peer.address} refused the password.", cure)
        return self.peer.unreachable()


@contextlib.asynccontextmanager
async def connect(peer: Peer, password: str) -> AsyncIterator[Connection]:
    async with aiohttp.ClientSession() as session:
        try:
            async with asyncio.timeout(TIMEOUT_S):
                socket = await session.ws_connect(f"ws://{peer.address}")
                connection = Connection(peer, socket)
                await connection.identify(password)
        except aiohttp.ClientResponseError:
            raise peer.stranger() from None
        except (aiohttp.ClientError, OSError) as error:
            raise peer.unreachable(error) from None
        try:
            yield connection
        finally:
            await connection.close()


def _result(kind: str, response: Data) -> Data:
    status = response["requestStatus"]
    if not status["result"]:
        reason = str(status.get("comment") or f"code {status['code']}").rstrip(".")
        raise Refused(f"OBS refused {kind}: {reason}.", "VerseCue keeps trying. If it lasts, restart OBS.")
    return response.get("responseData") or {}


def _digest(text: str) -> str:
    return b64encode(hashlib.sha256(text.encode()).digest()).decode()

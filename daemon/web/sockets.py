"""WebSockets that only talk. One whose reader hangs is dropped, and delays no other."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from aiohttp import WSCloseCode, web

from versecue.daemon.web.refusals import Refusal

MAX_SOCKETS = 128
MAX_INCOMING_BYTES = 1024
SEND_PATIENCE_S = 10
CLOSE_PATIENCE_S = 0.5

Message = dict[str, Any]


class Sockets:
    def __init__(self) -> None:
        self._open: set[web.WebSocketResponse] = set()

    async def stream(self, request: web.Request, *sources: AsyncIterator[Message]) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=MAX_INCOMING_BYTES, compress=False)
        if not socket.can_prepare(request):
            raise Refusal(HTTPStatus.BAD_REQUEST, "This address is a WebSocket.", "Connect to it with ws://.")
        if len(self._open) >= MAX_SOCKETS:
            cause = f"{MAX_SOCKETS} WebSockets are open already."
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, cause, "Close some pages.")
        self._open.add(socket)
        try:
            await socket.prepare(request)
            async with asyncio.TaskGroup() as group:
                senders = [group.create_task(_send_all(request, socket, source)) for source in sources]
                async for _ in socket:  # reading answers pings, and ends when the other side leaves
                    pass
                for sender in senders:
                    sender.cancel()
        finally:
            self._open.discard(socket)
        return socket

    async def close_all(self) -> None:
        closing = (socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._open)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*closing, return_exceptions=True), CLOSE_PATIENCE_S)


async def _send_all(
    request: web.Request, socket: web.WebSocketResponse, source: AsyncIterator[Message]
) -> None:
    try:
        async for message in source:
            async with asyncio.timeout(SEND_PATIENCE_S):
                await socket.send_json(message)
    except (ConnectionError, TimeoutError):
        if request.transport:
            request.transport.abort()

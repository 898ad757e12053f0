"""The local socket's clients, each kept from harming the daemon or the others."""

import asyncio
import socket
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from versecue.daemon.local_socket import jsonrpc

MAX_LINE_BYTES = 65536
MAX_CLIENTS = 128


class Conversations:
    def __init__(self, methods: jsonrpc.Methods) -> None:
        self._methods = methods
        self._clients: dict[asyncio.StreamWriter, None] = {}  # the longest silent comes first

    async def accept(self, listener: socket.socket, tasks: asyncio.TaskGroup) -> None:
        while True:
            connection, _ = await asyncio.get_running_loop().sock_accept(listener)
            reader, writer = await asyncio.open_unix_connection(sock=connection, limit=MAX_LINE_BYTES)
            tasks.create_task(self._converse(reader, writer))

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.transport.set_write_buffer_limits(0)  # `drain` then means sent, so closing loses nothing
        self._note_active(writer)
        try:
            with suppress(OSError):
                async with aclosing(self._replies(reader)) as replies:
                    async for reply in replies:
                        self._note_active(writer)
                        writer.write(reply)
                        await writer.drain()  # a client that never reads stops here, and only itself
        finally:
            self._clients.pop(writer, None)
            writer.transport.abort()

    async def _replies(self, reader: asyncio.StreamReader) -> AsyncGenerator[bytes, None]:
        """An over-long line is refused as soon as it is seen, and the rest of it is dropped."""
        skipping = False
        while not reader.at_eof():
            await asyncio.sleep(0)  # reading what is buffered never waits, and would hog the loop
            try:
                line = await reader.readuntil()
            except asyncio.IncompleteReadError as end:
                line = end.partial
            except asyncio.LimitOverrunError as overrun:
                await reader.readexactly(overrun.consumed)
                if not skipping:
                    cause = f"The line is longer than {MAX_LINE_BYTES} bytes."
                    yield jsonrpc.as_line(jsonrpc.refusal(jsonrpc.Code.INVALID_REQUEST, cause, jsonrpc.SHAPE))
                skipping = True
                continue
            if line.strip() and not skipping:
                yield await jsonrpc.answer(line, self._methods)
            skipping = False

    def _note_active(self, writer: asyncio.StreamWriter) -> None:
        """Abandoned connections must neither use up the process's files nor shut a newcomer out."""
        self._clients.pop(writer, None)
        self._clients[writer] = None
        if len(self._clients) > MAX_CLIENTS:
            quietest = next(iter(self._clients))
            del self._clients[quietest]
            quietest.transport.abort()

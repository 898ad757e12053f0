"""The local socket: JSON-RPC 2.0, one message a line, for the user who runs the daemon."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pydantic import Field

from versecue.daemon.hub import Hub
from versecue.daemon.local_socket import jsonrpc
from versecue.daemon.local_socket.client import connected, short_address
from versecue.daemon.local_socket.conversations import Conversations
from versecue.daemon.local_socket.memories import BUILT_IN, Memories
from versecue.daemon.local_socket.settings import TerraSettings
from versecue.engine.commands import parse_command
from versecue.engine.problems import Problem, Unavailable
from versecue.engine.terra import DEFAULT_TOP, Rule
from versecue.integrations.link import Health

HEALTH = "socket"
MAX_TOP = 1000
HTTP_PATIENCE_S = 2.0


class CommandParams(jsonrpc.Params):
    command: str
    value: object = None


class QueryParams(jsonrpc.Params):
    query: str
    memory: str = BUILT_IN
    rule: Rule = "simple"
    top: int = Field(DEFAULT_TOP, ge=1, le=MAX_TOP)


async def serve(settings: TerraSettings, hub: Hub, socket_path: Path) -> None:
    """One attempt. It answers while the user's memories load."""
    service = _Service(hub, Memories(settings.memories))
    with _listening(socket_path) as listener:
        service.report()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(service.load(list(settings.memories)))
            # HTTP opens last, and a script that has had an answer here may go straight on to it.
            await hub.started(*hub.healths.keys() & {"http"}, patience_s=HTTP_PATIENCE_S)
            await Conversations(service.methods).accept(listener, tasks)


@contextmanager
def _listening(path: Path) -> Iterator[socket.socket]:
    with suppress(OSError), connected(path):
        raise Unavailable(f"Another VerseCue answers at {path}.", "Stop it, or use another VERSECUE_HOME.")
    with ExitStack() as stack:
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # left by a crash
            with short_address(path) as address:
                listener.bind(address)
            stack.callback(_remove, path)
            path.chmod(0o600)  # nobody can connect before `listen`
            listener.listen(socket.SOMAXCONN)
        except OSError as error:
            raise Unavailable(
                f"Cannot make the socket {path}: {error.strerror}. Only `ctl` and `status` need it.",
                "Check that the folder can be written to.",
            ) from error
        listener.setblocking(False)
        yield listener


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


class _Service:
    def __init__(self, hub: Hub, memories: Memories) -> None:
        self._hub = hub
        self._memories = memories
        self.methods: jsonrpc.Methods = {
            "status": jsonrpc.Method(jsonrpc.Params, self._status),
            "command": jsonrpc.Method(CommandParams, self._command),
            "terra.query": jsonrpc.Method(QueryParams, self._query),
            "terra.memories": jsonrpc.Method(jsonrpc.Params, self._list_memories),
        }

    def report(self) -> None:
        fault = next(iter(self._memories.faults.values()), None)
        self._hub.report(HEALTH, Health("warning", fault.cause, fault.cure) if fault else Health("ready"))

    async def load(self, names: list[str]) -> None:
        for name in names:
            with suppress(Problem):
                await self._memories.get(name)
            self.report()

    async def _status(self, _: jsonrpc.Params) -> object:
        return self._hub.status()

    async def _command(self, params: CommandParams) -> object:
        self._hub.command(parse_command(params.command, params.value))
        after = self._hub.status()
        await self._hub.recorded()
        return after

    async def _query(self, params: QueryParams) -> object:
        try:
            return await self._memories.query(params.memory, params.query, params.rule, params.top)
        finally:
            self.report()

    async def _list_memories(self, _: jsonrpc.Params) -> object:
        return {"memories": self._memories.listing()}

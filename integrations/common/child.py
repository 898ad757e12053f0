"""The daemon's end of a child process; `versecue.engine.child` is the other."""

import asyncio
import contextlib
import os
import pickle
import sys
from collections.abc import AsyncIterator
from typing import Any

from versecue.engine.child import HEADER, packed
from versecue.engine.problems import Problem, Unavailable

ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # OpenMP's threads would otherwise spin between passes, and fight the streaming software for a core.
    "GOMP_SPINCOUNT": "3000",
    "KMP_BLOCKTIME": "0",
    # oneDNN keeps a kernel for each length of window; its default of 1,024 adds some 90 MB in an hour.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "128",
}
REAP_S = 1.0


class Child:
    def __init__(self, process: asyncio.subprocess.Process, title: str, cure: str) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._title, self._cure = title, cure

    @classmethod
    @contextlib.asynccontextmanager
    async def started(
        cls, module: str, title: str, cure: str, quiet: bool = False, grace_s: float = 0
    ) -> AsyncIterator["Child"]:
        """Run `module` until the block ends, and for `grace_s` more if it has not left by itself.

        `title` and `cure` are for saying that it died or hung.
        """
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", module),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL if quiet else None,
            env={**ENVIRONMENT, **os.environ},
            process_group=0,  # Ctrl-C is for the daemon, which then ends its children
        )
        try:
            yield cls(process, title, cure)
        finally:
            try:
                if grace_s:
                    await _ended(process, grace_s)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
            await _ended(process, REAP_S)  # one that is stuck in the kernel cannot even die

    def send(self, *message: object) -> None:
        if not self._input.is_closing():  # `receive` reports that it has gone
            self._input.write(packed(message))

    async def receive(self, patience_s: float) -> Any:
        """The next message. A `Problem` that the child sends is raised here."""
        try:
            async with asyncio.timeout(patience_s):
                (size,) = HEADER.unpack(await self._output.readexactly(HEADER.size))
                message = pickle.loads(await self._output.readexactly(size))
        except TimeoutError as error:
            raise Unavailable(f"{self._title} is not answering.", self._cure) from error
        except asyncio.IncompleteReadError as error:
            raise Unavailable(f"{self._title} stopped.", self._cure) from error
        if isinstance(message, Problem):
            raise message
        return message


async def _ended(process: asyncio.subprocess.Process, patience_s: float) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(process.communicate(), patience_s)

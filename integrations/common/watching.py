"""Noticing that a file, or a folder's content, has changed."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from pathlib import Path

from watchfiles import awatch

POLL_S = 2.0
QUIET_S = 0.25  # editors save in several steps

Fingerprint = list[tuple[Path, int, int, int]]


async def changes(path: Path) -> AsyncIterator[None]:
    """Once at the start, then each time that `path` has changed and come to rest."""
    known = None
    async with aclosing(_hints(path)) as hints:
        async for _ in hints:
            found = await asyncio.to_thread(_fingerprint, path)
            while found != known:
                await asyncio.sleep(QUIET_S)
                earlier, found = found, await asyncio.to_thread(_fingerprint, path)
                if found == earlier:
                    known = found
                    yield


async def _hints(path: Path) -> AsyncGenerator[None, None]:
    """The folder is watched, since editors replace a file rather than write to it.

    The timeout covers what sends no notice: a network drive, a link's target, a folder made later.
    """
    while True:
        yield
        folder = path if path.is_dir() else path.parent
        with suppress(OSError, RuntimeError):  # no such folder, or no watches left
            watcher = awatch(
                folder,
                watch_filter=None,
                recursive=False,
                step=100,
                rust_timeout=int(POLL_S * 1000),
                yield_on_timeout=True,
            )
            async with aclosing(watcher):
                async for _ in watcher:
                    yield
        await asyncio.sleep(POLL_S)


def _fingerprint(path: Path) -> Fingerprint:
    found = []
    with suppress(OSError):
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            facts = file.stat()
            found.append((file, facts.st_ino, facts.st_size, facts.st_ctime_ns))
    return found

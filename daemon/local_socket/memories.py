"""The Terra memories that the daemon serves, and the answer that the socket and the CLI share."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from versecue.daemon.threads import in_thread
from versecue.engine.bible.books import BOOKS
from versecue.engine.problems import Problem
from versecue.engine.terra import Match, Memory, Rule, TerraError

BUILT_IN = "books"


def books() -> Memory:
    return Memory.from_texts(book.name for book in BOOKS)


def as_json(memory: Memory, rule: Rule, matches: list[Match]) -> dict[str, object]:
    return {"memory_sha256": memory.sha256, "rule": rule, "results": [asdict(match) for match in matches]}


@contextmanager
def as_problems() -> Iterator[None]:
    try:
        yield
    except TerraError as error:
        raise Problem(error.cause, error.cure) from error


class Memories:
    """Each is loaded once and then never changes. All the work is done off the event loop."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self.faults: dict[str, Problem] = {}
        self._files = files
        self._loaded = {BUILT_IN: books()}
        self._loading = {name: asyncio.Lock() for name in files}
        self._querying = asyncio.Lock()  # one at a time, so that speech keeps the other cores

    async def get(self, name: str) -> Memory:
        """One that failed to load is tried again, since its file may have been mended."""
        if name in self._files:
            async with self._loading[name]:
                if name not in self._loaded:
                    await self._load(name)
        if name not in self._loaded:
            cure = f"The memories are {', '.join([BUILT_IN, *self._files])}."
            raise Problem(f"{name[:40]!r} is not a memory.", cure)
        return self._loaded[name]

    async def query(self, name: str, text: str, rule: Rule, top: int) -> dict[str, object]:
        memory = await self.get(name)
        async with self._querying:
            with as_problems():
                return await in_thread(lambda: as_json(memory, rule, memory.query(text, rule, top)))

    def listing(self) -> list[dict[str, object]]:
        return [self._describe(name) for name in (BUILT_IN, *self._files)]

    async def _load(self, name: str) -> None:
        try:
            self._loaded[name] = await in_thread(lambda: Memory.load(self._files[name]))
        except TerraError as error:
            self.faults[name] = Problem(f"The memory {name!r} cannot be opened. {error.cause}", error.cure)
            raise self.faults[name] from error
        self.faults.pop(name, None)

    def _describe(self, name: str) -> dict[str, object]:
        if (memory := self._loaded.get(name)) is not None:
            return {"name": name, "state": "ready", "memory_sha256": memory.sha256, "names": len(memory)}
        if fault := self.faults.get(name):
            return {"name": name, "state": "failed", "cause": fault.cause, "cure": fault.cure}
        return {"name": name, "state": "loading"}

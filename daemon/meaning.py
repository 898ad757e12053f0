"""Matching by meaning while the daemon runs, and the search that the web pages use."""

import asyncio
import contextlib
import json
import os
import sys
from collections.abc import AsyncIterator
from dataclasses import asdict
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from versecue.daemon.hub import Hub
from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Ref
from versecue.engine.detection.paraphrase import NEIGHBOURS
from versecue.engine.meaning.model import Model, indexed_translation
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.search import NEAREST, Search, topic_of
from versecue.integrations.link import Health

NAME = "semantic"
POLL_S = 0.1
ANSWER_S = 30  # longer than this, and the worker has hung
BUILD_STEP_S = 600  # at the lowest priority on a busy machine, even one step is slow
SEARCH_PATIENCE_S = 1.5

_RESTARTING = "It is being started again; references and quotations still work."


class Worker:
    """The daemon's end of `versecue.engine.meaning.worker`."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._turn = asyncio.Lock()
        self._asked = 0  # questions whose answers have not been read

    @classmethod
    @contextlib.asynccontextmanager
    async def started(cls) -> AsyncIterator["Worker"]:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "versecue.engine.meaning.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"},
        )
        try:
            yield cls(process)
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def build(self, model: Model, library: Library, cache: Path) -> AsyncIterator[str]:
        """Says how far it is, until the index is ready."""
        translation = indexed_translation(library)
        job = {"model": asdict(model), "digest": translation.digest, "cache": str(cache)}
        line = await asyncio.to_thread(lambda: json.dumps({**job, "texts": list(translation.texts)}))
        self._input.write(line.encode() + b"\n")
        while True:
            match await self._receive(BUILD_STEP_S):
                case ["progress", what, done, total]:
                    yield f"{what}: {done * 20 // max(total, done, 1) * 5}%."
                case ["problem", lasting, cause, cure]:
                    raise (Misconfigured if lasting else Unavailable)(cause, cure)
                case _:
                    return

    async def nearest(self, text: str, top: int) -> list[tuple[Ref, float]]:
        async with self._turn:
            await self._catch_up()  # with a search that was given up
            self.check()
            self._input.write(json.dumps([text, top]).encode() + b"\n")
            self._asked += 1
            return [(Ref.at(index), cosine) for index, cosine in await self._catch_up()]

    def check(self) -> None:
        if self._process.returncode is not None or self._output.at_eof():
            raise Unavailable("Matching by meaning stopped.", _RESTARTING)

    async def _catch_up(self) -> Any:
        answer = None
        while self._asked:
            answer = await self._receive(ANSWER_S)
            self._asked -= 1
        return answer

    async def _receive(self, patience_s: float) -> Any:
        try:
            async with asyncio.timeout(patience_s):
                return json.loads(await self._output.readuntil())
        except TimeoutError as error:
            raise Unavailable("Matching by meaning stopped answering.", _RESTARTING) from error
        except asyncio.IncompleteReadError as error:
            raise Unavailable("Matching by meaning stopped.", _RESTARTING) from error


_ready: WeakKeyDictionary[Hub, Worker] = WeakKeyDictionary()


async def run(settings: SemanticSettings, hub: Hub, cache: Path) -> None:
    if not settings.enabled:
        return hub.report(NAME, Health("off"))
    async with Worker.started() as worker:
        async for progress in worker.build(settings.chosen_model(), hub.pipeline.library, cache):
            hub.report(NAME, Health("starting", progress))
        _ready[hub] = worker
        hub.report(NAME, Health("ready"))
        try:
            while True:
                worker.check()
                if query := hub.pipeline.meaning_query():
                    near = await worker.nearest(query, NEIGHBOURS)
                    hub.publish(hub.pipeline.hear_meaning(query, near, hub.now()))
                await asyncio.sleep(POLL_S)
        finally:
            del _ready[hub]


async def search(hub: Hub, text: str, top: int) -> list[dict[str, Any]]:
    """As `versecue search --json` prints it. Whatever index is not ready yet is done without."""
    searcher = Search(hub.pipeline.library, hub.pipeline.concordance, hub.state.translation)
    if not (hits := searcher.by_reference(text, top)):
        near: list[tuple[Ref, float]] = []
        if worker := _ready.get(hub):
            with contextlib.suppress(Unavailable, TimeoutError):
                near = await asyncio.wait_for(worker.nearest(topic_of(text), NEAREST), SEARCH_PATIENCE_S)
        hits = await asyncio.to_thread(searcher.by_words, text, near, top)
    return [hit.as_json() for hit in hits]

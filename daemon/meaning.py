"""Matching by meaning while the daemon runs, and the search that the web pages use."""

import asyncio
import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from versecue.daemon.hub import Hub
from versecue.engine.detection.paraphrase import NEIGHBOURS
from versecue.engine.meaning.descriptions import Likeness
from versecue.engine.meaning.model import indexed_translation
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.search import NEAREST, Query, Search
from versecue.integrations.common.child import Child
from versecue.integrations.link import Health

NAME = "semantic"
WORKER = "versecue.engine.meaning.worker"
POLL_S = 0.1
CHECK_EVERY_S = 2.0
ANSWER_S = 30  # longer than this, and the worker has hung
BUILD_STEP_S = 600  # at the lowest priority on a busy machine, even one step is slow
SEARCH_PATIENCE_S = 1.5

_RESTARTING = "It is being started again; references and quotations still work."


@dataclass(frozen=True)
class _Question:
    text: str
    answer: asyncio.Future[Likeness]


_searches: WeakKeyDictionary[Hub, asyncio.Queue[_Question]] = WeakKeyDictionary()  # while it is ready


async def run(settings: SemanticSettings, hub: Hub, cache: Path) -> None:
    if not settings.enabled:
        return hub.report(NAME, Health("off"))
    async with Child.started(WORKER, "Matching by meaning", _RESTARTING) as worker:
        translation = indexed_translation(hub.pipeline.library)
        texts = await asyncio.to_thread(list, translation.texts)
        worker.send(settings.chosen_model(), texts, translation.digest, cache)
        del texts
        while progress := await worker.receive(BUILD_STEP_S):
            what, done, total = progress
            hub.report(NAME, Health("starting", f"{what}: {done * 20 // max(total, done, 1) * 5}%."))
        searches = _searches[hub] = asyncio.Queue()
        hub.report(NAME, Health("ready"))
        try:
            await _answer(worker, hub, searches)
        finally:
            del _searches[hub]


async def _answer(worker: Child, hub: Hub, searches: asyncio.Queue[_Question]) -> None:
    """Only this talks to the worker, so a search that gives up cannot leave an answer half read."""

    async def ask(text: str, top: int) -> Likeness:
        worker.send(text, top)
        likeness: Likeness = await worker.receive(ANSWER_S)
        return likeness

    checked_at = hub.now()
    while True:
        if query := hub.pipeline.meaning_query():
            likeness = await ask(query, NEIGHBOURS)
            hub.publish(hub.pipeline.hear_meaning(query, likeness, hub.now()))
        elif hub.now() - checked_at > CHECK_EVERY_S:  # one that died in a silence is back before it is needed
            await ask("", 0)
            checked_at = hub.now()
        try:
            async with asyncio.timeout(POLL_S):
                question = await searches.get()
        except TimeoutError:
            continue
        if not question.answer.done():
            likeness = await ask(question.text, NEAREST)
            with contextlib.suppress(asyncio.InvalidStateError):  # the search has just given up
                question.answer.set_result(likeness)


async def search(hub: Hub, text: str, top: int) -> list[dict[str, Any]]:
    """As `versecue search --json` prints it. Whatever index is not ready yet is done without."""
    searcher = Search(hub.pipeline.library, hub.pipeline.concordance, hub.state.translation)
    if not (hits := searcher.by_reference(text, top)):
        query, likeness = Query.of(text), None
        if searches := _searches.get(hub):
            searches.put_nowait(question := _Question(query.words, asyncio.Future()))
            with contextlib.suppress(TimeoutError):
                likeness = await asyncio.wait_for(question.answer, SEARCH_PATIENCE_S)
        hits = await asyncio.to_thread(searcher.by_words, query, likeness, top)
    return [hit.as_json() for hit in hits]

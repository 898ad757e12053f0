"""The daemon's side of matching by meaning, with the real worker process and model."""

import asyncio
import contextlib

import psutil
import pytest

from tests.support.link import eventually
from versecue.daemon import meaning
from versecue.daemon.hub import Hub
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Misconfigured, Unavailable


@pytest.fixture
def hub(small_library):
    return Hub(Pipeline(small_library()))


def workers():
    found = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.NoSuchProcess):  # another test's, which is just ending
            if meaning.WORKER in " ".join(child.cmdline()):
                found.append(child)
    return found


@contextlib.asynccontextmanager
async def running(hub, cache):
    task = asyncio.create_task(meaning.run(SemanticSettings(), hub, cache))
    try:
        await eventually(lambda: task.done() or hub.healths.get("semantic") == meaning.Health("ready"), 120)
        yield task
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def first_ref(hub, text):
    return next((hit["ref"] for hit in await meaning.search(hub, text, 1)), None)


async def test_search_gains_meaning_once_the_index_is_built_and_the_worker_ends_with_us(hub, tmp_path):
    assert await first_ref(hub, "Christ cried") is None
    assert await first_ref(hub, "ps 23 1") == "Ps.23.1"
    async with running(hub, tmp_path):
        assert await eventually(lambda: first_ref(hub, "Christ cried")) == "John.11.35"
        assert len(workers()) == 1
    assert workers() == []


async def test_a_spoken_paraphrase_is_offered(hub, concordance, tmp_path):
    hub.pipeline.use_library(hub.pipeline.library, concordance, 0)
    async with running(hub, tmp_path):
        hub.caption("The Bible says the deepest affection anybody can show is to die to save a companion.")
        (offer,) = await eventually(lambda: hub.state.queue)
        assert (str(offer.ref), offer.strategy) == ("John.15.13", "semantic")


async def test_a_frozen_worker_holds_up_no_search_and_a_dead_one_is_reported(hub, tmp_path, monkeypatch):
    async with running(hub, tmp_path) as task:
        (worker,) = workers()
        worker.suspend()
        with monkeypatch.context() as patch:
            patch.setattr(meaning, "SEARCH_PATIENCE_S", 0.05)
            assert await first_ref(hub, "Christ cried") is None
        worker.resume()
        # The late answer to that question must not be taken for the answer to this one.
        assert await eventually(lambda: first_ref(hub, "the origin of the universe")) == "Gen.1.1"
        worker.kill()
        with pytest.raises(Unavailable, match="references and quotations still work"):
            await task


async def test_a_bad_model_blocks_only_meaning(hub, tmp_path):
    with pytest.raises(Misconfigured, match=r"semantic\.model"):
        await meaning.run(SemanticSettings(model=str(tmp_path)), hub, tmp_path)
    assert await first_ref(hub, "John 11:35") == "John.11.35"


async def test_a_worker_that_hangs_in_a_silence_is_noticed_and_ended(hub, tmp_path, monkeypatch):
    async with running(hub, tmp_path) as task:
        workers()[0].suspend()
        monkeypatch.setattr(meaning, "ANSWER_S", 0.05)
        monkeypatch.setattr(meaning, "CHECK_EVERY_S", 0)
        with pytest.raises(Unavailable, match="not answering"):
            await task
        assert workers() == []

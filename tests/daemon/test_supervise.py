import asyncio
from functools import partial

import pytest

from tests.support.link import eventually
from versecue.daemon import supervise
from versecue.daemon.hub import Hub, HubLink
from versecue.daemon.supervise import Part, Supervisor
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.integrations.link import Health


@pytest.fixture
def hub(library):
    return Hub(Pipeline(library))


@pytest.fixture
async def supervisor(hub, monkeypatch):
    monkeypatch.setattr(supervise, "FIRST_RETRY_S", 0.001)
    monkeypatch.setattr(supervise, "STOP_S", 0.1)
    supervisor = Supervisor(hub)
    yield supervisor
    await supervisor.apply({})


async def serve(log, name):
    log.append(f"start {name}")
    try:
        await asyncio.Future()
    finally:
        log.append(f"stop {name}")


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (Unavailable("It is off.", "Turn it on."), "It is off."),
        (ExceptionGroup("tasks", [KeyError(), Unavailable("It is off.", "Turn it on.")]), "It is off."),
        (ZeroDivisionError(), "Internal error."),
        (asyncio.CancelledError(), "Internal error."),
    ],
)
async def test_a_failed_part_is_named_and_tried_again(hub, supervisor, error, cause):
    seen = []

    async def attempt():
        seen.append(hub.healths["lamp"])
        if len(seen) < 3:
            raise error
        await asyncio.Future()

    await supervisor.apply({"lamp": Part(attempt)})
    await eventually(lambda: len(seen) == 3)
    assert [(each.state, each.cause) for each in seen] == [("starting", ""), *[("retrying", cause)] * 2]


async def test_a_bug_is_logged_once_however_often_it_strikes(supervisor, caplog):
    tries = []

    async def attempt():
        tries.append(1)
        raise KeyError("x")

    await supervisor.apply({"lamp": Part(attempt)})
    await eventually(lambda: len(tries) > 3)
    assert caplog.messages == ["lamp crashed."]


async def test_a_misconfigured_part_waits_and_its_restraint_ends(hub, supervisor):
    async def attempt():
        HubLink(hub, "lamp").restrain("a song is live")
        raise Misconfigured("Wrong password.", "Correct it.")

    await supervisor.apply({"lamp": Part(attempt)})
    await hub.started("lamp")
    assert hub.healths["lamp"] == Health("blocked", "Wrong password.", "Correct it.")
    assert hub.state.restraints == ()


async def test_only_parts_whose_settings_changed_are_restarted(hub, supervisor):
    log = []
    await supervisor.apply({name: Part(partial(serve, log, name), 1) for name in "abc"})
    await eventually(lambda: len(log) == 3)
    await supervisor.apply({"a": Part(partial(serve, log, "a"), 1), "b": Part(partial(serve, log, "b"), 2)})
    await eventually(lambda: len(log) == 6)
    assert log[3:] == ["stop b", "stop c", "start b"]
    assert set(hub.healths) == {"a", "b"}


async def test_a_finite_part_is_not_run_twice(supervisor):
    runs = {"file": 0, "output": 0}

    async def attempt(name):
        runs[name] += 1

    await supervisor.apply({name: Part(partial(attempt, name), finite=name == "file") for name in runs})
    await eventually(lambda: runs["output"] > 3)
    assert runs["file"] == 1


async def test_a_part_that_will_not_stop_is_left_behind(supervisor):
    log = []

    async def stubborn():
        try:
            await serve(log, "old")
        finally:
            await asyncio.Future()

    await supervisor.apply({"lamp": Part(stubborn, 1)})
    await eventually(lambda: log)
    await supervisor.apply({"lamp": Part(partial(serve, log, "new"), 2)})
    await eventually(lambda: "start new" in log)

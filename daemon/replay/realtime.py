"""A recording on the wall clock, through the parts that `run` uses, so that `t` includes all computing."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from versecue.daemon import meaning
from versecue.daemon.hub import Hub, Witness
from versecue.daemon.pulse import keep_time
from versecue.daemon.replay import Replayer
from versecue.engine.events import Event
from versecue.engine.problems import Problem
from versecue.engine.speech.heard import Heard
from versecue.engine.transcripts import hear_transcript, is_transcript
from versecue.integrations.link import Health


class _Stopwatch(Witness):
    """Passes events on, timed from the moment at which the file began to play."""

    def __init__(self, hub: Hub, emit: Callable[[Event], None]) -> None:
        self._hub = hub
        self._emit = emit
        self._began: float | None = None

    def reported(self, name: str, health: Health) -> None:
        if self._began is None and name == "audio" and health.state == "ready":
            self._began = self._hub.now()

    def published(self, events: list[Event]) -> None:
        t = 0.0 if self._began is None else self._hub.now() - self._began
        for event in events:
            self._emit(replace(event, t=t))


async def replay_realtime(replayer: Replayer, path: Path, emit: Callable[[Event], None]) -> None:
    settings, cache = replayer.settings, replayer.places.cache
    if is_transcript(path):
        play = partial(_read_aloud, hear_transcript(path))
    else:
        from versecue.daemon.listening import listen

        replayer.prepare_for_audio(path)
        play = partial(listen, path, settings.speech, cache)
    hub = Hub(replayer.fresh_pipeline())
    hub.witnesses.append(_Stopwatch(hub, emit))
    try:
        async with asyncio.TaskGroup() as tasks:
            helpers = [
                tasks.create_task(meaning.run(settings.semantic, hub, cache)),
                tasks.create_task(keep_time(hub)),
            ]
            await hub.started(meaning.NAME)
            await play(hub)
            hub.publish(hub.pipeline.finish(hub.now()))
            for helper in helpers:
                helper.cancel()
    except* (Problem, BrokenPipeError) as group:
        raise group.exceptions[0] from None


async def _read_aloud(steps: Iterator[Heard], hub: Hub) -> None:
    hub.report("audio", Health("ready"))
    began = hub.now()
    for heard in steps:
        await asyncio.sleep(began + heard.t - hub.now())
        hub.hear(heard)

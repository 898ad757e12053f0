"""Where the pipeline meets the event loop: commands and words in, state and events out."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from versecue.engine.commands import Command
from versecue.engine.events import Event
from versecue.engine.pipeline import Pipeline
from versecue.engine.speech.heard import Heard
from versecue.engine.state import State
from versecue.integrations.link import Health

EVENT_BACKLOG = 256
STARTING = Health("starting")


def steady_clock() -> float:
    """Seconds that never jump, yet go on while the computer sleeps."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class Witness:
    """Is told of everything as it happens, and misses nothing. It must be quick."""

    def heard(self, heard: Heard, delay_s: float | None, detecting_s: float) -> None: ...

    def commanded(self, command: Command) -> None: ...

    def published(self, events: list[Event]) -> None:
        """There are events, or the state has changed."""

    def reported(self, name: str, health: Health) -> None: ...

    async def acknowledging(self) -> None:
        """Somebody is about to be told that what they sent has taken effect. Only they wait for this."""


class Hub:
    """Use it on the event loop only."""

    def __init__(self, pipeline: Pipeline, clock: Callable[[], float] = steady_clock) -> None:
        self.pipeline = pipeline
        self.healths: dict[str, Health] = {}
        self.level_db = -100.0
        self.backlog_s = 0.0  # audio that waits for speech recognition
        self.witnesses: list[Witness] = []
        self._clock = clock
        self._began = clock()
        self._published = pipeline.state
        self._followers: set[asyncio.Event] = set()
        self._listeners: dict[asyncio.Event, deque[Event]] = {}

    @property
    def state(self) -> State:
        return self.pipeline.state

    def now(self) -> float:
        return self._clock() - self._began

    def command(self, command: Command) -> None:
        self.publish(self.pipeline.command(command, self.now()))
        for witness in self.witnesses:
            witness.commanded(command)

    def hear(self, heard: Heard, delay_s: float | None = None) -> None:
        """`delay_s` is the time from the capture of the sound to now."""
        began = self.now()
        self.publish(self.pipeline.hear(replace(heard, t=began)))
        for witness in self.witnesses:
            witness.heard(heard, delay_s, self.now() - began)

    def caption(self, text: str) -> None:
        """A finished sentence from another captioner."""
        self.hear(Heard(0, tuple(text.split()), pause=True))

    async def recorded(self) -> None:
        """For surfaces that reply: when this returns, all that has happened would survive a crash."""
        for witness in self.witnesses.copy():
            await witness.acknowledging()

    def report(self, name: str, health: Health) -> None:
        if self.healths.get(name) != health:
            self.healths[name] = health
            self._wake(self._followers)
            for witness in self.witnesses:
                witness.reported(name, health)

    def forget(self, name: str) -> None:
        """A part has been switched off."""
        self.healths.pop(name, None)
        self._wake(self._followers)

    def publish(self, events: list[Event]) -> None:
        if events:
            for backlog in self._listeners.values():
                backlog.extend(events)
            self._wake(self._listeners)
        if changed := self.state != self._published:
            self._published = self.state
            self._wake(self._followers)
        if events or changed:
            for witness in self.witnesses:
                witness.published(events)

    async def follow(self) -> AsyncIterator[State]:
        """The state now, then the newest after each change of state or health."""
        changed = asyncio.Event()
        self._followers.add(changed)
        try:
            while True:
                changed.clear()
                yield self.state
                await changed.wait()
        finally:
            self._followers.discard(changed)

    async def started(self, *names: str, patience_s: float | None = None) -> None:
        """Returns once each of these parts is ready, off or faulty, or the patience has run out."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience_s):
                async for _ in self.follow():
                    if all(self.healths.get(name, STARTING).state != "starting" for name in names):
                        return

    async def events(self) -> AsyncIterator[Event]:
        """Events from now on. A reader that falls behind loses the oldest."""
        arrived = asyncio.Event()
        backlog = self._listeners[arrived] = deque(maxlen=EVENT_BACKLOG)
        try:
            while True:
                await arrived.wait()
                arrived.clear()
                while backlog:
                    yield backlog.popleft()
        finally:
            del self._listeners[arrived]

    def status(self) -> dict[str, Any]:
        state = self.state
        return {
            "on_air": state.on_air,
            "active_theme": state.theme,
            "live_verse": state.live.ref.label if state.live else None,
            "queue_length": len(state.playlist),  # Rhema's queue is our playlist
            "confidence_threshold": state.threshold,
            "live_ref": str(state.live.ref) if state.live else None,
            "preview_ref": str(state.preview.ref) if state.preview else None,
            "mode": state.mode,
            "hold": state.hold,
            "listening": state.listening,
            "translation": state.translation,
            "translations": [each.name for each in self.pipeline.library.translations],
            "opacity": state.opacity,
            "restraints": list(state.restraints),
            "queue": [str(suggestion.ref) for suggestion in state.queue],
            "playlist": [str(passage) for passage in state.playlist],
            "integrations": {name: asdict(health) for name, health in self.healths.items()},
        }

    @staticmethod
    def _wake(waiters: Iterable[asyncio.Event]) -> None:
        for waiter in waiters:
            waiter.set()


@dataclass(frozen=True)
class HubLink:
    """One named part's view of the hub."""

    hub: Hub
    name: str

    @property
    def state(self) -> State:
        return self.hub.state

    @property
    def healths(self) -> dict[str, Health]:
        return self.hub.healths

    def follow(self) -> AsyncIterator[State]:
        return self.hub.follow()

    def command(self, command: Command) -> None:
        self.hub.command(command)

    def report(self, health: Health) -> None:
        self.hub.report(self.name, health)

    def pause(self, paused: bool) -> None:
        self.hub.publish(self.hub.pipeline.pause(paused, self.hub.now()))

    def restrain(self, reason: str | None) -> None:
        self.hub.publish(self.hub.pipeline.restrain(self.name, reason, self.hub.now()))

"""One control surface's way to the director."""

import asyncio
import logging
import math
from collections.abc import Coroutine
from typing import Any

from versecue.engine.bible.reference import Ref
from versecue.engine.commands import COMMANDS, Command, Takes
from versecue.engine.problems import Problem
from versecue.integrations.common.following import race
from versecue.integrations.control.sight import Sight
from versecue.integrations.link import Link

FADER_PERIOD_S = 0.02
COMPLAINT_PERIOD_S = 5

log = logging.getLogger(__name__)


class Surface:
    """Presses go through at once and in order. A fader is thinned out, and its last value always stands."""

    def __init__(self, name: str, link: Link) -> None:
        self.name = name
        self.link = link
        self._loop = asyncio.get_running_loop()
        self._sight = Sight()
        self._levels: dict[str, float] = {}  # waiting for the end of the fader period
        self._fader_timer: asyncio.TimerHandle | None = None
        self._complained_at = -math.inf
        self._unlogged = 0

    async def serve(self, *jobs: Coroutine[Any, Any, None]) -> None:
        """Watch the queue while the jobs run, until one of them ends."""
        try:
            await race(self._watch_queue(), *jobs)
        finally:
            if self._fader_timer:
                self._fader_timer.cancel()
            self._apply_levels()

    def send(self, command: Command) -> None:
        takes = COMMANDS[command.name].takes
        if takes is Takes.FRACTION and isinstance(command.value, float):
            self._levels[command.name] = command.value
            if self._fader_timer is None:
                self._begin_fader_period()
            return
        self._apply_levels()
        if takes is Takes.PLACE and isinstance(command.value, int):
            self._look()
            if seen := self._sight.at(command.value, self._loop.time()):
                command = Command(command.name, str(seen))
        queue = self._queue()
        self._obey(command)
        if self._queue() != queue:
            self._sight.forget()

    def level(self, name: str) -> float:
        """Where `confidence` or `opacity` stands, counting a value that still waits."""
        state = self.link.state
        return self._levels.get(name, state.threshold if name == "confidence" else state.opacity)

    def complain(self, problem: Problem) -> None:
        """Log it, unless another was logged a moment ago."""
        if self._loop.time() - self._complained_at < COMPLAINT_PERIOD_S:
            self._unlogged += 1
            return
        others = f" ({self._unlogged} more were refused since the last such line.)" if self._unlogged else ""
        log.warning("%s: %s%s", self.name, problem, others)
        self._complained_at, self._unlogged = self._loop.time(), 0

    def _obey(self, command: Command) -> None:
        try:
            self.link.command(command)
        except Problem as problem:
            self.complain(problem)

    def _begin_fader_period(self) -> None:
        self._fader_timer = None
        if self._levels:
            self._apply_levels()
            self._fader_timer = self._loop.call_later(FADER_PERIOD_S, self._begin_fader_period)

    def _apply_levels(self) -> None:
        while self._levels:
            self._obey(Command(*self._levels.popitem()))

    def _queue(self) -> list[Ref]:
        return [suggestion.ref for suggestion in self.link.state.queue]

    def _look(self) -> None:
        self._sight.show(self._queue(), self._loop.time())

    async def _watch_queue(self) -> None:
        async for _ in self.link.follow():
            self._look()

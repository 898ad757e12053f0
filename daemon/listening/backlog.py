"""Sound that waits for the recogniser."""

import asyncio
from collections import deque
from dataclasses import dataclass

import numpy as np

from versecue.daemon.hub import Hub
from versecue.engine.speech.sound import FLOOR_DB, RATE, Sound, level_db, silence

LONGEST_S = 10.0  # a verse for words older than this would be stale; the oldest sound goes


@dataclass(frozen=True, slots=True)
class Batch:
    sound: Sound
    newest_at: float  # on the hub's clock
    broke_off: bool  # the sound does not go on after this
    lost: bool  # sound before this was dropped


class Backlog:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._blocks: deque[Sound] = deque()
        self._samples = 0
        self._newest_at = 0.0
        self._flowing = self._broke_off = self._lost = False
        self._waiting = asyncio.Event()
        self._worked_off = asyncio.Event()
        self._worked_off.set()

    def put(self, sound: Sound) -> None:
        """The meter always moves, but nothing is kept while the operator has switched listening off."""
        self._hub.level_db = level_db(sound)
        if not self._hub.state.listening:
            return self._interrupt()
        self._blocks.append(sound)
        self._samples += len(sound)
        while self._samples > LONGEST_S * RATE:
            self._samples -= len(self._blocks.popleft())
            self._lost = True
        self._hub.backlog_s = self._samples / RATE
        self._flowing, self._newest_at = True, self._hub.now()
        self._wake()

    def end(self) -> None:
        """The file is over, or the device has gone."""
        self._hub.level_db = FLOOR_DB
        self._interrupt()

    async def take(self, patience_s: float) -> Batch:
        """All that waits, which may be nothing once patience runs out. Asking means the last is done."""
        if not self._waiting.is_set():
            self._worked_off.set()
            try:
                async with asyncio.timeout(patience_s):
                    await self._waiting.wait()
            except TimeoutError:
                pass
        batch = Batch(
            np.concatenate([silence(), *self._blocks]), self._newest_at, self._broke_off, self._lost
        )
        self._blocks.clear()
        self._waiting.clear()
        self._samples, self._hub.backlog_s = 0, 0.0
        self._broke_off = self._lost = False
        return batch

    async def worked_off(self) -> None:
        await self._worked_off.wait()

    def _interrupt(self) -> None:
        if self._flowing:
            self._flowing, self._broke_off = False, True
            self._wake()

    def _wake(self) -> None:
        self._worked_off.clear()
        self._waiting.set()

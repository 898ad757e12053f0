"""A daemon as small as an integration can see."""

import asyncio
import contextlib
import inspect
from dataclasses import replace

from versecue.engine.bible.reference import Ref
from versecue.engine.state import Slide, State, Wording
from versecue.integrations.link import Health


def slide(osis="John.11.35", text="Jesus wept.", **changes):
    ref = Ref.from_osis(osis)
    return replace(Slide(ref, ref.label, Wording(text, "KJV"), (text,)), **changes)


async def eventually(condition, patience_s=60):
    """The first true value of `condition()`, which may be a coroutine."""
    async with asyncio.timeout(patience_s):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.01)


class FakeLink:
    def __init__(self):
        self.state = State()
        self.health = Health("starting")
        self.healths = {}
        self.commands = []
        self.restraint = None
        self.paused = False
        self._changed = asyncio.Event()

    def set(self, **changes):
        self.state = replace(self.state, **changes)
        self._changed.set()
        self._changed = asyncio.Event()

    async def follow(self):
        while True:
            changed = self._changed
            yield self.state
            await changed.wait()

    def command(self, command):
        self.commands.append(command)

    def report(self, health):
        self.health = health

    def restrain(self, reason):
        self.restraint = reason

    def pause(self, paused):
        self.paused = paused

    @contextlib.asynccontextmanager
    async def running(self, integration, config):
        """One attempt of the integration; gives its task."""
        task = asyncio.create_task(integration.run(config, self))
        try:
            yield task
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

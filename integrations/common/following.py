"""Keeping an output equal to the state: changes at once, checks in between, and a clear on leaving."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Coroutine
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from versecue.engine.problems import Problem
from versecue.engine.state import Slide, State
from versecue.integrations.link import Link

CHECK_EVERY_S = 1.0
FAREWELL_S = 1.0  # the whole daemon has 3 s to stop

T = TypeVar("T")


class Output(Protocol[T]):
    def render(self, slide: Slide | None) -> T:
        """What this output shows of a slide. Nothing is sent while that stays equal."""

    async def put(self, content: T) -> None: ...

    async def check(self) -> None:
        """Look at the other program and report its health. A change cancels this at any point."""


async def drive(link: Link, output: Output[T], check_every_s: float | None = None) -> None:
    """Serve until cancelled. No check overlaps a change, so none delays it or judges it half done."""

    render = lru_cache(maxsize=1)(output.render)  # a moving fader changes the state, but not the slide

    def view(state: State) -> T:
        return render(state.showing)

    async def watch() -> None:
        while True:
            await asyncio.sleep(check_every_s or CHECK_EVERY_S)
            await output.check()

    blank = output.render(None)
    maybe_up = False
    try:
        while True:
            content = view(link.state)
            maybe_up |= content != blank
            await output.put(content)
            maybe_up = content != blank
            await race(changed(link, view, content), watch())
    except asyncio.CancelledError:
        if maybe_up:
            await farewell(output.put(blank))
        raise


async def changed(link: Link, view: Callable[[State], T], known: T) -> None:
    """Wait until the view of the state is no longer `known`."""
    async for state in link.follow():
        if view(state) != known:
            return


async def changes(link: Link, view: Callable[[State], T]) -> AsyncIterator[T]:
    """The view of the state now, then each different one. Never a backlog."""
    while True:
        yield (known := view(link.state))
        await changed(link, view, known)


async def race(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run the jobs until one ends, and stop the rest. Its error is raised bare, not in a group."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome


async def farewell(clearing: Coroutine[Any, Any, object]) -> None:
    """Take the verse down on the way out, without letting a dead program hold up the stop."""
    with contextlib.suppress(Problem, TimeoutError):
        async with asyncio.timeout(FAREWELL_S):
            await clearing

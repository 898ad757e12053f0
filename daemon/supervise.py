"""The only retry loop. Every part of the daemon runs under it, so that none can take another down."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass, field

from versecue.daemon.hub import Hub, HubLink
from versecue.engine.problems import Misconfigured, Problem
from versecue.integrations.link import Health

log = logging.getLogger(__name__)

FIRST_RETRY_S = 0.5
MAX_RETRY_S = 4.0
SLOW_RETRY_S = 30.0
STABLE_S = 10.0
STOP_S = 1.5


@dataclass(frozen=True)
class Part:
    """A part is restarted when its `settings` change."""

    attempt: Callable[[], Coroutine[None, None, None]] = field(compare=False)
    settings: object = None
    finite: bool = False  # it may finish its work and return
    costly: bool = False  # each attempt loads a model, so one that keeps failing is tried less often


class Supervisor:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._running: dict[str, tuple[Part, asyncio.Task[None]]] = {}
        self._stopping: set[asyncio.Task[None]] = set()

    async def apply(self, parts: Mapping[str, Part]) -> None:
        """Run exactly these. Those that are unchanged go on undisturbed."""
        stale = [name for name, (part, _) in self._running.items() if parts.get(name) != part]
        await self._stop(stale)  # all first: one may want the port that another held
        for name, part in parts.items():
            if name not in self._running:
                self._hub.report(name, Health("starting"))
                self._running[name] = part, asyncio.create_task(self._supervise(name, part), name=name)

    async def _stop(self, names: Iterable[str]) -> None:
        tasks = {name: self._running.pop(name)[1] for name in names}
        for task in tasks.values():
            self._stopping.add(task)
            task.add_done_callback(self._stopping.discard)
            task.cancel()
        if tasks:
            await asyncio.wait(tasks.values(), timeout=STOP_S)
        for name, task in tasks.items():
            if not task.done():
                log.warning("%s is slow to stop; going on without it.", name)
                task.cancel()
            self._hub.forget(name)

    async def _supervise(self, name: str, part: Part) -> None:
        link = HubLink(self._hub, name)
        delay_s = FIRST_RETRY_S
        last_bug = ""
        while True:
            began = self._hub.now()
            try:
                error = await _outcome(part)
            finally:
                link.restrain(None)
            if error is None and part.finite:
                return
            if error and not isinstance(error, Problem) and repr(error) != last_bug:
                last_bug = repr(error)
                log.error("%s crashed.", name, exc_info=error)
            health = _health_after(error)
            link.report(health)
            if self._hub.now() - began > STABLE_S:
                delay_s = FIRST_RETRY_S
            # Even a blocked part may be cured from the other side, as by a new password in OBS.
            await asyncio.sleep(SLOW_RETRY_S if health.state == "blocked" else delay_s)
            delay_s = min(delay_s * 2, SLOW_RETRY_S if part.costly else MAX_RETRY_S)


async def _outcome(part: Part) -> BaseException | None:
    """What one attempt raised. It has a task of its own, so that nothing it does can hide a cancellation."""
    attempt = asyncio.create_task(part.attempt())
    try:
        await asyncio.wait([attempt])
    except asyncio.CancelledError:
        attempt.cancel()
        await asyncio.gather(attempt, return_exceptions=True)
        raise
    error = asyncio.CancelledError() if attempt.cancelled() else attempt.exception()
    while isinstance(error, BaseExceptionGroup):  # from the part's own task group
        error = (error.subgroup(Problem) or error).exceptions[0]
    return error


def _health_after(error: BaseException | None) -> Health:
    match error:
        case Misconfigured():
            return Health("blocked", error.cause, error.cure)
        case Problem():
            return Health("retrying", error.cause, error.cure)
        case None:
            return Health("retrying", "It stopped.", "VerseCue is starting it again.")
    return Health("retrying", "Internal error.", "If it lasts, report it with the log attached.")

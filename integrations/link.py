"""All that an integration knows of the daemon.

An integration is a module with a `Config` section and `async def run(config, link)`. That is one attempt:
it connects, reports ready, serves until cancelled, and raises `Unavailable` or `Misconfigured` when it
cannot. The daemon does the retrying.
"""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from versecue.engine.commands import Command
from versecue.engine.state import State


@dataclass(frozen=True, slots=True)
class Health:
    state: Literal["starting", "ready", "warning", "retrying", "blocked", "off"]
    cause: str = ""
    cure: str = ""

    @property
    def faulty(self) -> bool:
        return self.state in ("warning", "retrying", "blocked")


class Link(Protocol):
    @property
    def state(self) -> State: ...

    @property
    def healths(self) -> Mapping[str, Health]:
        """Of every part, by name."""

    def follow(self) -> AsyncIterator[State]:
        """The state now, then the newest after each change of state or health. Never a backlog."""

    def command(self, command: Command) -> None:
        """Carry it out at once, or raise `Problem`. Call it on the event loop."""

    def report(self, health: Health) -> None: ...

    def restrain(self, reason: str | None) -> None:
        """Let speech only suggest, until None is given or this attempt ends."""

    def pause(self, paused: bool) -> None:
        """Stop hearing for a while. Unlike `listen` it is never saved, and `listen` outranks it."""

"""The queue as the operator saw it, so that a suggestion does not slide away under a finger."""

from collections import deque
from collections.abc import Sequence

from versecue.engine.bible.reference import Ref

REACTION_S = 0.4  # from deciding to press until the press arrives


class Sight:
    def __init__(self) -> None:
        self._shown: deque[tuple[float, tuple[Ref, ...]]] = deque()  # since when, and what

    def show(self, refs: Sequence[Ref], t: float) -> None:
        if self._shown and self._shown[-1][1] == tuple(refs):
            return
        if self._shown and not self._shown[-1][1]:
            self.forget()  # what came before an empty queue belongs to another moment of the service
        self._shown.append((t, tuple(refs)))
        self._age(t)

    def forget(self) -> None:
        """The operator moved the queue, so expects it to have moved."""
        self._shown.clear()

    def at(self, place: int, t: float) -> Ref | None:
        """What stood at a place a reaction time ago; or, if it was empty then, the first to stand there."""
        self._age(t)
        return next((refs[place - 1] for _, refs in self._shown if place <= len(refs)), None)

    def next_change(self, t: float) -> float | None:
        """When `at` may next answer differently, though nothing new is shown."""
        self._age(t)
        return self._shown[1][0] + REACTION_S if len(self._shown) > 1 else None

    def _age(self, t: float) -> None:
        while len(self._shown) > 1 and self._shown[1][0] + REACTION_S <= t:
            self._shown.popleft()

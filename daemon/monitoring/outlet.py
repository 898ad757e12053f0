"""Lines to a stream whose reader may stall or leave."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress

BACKLOG = 10_000
DRAIN_S = 1.0


class Outlet:
    """Writes from a thread of its own, and drops lines rather than hold up the service."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._lines: queue.Queue[str | None] = queue.Queue(BACKLOG)
        self._thread = threading.Thread(target=self._drain, name="outlet", daemon=True)
        self._thread.start()

    def put(self, line: str) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(line)

    def close(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(None)
        self._thread.join(DRAIN_S)

    def _drain(self) -> None:
        while (line := self._lines.get()) is not None:
            with suppress(OSError, ValueError):
                self._write(line)

"""Lines to a stream whose reader may stall or leave."""

import json
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from versecue.daemon.hub import Hub, Witness
from versecue.engine.events import Event, event_json

BACKLOG = 10_000
DRAIN_S = 0.3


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


class _EventPrinter(Witness):
    def __init__(self) -> None:
        self.outlet = Outlet(lambda line: print(line, flush=True))

    def published(self, events: list[Event]) -> None:
        for event in events:
            self.outlet.put(json.dumps(event_json(event)))


@contextmanager
def printing_events(hub: Hub) -> Iterator[None]:
    """Each event as a line of JSON on standard output."""
    printer = _EventPrinter()
    hub.witnesses.append(printer)
    try:
        yield
    finally:
        printer.outlet.close()

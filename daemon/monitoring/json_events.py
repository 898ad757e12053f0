"""The events of `run --json`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from versecue.daemon.hub import Hub, Witness
from versecue.daemon.monitoring.outlet import Outlet
from versecue.engine.events import Event, event_json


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

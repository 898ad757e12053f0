"""The log: one line for each change, on standard error, and never a word of the transcript."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from versecue.daemon.hub import Witness
from versecue.daemon.monitoring.outlet import Outlet
from versecue.engine.events import Clear, Event, Live
from versecue.integrations.link import Health

log = logging.getLogger(__name__)

SYSLOG_LEVELS = {"DEBUG": 7, "INFO": 6, "WARNING": 4, "ERROR": 3, "CRITICAL": 2}


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    outlet = Outlet(lambda line: print(line, file=sys.stderr, flush=True))
    handler = _OutletHandler(outlet)
    dated = logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JournaldFormatter() if _stderr_is_journald() else dated)
    # Libraries stay at warnings: at lower levels some of them print passwords.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("versecue").setLevel(logging.INFO)
    logging.captureWarnings(True)
    try:
        yield
    finally:
        outlet.close()


class Narrator(Witness):
    """Logs the screen, and each part's health when it is news."""

    def __init__(self) -> None:
        self._told: dict[str, Health] = {}

    def published(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Live):
                log.info("Showing %s (%s), by %s.", event.ref.label, event.translation, event.by)
            elif isinstance(event, Clear):
                log.info("Screen cleared: %s.", event.why)

    def reported(self, name: str, health: Health) -> None:
        if health.state == "starting" or self._told.get(name) == health:
            return
        second_hand = health.faulty and health in self._told.values()  # one part is stuck on another's fault
        self._told[name] = health
        if second_hand:
            return
        detail = f"{health.cause} {health.cure}".strip()
        level = logging.WARNING if health.faulty else logging.INFO
        log.log(level, "%s: %s. %s" if detail else "%s: %s%s.", name, health.state, detail)


class _OutletHandler(logging.Handler):
    def __init__(self, outlet: Outlet) -> None:
        super().__init__()
        self._outlet = outlet

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._outlet.put(self.format(record))
        except Exception:
            self.handleError(record)


class _JournaldFormatter(logging.Formatter):
    """journald adds the time itself, and reads a priority from the start of every line."""

    def format(self, record: logging.LogRecord) -> str:
        priority = SYSLOG_LEVELS.get(record.levelname, 6)
        return "\n".join(f"<{priority}>{line}" for line in super().format(record).splitlines())


def _stderr_is_journald() -> bool:
    """The variable alone proves nothing: terminals inherit it from the desktop session."""
    try:
        stream = os.fstat(2)
    except OSError:
        return False
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"

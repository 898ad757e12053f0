"""The journal's threads. Only they touch the disk, so a bad disk costs the journal and nothing else."""

import asyncio
import os
import threading
import time
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from versecue.daemon.journal.checkpoints import append_checkpoint
from versecue.daemon.journal.history import History
from versecue.daemon.journal.lines import Record
from versecue.integrations.link import Health

BACKLOG = 2000
STALLED_S = 3.0
RETRY_S = 2.0
SYNC_EVERY_S = 1.0


class Writer:
    """A written line survives `kill -9`; a second later it survives a power cut too."""

    def __init__(self, folder: Path, history: History) -> None:
        self._folder = folder
        self._history = history
        self._turn = threading.Condition()
        self._entries: deque[Record] = deque(maxlen=BACKLOG)
        self._checkpoint: Record | None = None  # only the newest matters
        self._unsynced: set[Path] = set()
        self._busy_since: float | None = None
        self._waiters: list[Future[None]] = []
        self._error: OSError | None = None
        self._closed = threading.Event()
        for work in (self._write_for_ever, self._sync_for_ever):
            threading.Thread(target=work, name="journal", daemon=True).start()

    @property
    def health(self) -> Health:
        still = "Verses are still shown, but not recorded."
        if error := self._error:
            cause = f"Cannot write the journal in {self._folder}: {error.strerror}. {still}"
            return Health("retrying", cause, "Free some space, or make the folder writable.")
        if (since := self._busy_since) and time.monotonic() - since > STALLED_S:
            return Health("retrying", f"The disk of {self._folder} has stalled. {still}", "Check the disk.")
        return Health("ready")

    def add_entry(self, record: Record) -> None:
        with self._turn:
            self._entries.append(record)
            self._turn.notify_all()

    def set_checkpoint(self, record: Record) -> None:
        with self._turn:
            self._checkpoint = record
            self._turn.notify_all()

    async def caught_up(self) -> None:
        """Until all that it has been given is written. A disk that is known to be bad is not waited for."""
        with self._turn:
            if self._idle() or self.health.faulty:
                return
            self._waiters.append(written := Future[None]())
        await asyncio.wait([asyncio.wrap_future(written)], timeout=STALLED_S)

    def close(self) -> None:
        with self._turn:
            self._turn.wait_for(lambda: self._idle() or self.health.faulty, STALLED_S)
            self._closed.set()
            self._turn.notify_all()

    def _idle(self) -> bool:
        return not (self._entries or self._checkpoint or self._waiters or self._busy_since)

    def _write_for_ever(self) -> None:
        while not self._closed.is_set():
            with self._turn:
                self._turn.wait_for(lambda: self._closed.is_set() or not self._idle())
                entries, self._entries = self._entries, deque(maxlen=BACKLOG)
                checkpoint, self._checkpoint = self._checkpoint, None
                waiters, self._waiters = self._waiters, []
                self._busy_since = time.monotonic()
            written, error = set(), None
            try:
                if checkpoint:
                    written.add(append_checkpoint(self._folder, checkpoint))
                    checkpoint = None
                while entries:
                    written.add(self._history.append(entries[0]))
                    entries.popleft()
            except OSError as failure:
                error = failure
            with self._turn:
                entries.extend(self._entries)  # what failed is kept for when the disk mends
                self._entries, self._checkpoint = entries, self._checkpoint or checkpoint
                self._unsynced |= written
                self._busy_since, self._error = None, error
                if error:  # nobody should wait for the next try
                    waiters, self._waiters = waiters + self._waiters, []
                self._turn.notify_all()
            for waiter in waiters:
                waiter.set_result(None)
            if error:
                self._closed.wait(RETRY_S)

    def _sync_for_ever(self) -> None:
        while not self._closed.wait(SYNC_EVERY_S):
            with self._turn:
                paths, self._unsynced = self._unsynced, set()
            for path in paths:
                with suppress(OSError), path.open("rb") as file:  # the next write reports a bad disk
                    os.fsync(file.fileno())

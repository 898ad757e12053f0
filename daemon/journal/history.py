"""The record of services: numbered files, each of one day at most.

The number, not the date, gives their order, because the clock may be wrong.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from versecue.daemon.journal import lines

MAX_FILE_BYTES = 4 * 2**20


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    event: str  # live, clear, transcript, reset, start or stop
    fields: lines.Record


@dataclass(frozen=True, order=True, slots=True)
class _Volume:
    number: int
    day: date

    @property
    def name(self) -> str:
        return f"{self.number:06}-{self.day}.jsonl"


def read_journal(folder: Path) -> Iterator[Entry]:
    """Oldest first. Damaged lines are left out."""
    for volume in _volumes(folder):
        for at, record in lines.read(folder / volume.name):
            if isinstance(event := record.pop("event", None), str):
                yield Entry(at, event, record)


class History:
    def __init__(self, folder: Path, keep_days: int) -> None:
        self.keep_days = keep_days
        self._folder = folder
        self._volume: _Volume | None = None
        self._full = False

    def append(self, record: lines.Record) -> Path:
        day = datetime.fromisoformat(record["at"]).date()
        if self._volume is None or self._volume.day != day or self._full:
            self._volume = self._turn_to(day)
        path = self._folder / self._volume.name
        self._full = lines.append(path, record) >= MAX_FILE_BYTES
        return path

    def _turn_to(self, day: date) -> _Volume:
        volumes = _volumes(self._folder)
        # Age counts from the last day of use, so that one leap of the clock cannot wipe the journal.
        last_used = max((volume.day for volume in volumes if volume.day < day), default=day)
        for volume in (volume for volume in volumes if volume.day <= day):
            if (last_used - volume.day).days < self.keep_days:
                break  # all that follow are newer still, whatever date the clock gave them
            (self._folder / volume.name).unlink(missing_ok=True)
        if volumes and volumes[-1].day == day and not self._full:
            return volumes[-1]
        return _Volume(volumes[-1].number + 1 if volumes else 1, day)


def _volumes(folder: Path) -> list[_Volume]:
    found = []
    for path in folder.glob("*-*.jsonl"):
        number, _, day = path.stem.partition("-")
        with suppress(ValueError):
            found.append(_Volume(int(number), date.fromisoformat(day)))
    return sorted(found)

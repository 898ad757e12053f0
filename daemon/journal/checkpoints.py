"""The state to come back to: the last whole line of a short file, or of the one before it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from versecue.daemon.journal import lines

MAX_FILE_BYTES = 2**18
CURRENT = "state.jsonl"
PREVIOUS = "state.old.jsonl"


@dataclass(frozen=True)
class Checkpoint:
    age_s: float
    fields: lines.Record


def last_checkpoint(folder: Path) -> Checkpoint | None:
    for name in (CURRENT, PREVIOUS):
        for at, fields in reversed(list(lines.read(folder / name))):
            # One from the future means that the clock was wrong, so the stop may have been long.
            return Checkpoint(abs((datetime.now(UTC) - at.astimezone(UTC)).total_seconds()), fields)
    return None


def append_checkpoint(folder: Path, record: lines.Record) -> Path:
    if lines.append(folder / CURRENT, record) < MAX_FILE_BYTES:
        return folder / CURRENT
    return (folder / CURRENT).replace(folder / PREVIOUS)

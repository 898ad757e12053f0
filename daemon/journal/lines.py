"""Files of JSON lines that are only appended to, so that a crash can spoil the last line at worst."""

import json
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

FORMAT = 1

Record = dict[str, Any]


def stamp(fields: Record) -> Record:
    return {"v": FORMAT, "at": datetime.now().astimezone().isoformat(timespec="milliseconds"), **fields}


def append(path: Path, record: Record) -> int:
    """Returns the file's new size. It is opened each time, so it may be deleted or moved meanwhile."""
    line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if file.tell():
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # a torn line must not take this one with it
                line = b"\n" + line
        file.write(line)
        return file.tell()


def read(path: Path) -> Iterator[tuple[datetime, Record]]:
    """Every whole line of this format, and when it was written."""
    try:
        data = path.read_bytes()
    except OSError:
        return
    for line in data.splitlines():
        try:
            record = json.loads(line)
            if record.pop("v") == FORMAT:
                yield datetime.fromisoformat(record.pop("at")), record
        except (ValueError, KeyError, TypeError, AttributeError):
            continue

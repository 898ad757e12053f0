"""What the notes folder holds now."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path
from stat import S_ISREG

from versecue.engine.bible.reference import Passage
from versecue.engine.notes import is_notes, read_notes
from versecue.engine.problems import Problem, Unavailable

MOST_FILES = 20

Stamp = tuple[int, int]  # when the file was last saved or moved, in nanoseconds, and its size


@dataclass(frozen=True)
class Note:
    name: str
    stamp: Stamp
    passages: tuple[Passage, ...] = ()
    problem: Problem | None = None


class NotesFolder:
    def __init__(self, path: Path, keep_s: float, create: bool) -> None:
        self._path = path
        self._keep_s = keep_s
        self._create = create
        self._stamps: dict[str, Stamp] | None = None
        self._notes: dict[str, Note] = {}

    def look(self, now: float) -> list[Note]:
        """By name. A change counts once two looks agree, so a save in progress never empties the playlist."""
        stamps = self._list(now)
        if self._stamps in (None, stamps):
            self._notes = {name: self._read(name, stamps[name]) for name in sorted(stamps, key=str.casefold)}
        self._stamps = stamps
        return list(self._notes.values())

    def _list(self, now: float) -> dict[str, Stamp]:
        try:
            if self._create:
                self._path.mkdir(parents=True, exist_ok=True)
            paths = list(filter(is_notes, self._path.iterdir()))
        except OSError as error:
            raise Unavailable(
                f"The notes folder {self._path} cannot be opened: {error.strerror}.",
                "Create it, or correct notes.folder.",
            ) from error
        stamps = {}
        for path in paths:
            with contextlib.suppress(OSError):  # it has just gone
                # The time of change, because notes written weeks ago keep their time of writing when copied.
                status = path.stat()
                if S_ISREG(status.st_mode) and now - status.st_ctime < self._keep_s:
                    stamps[path.name] = (status.st_ctime_ns, status.st_size)
        return dict(sorted(stamps.items(), key=lambda item: item[1])[-MOST_FILES:])

    def _read(self, name: str, stamp: Stamp) -> Note:
        printable = name.encode(errors="replace").decode()
        known = self._notes.get(name, Note(printable, (0, 0)))
        if known.stamp == stamp:
            return known
        try:
            return Note(printable, stamp, tuple(read_notes(self._path / name)))
        except Problem as problem:
            return replace(known, stamp=stamp, problem=problem)  # its last good references stay

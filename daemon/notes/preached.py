"""Which notes have been preached from, so that the evening does not inherit the morning's."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from versecue.daemon.notes.folder import Note
from versecue.engine.atomic import replacing
from versecue.engine.bible.reference import Passage, Ref

SERMON_S = 3600
SHOWN_FOR_S = 10  # an operator who checks the playlist moves on sooner
SHARE = 1 / 3  # of their passages: one verse shown by chance at a midweek meeting is not the sermon


class _Saved(BaseModel):
    version: Literal[1] = 1
    preached_at: dict[str, float] = {}


class Preached:
    def __init__(self, path: Path, keep_s: float) -> None:
        self._path = path
        self._keep_s = keep_s
        self._live: Ref | None = None
        self._live_since = 0.0
        self._shown_at: dict[Passage, float] = {}
        self._saved = _Saved()
        with contextlib.suppress(OSError, ValidationError):  # without it, notes only last longer
            self._saved = _Saved.model_validate_json(path.read_bytes())

    def notice(self, live: Ref | None, notes: Sequence[Note], now: float) -> bool:
        """Whether this verse on screen completes the evidence for some notes."""
        if live != self._live:
            self._live, self._live_since = live, now
        if live is None or now - self._live_since < SHOWN_FOR_S:
            return False
        self._shown_at = {passage: at for passage, at in self._shown_at.items() if now - at < SERMON_S}
        self._shown_at |= {passage: now for note in notes for passage in note.passages if live in passage}
        before = self._saved.preached_at
        after = {_key(note): before.get(_key(note), now) for note in notes if self._is_preached(note)}
        self._saved = _Saved(preached_at=after)
        return after != before

    def is_over(self, note: Note, now: float) -> bool:
        return now - self._saved.preached_at.get(_key(note), now) >= self._keep_s

    def save(self) -> None:
        with contextlib.suppress(OSError), replacing(self._path) as file:  # a full disk costs no playlist
            file.write(self._saved.model_dump_json().encode())

    def _is_preached(self, note: Note) -> bool:
        passages = set(note.passages)
        shown = len(passages & self._shown_at.keys())
        return _key(note) in self._saved.preached_at or shown >= max(1, len(passages) * SHARE)


def _key(note: Note) -> str:
    """Saving the file again makes its notes new."""
    return f"{note.name} {note.stamp[0]}"

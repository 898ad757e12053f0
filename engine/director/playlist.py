"""The playlist: an ordered list that does not fade."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.problems import Problem

MOST_ADDED = 500


@dataclass(frozen=True)
class Playlist:
    notes: tuple[Passage, ...] = ()
    added: tuple[Passage, ...] = ()
    current: Passage | None = None

    @property
    def items(self) -> tuple[Passage, ...]:
        return tuple(dict.fromkeys((*self.notes, *self.added)))

    @property
    def at(self) -> int | None:
        items = self.items
        return items.index(self.current) if self.current in items else None

    def with_notes(self, notes: Sequence[Passage]) -> "Playlist":
        return replace(self, notes=tuple(notes))

    def with_added(self, passage: Passage) -> "Playlist":
        if passage in self.items:
            return self
        if len(self.added) >= MOST_ADDED:
            raise Problem(f"The playlist already holds {MOST_ADDED} verses.", "Empty it with clear_playlist.")
        return replace(self, added=(*self.added, passage))

    def stepped(self, by: int) -> "Playlist":
        """It starts at the first item and stops at the ends."""
        items, at = self.items, self.at
        if not items:
            return self
        return replace(self, current=items[0 if at is None else min(len(items) - 1, max(0, at + by))])

    def reached(self, ref: Ref) -> "Playlist":
        """Keep up with a verse that was shown some other way, so that `next` goes on from there."""
        if self.current and ref in self.current:
            return self
        items, at = self.items, self.at or 0
        return replace(
            self, current=next((each for each in items[at:] + items[:at] if ref in each), self.current)
        )

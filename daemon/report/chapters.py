"""Chapters by YouTube's rules: the first at 0:00, at least three, and none shorter than ten seconds."""

from dataclasses import dataclass
from itertools import groupby

from versecue.daemon.report.service import Service
from versecue.engine.bible.reference import Passage

FEWEST = 3
SHORTEST_S = 10
READING_PAUSE_S = 120  # a next verse that comes later than this is a new point, not the same reading
MOST_NAMED = 3


@dataclass(slots=True)
class Chapter:
    start_s: int
    passages: list[Passage]

    @property
    def title(self) -> str:
        labels = list(dict.fromkeys(passage.label for passage in self.passages))
        return "; ".join(labels[:MOST_NAMED]) + (" and more" if labels[MOST_NAMED:] else "") or "Start"


def chapters(service: Service) -> list[Chapter]:
    """One for each reading; or for each verse, when the readings alone are too few."""
    by_reading = _spaced(_readings(service), service.length_s)
    by_verse = _spaced([(s.start_s, Passage(s.ref, s.ref)) for s in service.showings], service.length_s)
    return by_verse if len(by_reading) < FEWEST <= len(by_verse) else by_reading


def _readings(service: Service) -> list[tuple[float, Passage]]:
    readings: list[tuple[float, Passage]] = []
    previous_s = 0.0
    for showing in service.showings:
        start_s, passage = showing.start_s, Passage(showing.ref, showing.ref)
        if readings and showing.start_s - previous_s <= READING_PAUSE_S:
            so_far = readings[-1][1]
            if showing.ref in so_far or showing.ref == so_far.last.step(1):
                start_s, passage = readings.pop()[0], Passage(so_far.first, max(so_far.last, showing.ref))
        readings.append((start_s, passage))
        previous_s = showing.start_s
    return readings


def _spaced(passages: list[tuple[float, Passage]], length_s: float) -> list[Chapter]:
    found = [Chapter(0, [])]
    for start_s, passage in passages:
        if int(start_s) - found[-1].start_s >= SHORTEST_S and length_s - int(start_s) >= SHORTEST_S:
            found.append(Chapter(int(start_s), []))
        found[-1].passages.append(passage)
    return [next(same) for _, same in groupby(found, lambda chapter: chapter.title)]

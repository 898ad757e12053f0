"""What was on the screen and for how long, from the journal or from a replay's events."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from versecue.daemon.journal import Entry
from versecue.engine.bible.reference import Ref
from versecue.engine.events import Clear, Event, Live
from versecue.engine.problems import Problem

UNKNOWN_STAY_S = 60.0  # for a verse whose leaving was not recorded
LONGEST_LULL = timedelta(hours=3)  # more than this between two entries parts two services
LONGEST_PRELUDE = timedelta(hours=1)  # a start or reset this soon before the first verse began the service


@dataclass(frozen=True, slots=True)
class Showing:
    start_s: float
    end_s: float
    ref: Ref
    text: str
    translation: str
    by: str


@dataclass(frozen=True, slots=True)
class Service:
    title: str
    showings: tuple[Showing, ...]
    length_s: float
    began: datetime | None = None  # a recording has no time of day

    def counted_from(self, start: time) -> "Service":
        """With times that fit a video begun at that time of day. What had left the screen by then goes."""
        assert self.began
        that_day = datetime.combine(self.began.date(), start, self.began.tzinfo)
        late_s = ((that_day - self.began).total_seconds() + 43200) % 86400 - 43200  # the nearest such time
        showings = tuple(
            replace(each, start_s=max(each.start_s - late_s, 0), end_s=each.end_s - late_s)
            for each in self.showings
            if each.end_s > late_s
        )
        if not showings:
            raise Problem(f"No verse was shown after {start}.", "Give --start on the 24-hour clock.")
        return Service(self.title, showings, self.length_s - late_s, self.began + timedelta(seconds=late_s))


def recorded_service(name: str, events: Iterable[Event], length_s: float) -> Service:
    changes = [event for event in events if isinstance(event, Live | Clear)]
    return Service(name, _showings(changes, length_s), length_s)


def journal_services(entries: Iterable[Entry]) -> list[Service]:
    """Newest first. One in which no verse was shown does not count."""
    return [service for run in _runs(entries) if (service := _service(run))][::-1]


def choose(services: Sequence[Service], which: str) -> Service:
    """By its number in the list, or by its date."""
    cure = "See which there are with: versecue report --list"
    if which.isdecimal() and len(which) < 8:
        if not 1 <= int(which) <= len(services):
            raise Problem(f"There is no service number {which}.", cure)
        return services[int(which) - 1]
    try:
        day = date.fromisoformat(which)
    except ValueError:
        raise Problem(f'"{which}" is neither a number nor a date like 2026-04-05.', cure) from None
    numbers = [number for number, each in enumerate(services, 1) if each.began and each.began.date() == day]
    if len(numbers) > 1:
        choices = " or ".join(f"--service {n} ({services[n - 1].began:%H:%M})" for n in reversed(numbers))
        raise Problem(f"There were {len(numbers)} services on {day}.", f"Choose {choices}.")
    if not numbers:
        raise Problem(f"No verse was shown on {day}.", cure)
    return services[numbers[0] - 1]


def _runs(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    run: list[Entry] = []
    for entry in entries:
        if entry.event == "transcript":
            continue
        if run and (entry.event == "reset" or abs(entry.at - run[-1].at) > LONGEST_LULL):
            yield run
            run = []
        run.append(entry)
    yield run


def _service(run: list[Entry]) -> Service | None:
    first = next((place for place, entry in enumerate(run) if entry.event == "live"), None)
    if first is None:
        return None
    openings = [entry.at for entry in run[:first] if entry.event in ("start", "reset")]
    began = openings[-1] if openings and run[first].at - openings[-1] <= LONGEST_PRELUDE else run[first].at
    changes: list[Live | Clear] = []
    t = 0.0
    for entry in run[first:]:
        t = max(t, (entry.at - began).total_seconds())  # the clock may have been set back
        if entry.event in ("clear", "stop"):
            changes.append(Clear(t, entry.event))
        elif entry.event == "live":
            with suppress(KeyError, ValueError):  # a damaged line costs one verse, not the report
                ref, text, translation, by = (
                    str(entry.fields[k]) for k in ("ref", "text", "translation", "by")
                )
                changes.append(Live(t, Ref.from_osis(ref), text, translation, by, ""))
    if not (showings := _showings(changes, t + UNKNOWN_STAY_S)):
        return None
    title = f"{began:%A} {began.day} {began:%B %Y, %H:%M}"
    return Service(title, showings, max(t, showings[-1].end_s), began)


def _showings(changes: Sequence[Live | Clear], length_s: float) -> tuple[Showing, ...]:
    showings: list[Showing] = []
    for change, end_s in zip(changes, [*(change.t for change in changes[1:]), length_s], strict=False):
        if isinstance(change, Clear):
            continue
        last = showings[-1] if showings else None
        if last and (last.end_s, last.ref, last.translation) == (change.t, change.ref, change.translation):
            showings[-1] = replace(last, end_s=end_s)
        else:
            end_s = max(end_s, change.t)
            showings.append(Showing(change.t, end_s, change.ref, change.text, change.translation, change.by))
    return tuple(showings)

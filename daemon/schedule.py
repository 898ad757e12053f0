"""The week: when speech may show verses by itself, and when a service is over."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from pydantic import Field, field_validator

from versecue.engine.section import Section

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY_MIN = 24 * 60
WEEK_MIN = 7 * DAY_MIN
TIME = r"([01]?\d|2[0-4])[:.]([0-5]\d)"
SLOT = re.compile(rf"([a-z]{{3,9}}?)s?,?\s+{TIME}\s*[-–]\s*{TIME}")


@dataclass(frozen=True)
class Slot:
    """A stretch of each week, in local time. It may run past midnight."""

    start_min: int  # from Monday 00:00
    length_min: int

    @classmethod
    def parse(cls, text: str) -> "Slot":
        found = SLOT.fullmatch(text.strip().lower())
        days = [number for number, day in enumerate(DAYS) if found and day.startswith(found[1])]
        if not found or not days:
            raise ValueError(f'"{text[:40]}" is not a day with 24-hour times, like "Sun 09:00-12:30".')
        start, end = (int(found[group]) * 60 + int(found[group + 1]) for group in (2, 4))
        return cls(days[0] * DAY_MIN + start, (end - start) % DAY_MIN or DAY_MIN)

    def __contains__(self, moment: datetime) -> bool:
        minute = moment.weekday() * DAY_MIN + moment.hour * 60 + moment.minute
        return (minute - self.start_min) % WEEK_MIN < self.length_min


class ScheduleSettings(Section):
    times: tuple[str, ...] = Field(
        (),
        description="When speech may show verses by itself, in local time; empty is always",
        examples=[["Sun 09:00-12:30", "Wed 19:00-20:30"]],
    )
    reset_after_s: float = Field(
        1800, ge=0, description="This long without a word or a command ends the service; 0 never does"
    )
    resume_within_s: float = Field(
        600, ge=0, description="After a longer stop than this, VerseCue starts with a clear screen"
    )

    @field_validator("times")
    @classmethod
    def _readable(cls, times: tuple[str, ...]) -> tuple[str, ...]:
        for text in times:
            Slot.parse(text)
        return times


def restraint_at(moment: datetime, times: Iterable[str]) -> str | None:
    """Why speech may only suggest at this moment, if that is so."""
    slots = [Slot.parse(text) for text in times]
    return None if not slots or any(moment in slot for slot in slots) else "outside the weekly schedule"

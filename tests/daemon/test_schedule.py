from datetime import datetime

import pytest

from versecue.daemon.schedule import Slot, restraint_at

SUNDAY = "2026-03-01"
MONDAY = "2026-03-02"


@pytest.mark.parametrize(
    ("times", "moment", "allowed"),
    [
        ([], f"{MONDAY} 03:00", True),
        (["Sun 09:00-12:30"], f"{SUNDAY} 08:59", False),
        (["Sun 09:00-12:30"], f"{SUNDAY} 09:00", True),
        (["Sun 09:00-12:30"], f"{SUNDAY} 12:29", True),
        (["Sun 09:00-12:30"], f"{SUNDAY} 12:30", False),
        (["Sun 09:00-12:30"], f"{MONDAY} 10:00", False),
        (["Sun 09:00-12:30", "Mon 9:30-11:00"], f"{MONDAY} 10:00", True),
        (["Sun 23:00-01:00"], f"{MONDAY} 00:30", True),
        (["Sun 23:00-01:00"], f"{SUNDAY} 00:30", False),
        (["Sun 00:00-24:00"], f"{SUNDAY} 23:59", True),
        (["Sun 00:00-24:00"], f"{MONDAY} 00:00", False),
    ],
)
def test_speech_is_restrained_outside_the_times(times, moment, allowed):
    assert (restraint_at(datetime.fromisoformat(moment), times) is None) == allowed


@pytest.mark.parametrize("text", ["Tuesday 9:00-12:30", "tues 09.00 – 12.30", " TUESDAYS, 9:00 - 12:30 "])
def test_times_are_read_as_people_write_them(text):
    assert Slot.parse(text) == Slot(start_min=(24 + 9) * 60, length_min=210)


@pytest.mark.parametrize("text", ["", "Sun", "9:00-12:00", "Son 9:00-12:00", "Sun 9:00-25:00", "Sun 9am-1pm"])
def test_unreadable_times_are_refused_with_an_example(text):
    with pytest.raises(ValueError, match="Sun 09:00-12:30"):
        Slot.parse(text)

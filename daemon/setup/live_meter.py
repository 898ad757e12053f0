"""A level meter for every channel, so that the pulpit's can be found by speaking into it."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import aclosing

from rich.columns import Columns
from rich.control import Control
from rich.live import Live
from rich.text import Text

from versecue.daemon.checkup.sound import CLIPPING_DB, FAINT_DB
from versecue.daemon.listening.desk import Level, meter
from versecue.integrations.common.following import race

FRAME_S = 0.1
BAR_CELLS = 12
QUIETEST_DB = -60.0
PAIR_DB = 3.0  # channels this close to the loudest carry the same voice


async def watch_levels(device: str) -> list[Level]:
    """Until Enter is pressed. Gives the highest levels of each channel."""
    highest: list[Level] = []

    async def show(live: Live) -> None:
        async with aclosing(meter(device, FRAME_S)) as readings:
            async for levels in readings:
                highest[:] = map(_higher, levels, highest or levels)
                bars = [_bar(channel, level) for channel, level in enumerate(levels, 1)]
                live.update(Columns(bars, padding=(0, 2), column_first=True), refresh=True)

    async def until_enter(live: Live) -> None:
        await enter_pressed()
        live.console.control(Control.move(y=-1))  # its echo has moved the cursor under the meter

    with Live(auto_refresh=False, redirect_stdout=False, transient=True) as live:
        await race(show(live), until_enter(live))
    return highest


def liveliest(levels: Sequence[Level]) -> list[int]:
    """The channel that had the most sound, or its stereo pair. None if all were quiet."""
    heard = {channel: level.mean_db for channel, level in enumerate(levels, 1) if level.peak_db >= FAINT_DB}
    return [channel for channel, mean in heard.items() if mean >= max(heard.values()) - PAIR_DB][:2]


async def enter_pressed() -> None:
    loop, pressed = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, pressed.set)
    try:
        await pressed.wait()
    finally:
        loop.remove_reader(sys.stdin)
    sys.stdin.readline()


def _higher(first: Level, second: Level) -> Level:
    return Level(max(first.mean_db, second.mean_db), max(first.peak_db, second.peak_db))


def _bar(channel: int, level: Level) -> Text:
    """Narrow, so that a desk's 32 channels fit a small terminal."""
    lit = round(BAR_CELLS * max(0.0, 1 - level.peak_db / QUIETEST_DB))
    bar = ("█" * lit, "red" if level.peak_db >= CLIPPING_DB else "green")
    return Text.assemble(f"{channel:>2} ", bar, ("·" * (BAR_CELLS - lit), "dim"), f"{level.peak_db:5.0f} dB")

"""The passing of time: the pipeline's ticks, the schedule, the end of a service, and the watchdog."""

import asyncio
import logging
from collections.abc import Callable
from datetime import datetime

from versecue.daemon.hub import Hub, HubLink, Witness
from versecue.daemon.schedule import ScheduleSettings, restraint_at
from versecue.engine.commands import Command
from versecue.engine.speech.heard import Heard

log = logging.getLogger(__name__)

TICK_S = 0.1


async def keep_time(hub: Hub, after_tick: Callable[[], None] = lambda: None) -> None:
    while True:
        hub.publish(hub.pipeline.tick(hub.now(), hub.backlog_s))
        after_tick()
        await asyncio.sleep(TICK_S)


class Week(Witness):
    """Keeps speech to its hours, and the evening from inheriting the morning."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._restraint: str | None = None
        self._active_at: float | None = hub.now()  # None between services

    def tick(self, settings: ScheduleSettings, moment: datetime) -> None:
        if (restraint := restraint_at(moment, settings.times)) != self._restraint:
            self._restraint = restraint
            HubLink(self._hub, "schedule").restrain(restraint)
            log.info("Speech may %s.", f"only suggest: {restraint}" if restraint else "show verses")
        if self._active_at is not None and 0 < settings.reset_after_s < self._hub.now() - self._active_at:
            log.info("Nothing has happened for a long time, so the service is over.")
            self._hub.command(Command("reset"))

    def heard(self, heard: Heard, delay_s: float | None, detecting_s: float) -> None:
        if heard.settled:
            self._active_at = self._hub.now()

    def commanded(self, command: Command) -> None:
        self._active_at = None if command.name == "reset" else self._hub.now()

"""The daemon from start to stop: everything is wired here, and stopped in reverse."""

import asyncio
import logging
import os
import signal
import threading
from contextlib import suppress
from datetime import datetime
from functools import partial

from versecue.daemon import bibles
from versecue.daemon.hub import Hub
from versecue.daemon.journal.recorder import Recorder
from versecue.daemon.monitoring.logs import Narrator
from versecue.daemon.monitoring.metrics import Metrics
from versecue.daemon.monitoring.notify import Notifier
from versecue.daemon.parts import Plan, Source
from versecue.daemon.places import Places
from versecue.daemon.pulse import Week, keep_time
from versecue.daemon.settings import Settings
from versecue.daemon.settings.reload import SettingsFile
from versecue.daemon.supervise import Part, Supervisor
from versecue.daemon.threads import full_pool
from versecue.daemon.web.links import local_links
from versecue.engine.bible.library import Library
from versecue.engine.pipeline import Pipeline
from versecue.integrations.link import Health

log = logging.getLogger(__name__)

CONCORDANCE_PATIENCE_S = 5.0  # ample to load one; to build one takes longer, and the buttons cannot wait
SURFACES_PATIENCE_S = 5.0
STOP_DEADLINE_S = 2.5
STDERR = 2


class Daemon:
    def __init__(self, places: Places, source: Source) -> None:
        """Raises `Problem` if there are no settings to run with."""
        self._file = SettingsFile(places)
        self._notifier = Notifier()
        settings = self._file.settings
        library = Library.load(places.cache, places.bibles)
        self.hub = hub = Hub(Pipeline(library, settings.detection, settings.display))
        self._week = Week(hub)
        metrics = Metrics(hub)
        self._recorder = Recorder(hub, places.journal, settings)
        self._supervisor = Supervisor(hub)
        self._plan = Plan(hub, places, source, metrics.render)
        self._pulse = {"pipeline": Part(partial(keep_time, hub, self._after_tick))}
        self._recorder.start()
        hub.witnesses += [self._week, metrics, Narrator()]

    async def run(self) -> None:
        """Until SIGTERM or SIGINT."""
        loop = asyncio.get_running_loop()
        loop.set_default_executor(full_pool())
        serving = asyncio.create_task(self._serve())
        in_terminal = os.isatty(STDERR)

        def stop(*_: object) -> None:
            _end_process_after(STOP_DEADLINE_S)
            loop.call_soon_threadsafe(serving.cancel)

        def hung_up() -> None:
            if in_terminal and not os.isatty(STDERR):  # its window was closed: do not listen on unseen
                stop()
            else:
                self._file.request_reload()

        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, stop)  # not through the loop, which may be what has hung
        loop.add_signal_handler(signal.SIGHUP, hung_up)
        try:
            with suppress(asyncio.CancelledError):
                await serving
        finally:
            self._notifier.stopping()
            await self._supervisor.apply({})
            self._recorder.stop()
            log.info("Stopped.")

    async def _serve(self) -> None:
        hub, settings = self.hub, self._file.settings
        # The surfaces wait, so that the first sentence is fully understood and `next` has its playlist.
        await self._supervisor.apply(self._plan.before_surfaces(settings) | self._pulse)
        await hub.started(bibles.HEALTH, "notes", patience_s=CONCORDANCE_PATIENCE_S)
        await self._run_parts(settings)
        await hub.started("socket", "http", patience_s=SURFACES_PATIENCE_S)
        self._notifier.ready()
        if hub.healths.get("http") == Health("ready") and (links := local_links(settings.http)):
            log.info("The operator's page is %s and the overlay is %s", links["operator"], links["overlay"])
        await asyncio.Future()

    async def _run_parts(self, settings: Settings) -> None:
        own = self._pulse | {"settings": Part(self._follow_settings)}
        await self._supervisor.apply(own | self._plan.everything(settings))

    async def _follow_settings(self) -> None:
        hub = self.hub
        self._report_settings()  # before any surface can be asked, not at the next tick
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._file.watch())
            async for settings in self._file.reloads():
                hub.publish(hub.pipeline.configure(settings.detection, settings.display, hub.now()))
                self._recorder.configure(settings)
                self._report_settings()
                await self._run_parts(settings)

    def _report_settings(self) -> None:
        self.hub.report("settings", self._file.health(self.hub.pipeline.library))

    def _after_tick(self) -> None:
        """Reached only while the loop turns and the pipeline answers, which is what the watchdog is for."""
        self.hub.report("pipeline", Health("ready"))
        self._report_settings()
        self._week.tick(self._file.settings.schedule, datetime.now())
        self._recorder.tick()
        self._notifier.alive(self.hub.now(), self.hub.healths)


def _end_process_after(seconds: float) -> None:
    """Whatever hangs: the journal already has all that was acknowledged."""
    timer = threading.Timer(seconds, os._exit, [0])
    timer.daemon = True
    timer.start()

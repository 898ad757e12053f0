"""Running some of the daemon's parts for a moment, to see how they fare.

Never do it beside a running daemon: an output begins by clearing its screen.
"""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from versecue.daemon.hub import Hub
from versecue.daemon.parts import Plan
from versecue.daemon.places import Places
from versecue.daemon.settings import Settings
from versecue.daemon.supervise import Supervisor
from versecue.engine.bible.library import Library
from versecue.engine.commands import Command
from versecue.engine.pipeline import Pipeline
from versecue.integrations.link import Health

SAMPLE = "John 3:16"
PATIENCE_S = 12.0
SETTLE_S = 2.0  # an output first says that it is connected, and only then whether anything is amiss
SILENT = Health("retrying", "It did not answer in time.", "Check that it is on, and its host and port.")


@asynccontextmanager
async def trial(
    names: Collection[str], settings: Settings, places: Places, library: Library, show_sample: bool = False
) -> AsyncIterator[dict[str, Health]]:
    """Gives the health of these parts. The sample verse stays up until the block ends."""
    hub = Hub(Pipeline(library, settings.detection, settings.display))
    if show_sample:
        hub.command(Command("goto", SAMPLE))
    parts = Plan(hub, places, source=None, metrics=bytes).everything(settings)
    supervisor = Supervisor(hub)
    try:
        await supervisor.apply({name: parts[name] for name in names})
        await hub.started(*names, patience_s=PATIENCE_S)
        await asyncio.sleep(SETTLE_S)
        settled = {name: health for name, health in hub.healths.items() if health.state != "starting"}
        yield {name: settled.get(name, SILENT) for name in names}
    finally:
        await supervisor.apply({})

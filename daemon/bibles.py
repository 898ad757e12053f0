"""Gives the pipeline its translations and their concordance, and again after each import or removal."""

from functools import partial

from versecue.daemon.hub import Hub
from versecue.daemon.places import Places
from versecue.daemon.threads import in_thread
from versecue.engine.bible.library import Library
from versecue.engine.detection.concordance import Concordance
from versecue.integrations.common.watching import changes
from versecue.integrations.link import Health

HEALTH = "bibles"


async def keep_current(hub: Hub, places: Places) -> None:
    """One attempt. While it builds, the translations that were there go on working."""
    library = hub.pipeline.library
    await _index(hub, library, places)
    async for _ in changes(places.bibles):
        found = await in_thread(partial(Library.load, places.cache, places.bibles))
        if _editions(found) != _editions(library):
            await _index(hub, found, places)
            library = found
        hub.report(HEALTH, _health(found))


async def _index(hub: Hub, library: Library, places: Places) -> None:
    hub.report(HEALTH, Health("starting", "Indexing the words of the Bibles."))
    concordance = await in_thread(partial(Concordance.load, library, places.cache))
    hub.publish(hub.pipeline.use_library(library, concordance, hub.now()))
    hub.report(HEALTH, _health(library))


def _editions(library: Library) -> list[tuple[object, ...]]:
    return [
        (each.name, each.title, each.language, each.copyright, each.digest) for each in library.translations
    ]


def _health(library: Library) -> Health:
    if not library.problems:
        return Health("ready")
    return Health("warning", " ".join(each.cause for each in library.problems), library.problems[0].cure)

"""Every check, in the order in which one fault explains the next."""

import asyncio
import shutil
import tempfile
from collections.abc import Iterator

from versecue.daemon.checkup import models
from versecue.daemon.checkup.findings import Finding, failure, has_failed
from versecue.daemon.checkup.sound import check_sound
from versecue.daemon.checkup.trial import trial
from versecue.daemon.home_lock import is_claimed
from versecue.daemon.local_socket.client import call
from versecue.daemon.places import Places
from versecue.daemon.settings import Settings, load_settings
from versecue.engine.bible.library import Library
from versecue.engine.problems import Problem
from versecue.integrations.link import Health

LOW_DISK_MB = 200


def examine(places: Places) -> Iterator[Finding]:
    try:
        settings = load_settings(places.settings_file)
    except Problem as problem:
        yield "settings", failure(problem)  # any other finding would be about settings that nobody chose
        return
    exists = places.settings_file.exists()
    yield "settings", Health("ready", f"{places.settings_file} is valid." if exists else "The defaults.")
    yield "disk", _check_disk(places)
    library = Library.load(places.cache, places.bibles)
    yield "bibles", _check_bibles(settings, library)
    if is_claimed(places):
        yield from _examine_running(settings, places)
    else:
        yield from _examine_idle(settings, places, library)


def _examine_idle(settings: Settings, places: Places, library: Library) -> Iterator[Finding]:
    async def try_parts() -> dict[str, Health]:
        async with trial(["http", "socket", *settings.integrations], settings, places, library) as healths:
            return healths

    yield "daemon", Health("off", "It is not running, so each part is tried here.")
    yield "audio", asyncio.run(check_sound(settings.audio))
    yield "speech", (model := models.check_speech_model(settings.speech, places.cache))
    if not model.faulty:
        yield "pace", models.check_pace(settings.speech, places.cache)
    yield "semantic", models.check_meaning(settings.semantic, library, places.cache)
    yield from asyncio.run(try_parts()).items()


def _examine_running(settings: Settings, places: Places) -> Iterator[Finding]:
    """A service may be under way, so nothing is sent to a screen and no model is timed."""
    try:
        reported = call(places.socket, "status")["integrations"]
    except Problem:
        cure = "Give it a moment if it is starting. Otherwise read its log, and restart it."
        yield "daemon", Health("blocked", f"It is running, but does not answer at {places.socket}.", cure)
        return
    healths = {name: Health(**health) for name, health in reported.items()}
    yield "daemon", Health("ready", "It is running, and the rest is its own report.")
    if "audio" in healths and healths["audio"].state == "ready":
        # Where the daemon has the device to itself, the level cannot be measured from here.
        level = asyncio.run(check_sound(settings.audio))
        yield "audio", healths["audio"] if has_failed(level) else level
        del healths["audio"]
    for name, health in healths.items():
        if health.faulty or name not in ("settings", "bibles"):
            yield name, health


def _check_disk(places: Places) -> Health:
    for folder in (places.state, places.cache):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            free_mb = shutil.disk_usage(folder).free // 2**20
        except OSError as error:
            cause = f"Nothing can be saved in {folder}: {error.strerror}."
            return Health("warning", cause, "Check its permissions, and that the disk is not full.")
        if free_mb < LOW_DISK_MB:
            return Health("warning", f"Only {free_mb} MB is free in {folder}.", "Free some disk space.")
    return Health("ready", "There is room for the journal and the models.")


def _check_bibles(settings: Settings, library: Library) -> Health:
    try:
        for name in filter(None, (settings.display.translation, settings.display.second_translation)):
            library.get(name)
    except Problem as problem:
        return failure(problem)
    if library.problems:
        return Health("warning", library.problems[0].cause, library.problems[0].cure)
    return Health("ready", f"{', '.join(each.name for each in library.translations)}.")

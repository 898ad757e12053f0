"""Sermon notes dropped in a folder become the playlist, until they expire."""

import asyncio
import time
from functools import partial
from pathlib import Path

from pydantic import Field

from versecue.daemon.hub import Hub
from versecue.daemon.notes.folder import NotesFolder
from versecue.daemon.notes.preached import Preached
from versecue.daemon.threads import in_thread
from versecue.engine.bible.reference import Passage
from versecue.engine.section import Section
from versecue.integrations.link import Health

# Looking needs no file events, which network shares and synced folders do not send.
LOOK_EVERY_S = 0.5


class NotesSettings(Section):
    folder: Path | None = Field(
        None,
        description="The folder watched for sermon notes, in place of notes/ in the data folder",
        examples=["~/Documents/Sermons"],
    )
    keep_days: float = Field(6, gt=0, description="Notes expire this long after they were put there or saved")
    keep_preached_h: float = Field(5, gt=0, description="They expire this long after they were preached from")


async def run(settings: NotesSettings, hub: Hub, default_folder: Path) -> None:
    path = settings.folder or default_folder
    folder = NotesFolder(path, settings.keep_days * 86400, create=not settings.folder)
    preached = await in_thread(
        partial(Preached, default_folder / ".preached.json", settings.keep_preached_h * 3600)
    )
    playlist: list[Passage] | None = None
    while True:
        now = time.time()
        notes = await in_thread(partial(folder.look, now))
        if preached.notice(hub.state.live.ref if hub.state.live else None, notes, now):
            await in_thread(preached.save)
        current = [note for note in notes if not preached.is_over(note, now)]
        if (passages := [passage for note in current for passage in note.passages]) != playlist:
            playlist = passages
            hub.publish(hub.pipeline.use_notes(playlist, hub.now()))
        if problem := next((note.problem for note in current if note.problem), None):
            hub.report("notes", Health("warning", problem.cause, problem.cure))
        else:
            names = ", ".join(note.name for note in current)
            hub.report(
                "notes", Health("ready", f"Using {names}." if names else f"No current notes in {path}.")
            )
        await asyncio.sleep(LOOK_EVERY_S)

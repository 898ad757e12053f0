"""Decides what goes into the journal, and brings the pipeline back from it."""

import logging
import time
from pathlib import Path

from versecue.daemon.hub import Hub, Witness
from versecue.daemon.journal.checkpoints import last_checkpoint
from versecue.daemon.journal.history import History
from versecue.daemon.journal.lines import Record, stamp
from versecue.daemon.journal.writer import Writer
from versecue.daemon.settings import Settings
from versecue.engine.commands import Command
from versecue.engine.events import Clear, Event, Live, Transcript, event_json
from versecue.engine.settings import DetectionSettings, DisplaySettings

log = logging.getLogger(__name__)

MIN_GAP_S = 0.05  # between checkpoints that nobody waits for
HEARTBEAT_S = 30.0  # the last checkpoint's time says how long we were stopped


class Recorder(Witness):
    def __init__(self, hub: Hub, folder: Path, settings: Settings) -> None:
        self._hub = hub
        self._folder = folder
        self._settings = settings
        self._history = History(folder, settings.journal.keep_days)
        self._writer = Writer(folder, self._history)
        self._changed = True
        self._saved_at = 0.0

    def start(self) -> None:
        """Resume the service that was under way, if any, and begin recording."""
        checkpoint = last_checkpoint(self._folder)
        resumed = checkpoint is not None and self._restore(checkpoint.fields)
        stale = checkpoint is not None and checkpoint.age_s > self._settings.schedule.resume_within_s
        if stale or not resumed:
            self._hub.command(Command("reset"))
        if stale:  # last week's muted microphone must not cost this week's service
            self._hub.command(Command("listen", True))
            self._hub.command(Command("show"))
            self._note({"event": "reset"})
        self._note({"event": "start"})
        if slide := self._hub.state.live:
            log.info("Back at %s, as before the stop.", slide.ref.label)
        self._hub.publish([])
        self._hub.witnesses.append(self)

    def stop(self) -> None:
        self._hub.witnesses.remove(self)
        self._note({"event": "stop"})
        self._save()
        self._writer.close()

    def configure(self, settings: Settings) -> None:
        self._settings = settings
        self._history.keep_days = settings.journal.keep_days
        self._save()

    def tick(self) -> None:
        # By the wall clock, so that a leap of it is recorded at once, and is not taken for a long stop.
        if self._changed or abs(time.time() - self._saved_at) > HEARTBEAT_S:
            self._save()
        self._hub.report("journal", self._writer.health)

    def published(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Live | Clear) or (
                isinstance(event, Transcript) and event.final and self._settings.journal.transcript
            ):
                self._note({key: value for key, value in event_json(event).items() if key != "t"})
        if not events or not all(isinstance(event, Transcript) for event in events):
            self._save_soon()

    def commanded(self, command: Command) -> None:
        if command.name == "reset":
            self._note({"event": "reset"})
        self._changed = True

    async def acknowledging(self) -> None:
        self._save()
        await self._writer.caught_up()

    def _note(self, fields: Record) -> None:
        self._writer.add_entry(stamp(fields))

    def _save_soon(self) -> None:
        self._changed = True
        if abs(time.time() - self._saved_at) > MIN_GAP_S:
            self._save()

    def _save(self) -> None:
        self._changed, self._saved_at = False, time.time()
        fields = {
            "pipeline": self._hub.pipeline.save(self._hub.now()),
            "detection": self._settings.detection.model_dump(exclude_defaults=True),
            "display": self._settings.display.model_dump(exclude_defaults=True),
        }
        self._writer.set_checkpoint(stamp(fields))

    def _restore(self, fields: Record) -> bool:
        """As if the settings had been edited just after the checkpoint, so that an edit beats it."""
        pipeline, t = self._hub.pipeline, self._hub.now()
        try:
            pipeline.configure(
                DetectionSettings(**fields["detection"]), DisplaySettings(**fields["display"]), t
            )
            pipeline.restore(fields["pipeline"], t)
        except Exception as error:  # whatever is in the file, the service must start
            log.warning("The saved state is unusable (%.80r). Starting with a clear screen.", error)
            return False
        finally:
            pipeline.configure(self._settings.detection, self._settings.display, t)
        return True

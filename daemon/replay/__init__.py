"""A recording through the daemon's pipeline, on the recording's own clock: the same events each time."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from versecue.daemon.places import Places
from versecue.daemon.progress_bars import progress_on_stderr
from versecue.daemon.pulse import TICK_S
from versecue.daemon.settings import Settings
from versecue.engine.bible.library import Library
from versecue.engine.commands import Command
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.paraphrase import NEIGHBOURS
from versecue.engine.events import Event
from versecue.engine.meaning.index import MeaningIndex, prepare_index
from versecue.engine.pipeline import Pipeline
from versecue.engine.speech.heard import Heard
from versecue.engine.transcripts import hear_transcript, is_transcript

FINE_TICKS = 1200  # after two minutes without a word, each tick is a hundredth of the gap so far


class Replayer:
    """Loads each model once, when the first file needs it."""

    def __init__(self, settings: Settings, places: Places) -> None:
        self.settings = settings
        self.places = places
        self.length_s = 0.0  # of the file last played to its end

    @cached_property
    def _library(self) -> Library:
        return Library.load(self.places.cache, self.places.bibles)

    @cached_property
    def _concordance(self) -> Concordance:
        return Concordance.load(self._library, self.places.cache)

    @cached_property
    def _meaning(self) -> MeaningIndex | None:
        if not self.settings.semantic.enabled:
            return None
        with progress_on_stderr() as progress:
            return prepare_index(self.settings.semantic, self._library, self.places.cache, progress)

    def fresh_pipeline(self) -> Pipeline:
        pipeline = Pipeline(self._library, self.settings.detection, self.settings.display)
        pipeline.use_library(self._library, self._concordance, 0.0)
        return pipeline

    def prepare_for_audio(self, path: Path) -> None:
        from versecue.engine.speech.models import prepare_model
        from versecue.engine.speech.recording import check_recording

        check_recording(path)
        with progress_on_stderr() as progress:
            prepare_model(self.settings.speech, self.places.cache, progress)

    def events(self, path: Path) -> Iterator[Event]:
        if is_transcript(path):
            steps = hear_transcript(path)
            return self._play(self.fresh_pipeline(), steps)
        from versecue.engine.speech.recording import hear_recording

        self.prepare_for_audio(path)
        pipeline = self.fresh_pipeline()
        steps = hear_recording(path, self.settings.speech, self.places.cache, pipeline.expectation)
        return self._play(pipeline, steps)

    def _play(self, pipeline: Pipeline, steps: Iterable[Heard]) -> Iterator[Event]:
        meaning, reset_after_s = self._meaning, self.settings.schedule.reset_after_s
        t = 0.0
        spoke_at: float | None = None
        for heard in steps:
            for moment in ticks_between(t, heard.t):
                yield from pipeline.tick(moment)
                if spoke_at is not None and 0 < reset_after_s < moment - spoke_at:
                    spoke_at = None
                    yield from pipeline.command(Command("reset"), moment)
            t = heard.t
            spoke_at = t if heard.settled else spoke_at
            yield from pipeline.hear(heard)
            while meaning and (query := pipeline.meaning_query()):
                yield from pipeline.hear_meaning(query, meaning.likeness(query, NEIGHBOURS), t)
        self.length_s = t
        yield from pipeline.finish(t)


def ticks_between(after: float, until: float) -> Iterator[float]:
    first = tick = int(round(after / TICK_S, 6)) + 1
    while (moment := round(tick * TICK_S, 6)) <= until:
        yield moment
        tick += 1 if tick - first < FINE_TICKS else (tick - first) // 100

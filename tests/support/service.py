"""A service told as a story: words at a preacher's pace, buttons, and time passing."""

from versecue.engine.commands import parse_command
from versecue.engine.events import Detection, Live
from versecue.engine.pipeline import Pipeline
from versecue.engine.settings import DetectionSettings, DisplaySettings
from versecue.engine.speech.heard import Heard

WORD_S, BREATH_S, TICK_S = 0.4, 0.5, 0.1


class Service:
    def __init__(self, library, concordance, detection=None, **display):
        self.pipeline = Pipeline(library, DetectionSettings(**detection or {}), DisplaySettings(**display))
        self.t = 0.0
        self.events = self.pipeline.use_library(library, concordance, 0)

    @property
    def state(self):
        return self.pipeline.state

    @property
    def live(self):
        return self.state.showing and str(self.state.showing.ref)

    @property
    def queue(self):
        return [str(suggestion.ref) for suggestion in self.state.queue]

    @property
    def shown(self):
        return [str(event.ref) for event in self.events if isinstance(event, Live)]

    @property
    def detections(self):
        return [event for event in self.events if isinstance(event, Detection)]

    def say(self, *phrases, music=False):
        for phrase in phrases:
            words = [word for word in phrase.split() if word != "♪"]
            for count, word in enumerate(words, 1):
                self.wait(WORD_S)
                self.hear(word, pause=count == len(words), music=music or "♪" in phrase)
            self.wait(BREATH_S)

    def hear(self, settled="", tentative="", **more):
        self.events += self.pipeline.hear(
            Heard(self.t, tuple(settled.split()), tuple(tentative.split()), **more)
        )

    def wait(self, seconds, backlog_s=0.0):
        for _ in range(round(seconds / TICK_S)):
            self.t += TICK_S
            self.events += self.pipeline.tick(self.t, backlog_s)

    def press(self, name, value=None):
        self.events += self.pipeline.command(parse_command(name, value), self.t)

    def finish(self):
        self.events += self.pipeline.finish(self.t)

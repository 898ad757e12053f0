"""Words and commands in; state and events out. The daemon and `replay` both run this."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.commands import Command
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.detector import Detector, Findings
from versecue.engine.detection.merger import Merger
from versecue.engine.detection.proposal import Proposal
from versecue.engine.director import saving
from versecue.engine.director.director import Director
from versecue.engine.director.operator import obey
from versecue.engine.director.slides import installed
from versecue.engine.events import Clear, Detection, Event, Live, Queue
from versecue.engine.meaning.descriptions import Likeness
from versecue.engine.settings import DetectionSettings, DisplaySettings
from versecue.engine.speech.heard import Expectation, Heard
from versecue.engine.state import State

BEHIND_S = 1.0


class Pipeline:
    def __init__(
        self,
        library: Library,
        detection: DetectionSettings | None = None,
        display: DisplaySettings | None = None,
    ) -> None:
        self.concordance: Concordance | None = None  # quotation and following wait for it
        self.themes: Collection[str] | None = None  # any name will do until the pages say which exist
        self._detection = detection or DetectionSettings()
        display = display or DisplaySettings()
        self._director = Director(library, display, State(**_switches(library, self._detection, display)))
        self._detector = Detector(library, None, ())
        self._merger = Merger()
        self._restraints: dict[str, str] = {}
        self._announced = self.state
        self._heard_at = 0.0
        self._paused = False  # listening is off at the sound desk's word, not the operator's

    @property
    def state(self) -> State:
        return self._director.state

    @property
    def library(self) -> Library:
        return self._director.library

    def hear(self, heard: Heard) -> list[Event]:
        self._heard_at = heard.t
        if not self.state.listening:
            return []
        return self._act(self._detector.hear(heard), heard.t)

    def tick(self, t: float, backlog_s: float = 0.0) -> list[Event]:
        """While sound waits to be recognised, a lack of words is no silence."""
        events = self._act(self._detector.tick(t), t) if backlog_s < BEHIND_S else []
        self._director.tick(t)
        return events + self._changes(t)

    def finish(self, t: float) -> list[Event]:
        """Settle open words and waiting decisions, and clear nothing."""
        return self._act(self._detector.finish(t), t)

    def expectation(self) -> Expectation:
        return self._detector.expectation(self._heard_at)

    def meaning_query(self) -> str | None:
        """The words to embed next, if any are due. Give their likeness to `hear_meaning`."""
        return self._detector.meaning_query()

    def hear_meaning(self, query: str, likeness: Likeness, t: float) -> list[Event]:
        return self._act(Findings(proposals=self._detector.hear_meaning(query, likeness, t)), t)

    def command(self, command: Command, t: float) -> list[Event]:
        director, detector, before = self._director, self._detector, self._director.cue
        if command.name == "reset":
            self._reset()
            return self._changes(t)
        obey(director, command, t, self.themes)
        self._paused &= command.name != "listen"
        if director.cue is not before or command.name == "clear":
            detector.overruled()
        if (cue := director.cue) and cue is not before:
            detector.context.move(cue.ref, t, cue.passage, asked=True)
        elif command.name in ("undo", "dismiss") and detector.context.place in director.vetoes.removed:
            self._return_to_screen()
        if not self.state.listening:
            detector.forget_words()
        return self._changes(t)

    def pause(self, paused: bool, t: float) -> list[Event]:
        """Stop listening for a while. Unlike `listen` it is never saved, and `listen` outranks it."""
        if not (self.state.listening if paused else self._paused):
            return []
        events = self.command(Command("listen", not paused), t)
        self._paused = paused
        return events

    def restrain(self, source: str, reason: str | None, t: float) -> list[Event]:
        """While any source gives a reason, speech only suggests."""
        self._restraints = {name: why for name, why in (self._restraints | {source: reason}).items() if why}
        self._director.set(restraints=tuple(self._restraints.values()))
        return self._changes(t)

    def use_notes(self, notes: Sequence[Passage], t: float) -> list[Event]:
        self._detector.context.notes = tuple(notes)
        self._director.playlist = self._director.playlist.with_notes(notes)
        return self._redrawn(t)

    def use_library(self, library: Library, concordance: Concordance | None, t: float) -> list[Event]:
        director, wanted = self._director, self._director.display.translation
        arrived = installed(library, wanted) and not installed(self.library, wanted)
        if arrived or not installed(library, self.state.translation):
            director.set(translation=_translation(library, wanted))
        director.library, self.concordance = library, concordance
        self._detector.use_library(library, concordance)
        return self._redrawn(t)

    def configure(self, detection: DetectionSettings, display: DisplaySettings, t: float) -> list[Event]:
        """A setting that has not changed leaves what the operator chose."""
        old = _switches(self.library, self._detection, self._director.display)
        new = _switches(self.library, detection, display)
        self._detection, self._director.display = detection, display
        self._director.set(**{name: value for name, value in new.items() if value != old[name]})
        return self._redrawn(t)

    def save(self, t: float) -> dict[str, Any]:
        context = self._detector.context
        opened = context.opened and [str(context.opened), round(t - context.used_at)]
        return saving.save(self._director, t) | {
            "opened": opened,
            "listening": self.state.listening or self._paused,
        }

    def restore(self, saved: dict[str, Any], t: float) -> list[Event]:
        director, context = self._director, self._detector.context
        saving.restore(director, saved, t)
        director.set(translation=_translation(self.library, self.state.translation))
        context.notes = director.playlist.notes
        if saved["opened"]:
            osis, age_s = saved["opened"]
            context.used_at = t - age_s
            context.move(Ref.from_osis(osis), t - age_s, asked=True)
            if place := director.place:
                context.move(place.ref, t - age_s, place.passage)
        return self._redrawn(t)

    def _reset(self) -> None:
        old = self._director
        self._director = Director(old.library, old.display, replace(old.state, hold=False))
        self._director.playlist = replace(old.playlist, current=None)
        self._director.clear("a new service began")
        self._detector = Detector(old.library, self.concordance, old.playlist.notes)
        self._merger = Merger()

    def _act(self, found: Findings, t: float) -> list[Event]:
        events: list[Event] = [*found.transcripts]
        for proposal in found.proposals:
            wanted = self._wanted(proposal)
            if wanted:
                events += self._consider(proposal, t)
            if proposal.ref == self._detector.context.place and (
                not wanted or self._director.vetoes.forbid(proposal, t)
            ):
                self._return_to_screen()
        if found.translation and self._director.speech_may_show:
            self._director.switch_translation(found.translation)
        return events + self._changes(t)

    def _consider(self, proposal: Proposal, t: float) -> list[Event]:
        merged = self._merger.merge(proposal, t)
        best = merged.proposal
        if self._director.consider(best, t):
            self._detector.shown(best, t)
        elif not merged.news:
            return []
        return [Detection(t, best.ref, best.strategy, best.confidence, best.snippet, best.why)]

    def _return_to_screen(self) -> None:
        """Detection must not go on from a verse that was refused."""
        place = self._director.place
        self._detector.context.return_to(place.ref if place else None, place.passage if place else None)

    def _wanted(self, proposal: Proposal) -> bool:
        switched_off = {"quotation": not self._detection.quotation, "reading": not self._detection.reading}
        return self.state.listening and not switched_off.get(proposal.strategy)

    def _redrawn(self, t: float) -> list[Event]:
        self._director.redraw()
        return self._changes(t)

    def _changes(self, t: float) -> list[Event]:
        before, now = self._announced, self.state
        self._announced = now
        events: list[Event] = []
        if (refs := tuple(each.ref for each in now.queue)) != tuple(each.ref for each in before.queue):
            events.append(Queue(t, refs))
        was, slide = before.showing, now.showing
        if slide and (not was or (was.ref, was.wording) != (slide.ref, slide.wording)):
            events.append(
                Live(t, slide.ref, slide.wording.text, slide.wording.translation, slide.by, slide.why)
            )
        elif was and not slide:
            events.append(Clear(t, self._director.cleared_why))
        return events


def _translation(library: Library, name: str) -> str:
    return (installed(library, name) or library.translations[0]).name


def _switches(library: Library, detection: DetectionSettings, display: DisplaySettings) -> dict[str, Any]:
    """The settings that commands can change too."""
    return {
        "mode": detection.mode,
        "threshold": detection.threshold,
        "translation": _translation(library, display.translation),
        "theme": display.theme,
        "opacity": display.opacity,
    }

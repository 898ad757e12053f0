"""Sound in, settled words out. Its only clock is the sound itself."""

import numpy as np

from versecue.engine.speech.heard import Expectation, Heard
from versecue.engine.speech.music import MusicDetector
from versecue.engine.speech.phrase import BREATH_S, Phrase
from versecue.engine.speech.sound import RATE, Sound, silence
from versecue.engine.speech.voice import FRAME, FRAME_S, VoiceDetector
from versecue.engine.speech.whisper import Whisper

LEAD_IN_S = 0.3  # the voice detector is a little late
REFERENCE_EVERY_S = 0.25
EAGER_EVERY_S = 0.5  # a page is about to turn, or the speaker has drawn breath
ORDINARY_EVERY_S = 0.76
MUSIC_EVERY_S = 2.0
PAUSE_S = 0.6
PAUSE_IN_REFERENCE_S = 0.9
LONGEST_UNHEARD_S = 5.0  # a backlog is worked off in passes of this much


class Stream:
    def __init__(self, whisper: Whisper) -> None:
        self._whisper = whisper
        self._voice = VoiceDetector()
        self._music = MusicDetector()
        self._rest = silence()  # less than a frame
        self._lead_in = silence()
        self._phrase: Phrase | None = None
        self._before: list[str] = []
        self._expectation = Expectation()
        self._t = 0.0

    @property
    def idle(self) -> bool:
        """Nobody is speaking, so the next sound is in no hurry."""
        return self._phrase is None

    def feed(self, sound: Sound, expectation: Expectation) -> list[Heard]:
        """Given much at once, as by a machine that has fallen behind, it makes fewer and longer passes."""
        self._expectation = expectation
        sound = np.concatenate([self._rest, sound])
        whole = len(sound) // FRAME * FRAME
        self._rest = sound[whole:]
        steps = [heard for frame in sound[:whole].reshape(-1, FRAME) if (heard := self._take(frame))]
        if self._phrase and self._is_due(self._phrase):
            steps.append(self._pass(self._phrase))
        return steps

    def finish(self) -> Heard:
        """The sound has ended, or broken off: settle whatever is open."""
        return self._close(self._phrase) if self._phrase else Heard(self._t, pause=True)

    def _take(self, frame: Sound) -> Heard | None:
        self._t += FRAME_S
        self._music.add(frame)
        voiced = self._voice.hears(frame)
        if voiced and not self._phrase:
            self._phrase = Phrase(self._whisper, self._lead_in, self._before)
        self._lead_in = np.concatenate([self._lead_in, frame])[-round(LEAD_IN_S * RATE) :]
        if not (phrase := self._phrase):
            return None
        phrase.add(frame, voiced)
        if phrase.quiet_s >= (PAUSE_IN_REFERENCE_S if self._expectation.urgent else PAUSE_S):
            return self._close(phrase)
        return self._pass(phrase) if phrase.unheard_s >= LONGEST_UNHEARD_S else None

    def _is_due(self, phrase: Phrase) -> bool:
        if phrase.unheard_s < REFERENCE_EVERY_S or (phrase.is_heard_out and not phrase.ends_in_doubt):
            return False
        urgent = self._expectation.urgent
        if phrase.in_reference or (urgent and phrase.ends_in_numbers):
            return True
        if self._music.judge():
            return phrase.unheard_s >= MUSIC_EVERY_S
        return phrase.unheard_s >= (
            EAGER_EVERY_S if urgent or phrase.quiet_s >= BREATH_S else ORDINARY_EVERY_S
        )

    def _pass(self, phrase: Phrase) -> Heard:
        settled = phrase.listen(self._expectation)
        return Heard(self._t, settled, phrase.outlook, music=self._music.judge())

    def _close(self, phrase: Phrase) -> Heard:
        settled = phrase.close(self._expectation)
        self._before, self._phrase = phrase.said, None
        return Heard(self._t, settled, pause=True, music=self._music.judge())

"""Whether this machine keeps up with a model."""

import time
from dataclasses import dataclass
from pathlib import Path

from versecue.engine.speech.heard import Expectation
from versecue.engine.speech.recording import hear_recording
from versecue.engine.speech.settings import SpeechSettings

SAMPLE_S = 10.0


@dataclass(frozen=True, slots=True)
class Pace:
    load: float  # seconds of work for each second of speech; from 1 up, verses come late
    pass_s: float


def measure_pace(speech: Path, settings: SpeechSettings, cache: Path) -> Pace:
    """On the first seconds of a recording. Loading the model is not counted."""
    steps = hear_recording(speech, settings, cache, Expectation)
    first = last = next(steps)
    began, passes = time.perf_counter(), 0
    for last in steps:
        passes += not last.pause
        if last.t - first.t >= SAMPLE_S:
            break
    spent_s = time.perf_counter() - began
    return Pace(spent_s / max(last.t - first.t, 1e-3), spent_s / max(passes, 1))

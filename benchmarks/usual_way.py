"""Wait for the pause, then call faster-whisper's `transcribe`. It prints verses as `replay --json` does.

It has VerseCue's own detection and model, so only the listening differs. It does not sleep: `t` is when the
text would have been ready, had the file played in real time.
"""

import json
import sys
import time
from pathlib import Path

from faster_whisper import WhisperModel
from faster_whisper.vad import VadOptions, get_speech_timestamps

from versecue.daemon.places import Places
from versecue.engine.bible.library import Library
from versecue.engine.events import event_json
from versecue.engine.pipeline import Pipeline
from versecue.engine.speech.heard import Heard
from versecue.engine.speech.models import prepare_model
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.settings import SpeechSettings
from versecue.engine.speech.sound import RATE

PAUSE_S = 0.5
PAD_S = 0.2


def main(path: Path, model: str) -> None:
    cache = Places.find().cache
    whisper = WhisperModel(str(prepare_model(SpeechSettings(model=model), cache)), compute_type="int8")
    pipeline, sound = Pipeline(Library.load(cache)), read_recording(path)
    options = VadOptions(
        min_silence_duration_ms=round(PAUSE_S * 1000),
        speech_pad_ms=round(PAD_S * 1000),
        max_speech_duration_s=30,
    )
    t, began_cpu_s = 0.0, time.process_time()
    for phrase in get_speech_timestamps(sound, options):
        began = time.perf_counter()
        segments, _ = whisper.transcribe(sound[phrase["start"] : phrase["end"]], language="en")
        words = tuple(word for segment in segments for word in segment.text.split())
        t = max(t, phrase["end"] / RATE - PAD_S + PAUSE_S) + time.perf_counter() - began
        for event in pipeline.tick(t) + pipeline.hear(Heard(t, words, pause=True)):
            print(json.dumps(event_json(event)))
    print(json.dumps({"event": "spent", "cpu_s": time.process_time() - began_cpu_s}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])

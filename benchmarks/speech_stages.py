"""Where the time goes between the end of a reference and its verse."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from versecue.daemon.places import Places
from versecue.engine.bible.library import Library
from versecue.engine.events import Live
from versecue.engine.pipeline import Pipeline
from versecue.engine.speech.models import load_model
from versecue.engine.speech.recording import read_blocks
from versecue.engine.speech.settings import SpeechSettings
from versecue.engine.speech.sound import BLOCK_S
from versecue.engine.speech.stream import Stream

WHISPER_STAGES = {"encode": "encoding", "read": "decoding and aligning", "likelihood": "checking the name"}


def stages(path: Path, labels: Sequence[dict[str, Any]], model: str) -> dict[str, float]:
    """Medians in seconds, over the passes that put the right verse up, on a machine that keeps up."""
    cache = Places.find().cache
    whisper, pipeline = load_model(SpeechSettings(model=model), cache), Pipeline(Library.load(cache))
    spent: dict[str, float] = defaultdict(float)

    def timed(stage: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            began = time.perf_counter()
            result = work(*arguments)
            spent[stage] += time.perf_counter() - began
            return result

        return run

    for method, stage in WHISPER_STAGES.items():
        setattr(whisper, method, timed(stage, getattr(whisper, method)))
    stream, hear = Stream(whisper), timed("detection", pipeline.hear)
    ends = {label["ref"]: label["end"] for label in labels}
    rows = []
    for number, block in enumerate(read_blocks(path), 1):
        spent.clear()
        events = pipeline.tick((number - 1) * BLOCK_S)
        events += [event for heard in stream.feed(block, pipeline.expectation()) for event in hear(heard)]
        for event in events:
            if isinstance(event, Live) and str(event.ref) in ends:
                rows.append(
                    {"waiting for the word to settle": number * BLOCK_S - ends.pop(str(event.ref)), **spent}
                )
    names = ["waiting for the word to settle", *WHISPER_STAGES.values(), "detection"]
    return {name: statistics.median(row.get(name, 0.0) for row in rows) for name in names} if rows else {}

"""Detection's cost for each word, how it grows with length, and how often each band of confidence is right.

    uv run python -m benchmarks.detection [LABELLED_SERMON.json ...]

A labelled sermon has Whisper's "segments", and "labels" of {"from", "to", "ref", "also"}: segment numbers,
and OSIS ids of a verse, range or chapter. Without any, the costs are measured instead.
"""

import json
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from versecue.daemon.places import Places
from versecue.daemon.replay import Replayer, ticks_between
from versecue.daemon.settings import Settings
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.detection.written import parse_reference
from versecue.engine.events import Detection, Live
from versecue.engine.pipeline import Pipeline
from versecue.engine.settings import DetectionSettings
from versecue.engine.speech.heard import Heard

WORDS_AN_HOUR = 9000
NEAR_S = 20  # a detection this close to a label for it is right
BANDS = (0.4, 0.6, 0.8, 0.9, 0.95, 1.01)
THRESHOLDS = (0.6, 0.8, 0.9, 0.95)
CASES = Path(__file__).parents[1] / "tests" / "detection" / "cases.jsonl"


def preaching(pipeline: Pipeline) -> Iterator[str]:
    """References, readings and talk, without end."""
    chance = random.Random(1)
    talk = [text for line in CASES.read_text("utf-8").splitlines() for text in json.loads(line)["say"]]
    while True:
        first = chance.randrange(VERSE_COUNT - 3)
        reading = chance.choice(pipeline.library.translations).texts
        sentences = [f"Turn to {Ref.at(first).label}.", *(reading[first + step] for step in range(3))]
        yield from " ".join([*sentences, *chance.sample(talk, 12)]).replace("♪", "").split()


def costs(replayer: Replayer, hours: int) -> None:
    pipeline, took = replayer.fresh_pipeline(), np.zeros(hours * WORDS_AN_HOUR)
    step_s, memory = 3600 / WORDS_AN_HOUR, []
    for count, word in zip(range(len(took)), preaching(pipeline), strict=False):
        began = time.perf_counter()
        for moment in ticks_between(count * step_s, (count + 1) * step_s):
            pipeline.tick(moment)
        pipeline.hear(Heard((count + 1) * step_s, (word,)))
        took[count] = time.perf_counter() - began
        if (count + 1) % WORDS_AN_HOUR == 0:
            memory.append(psutil.Process().memory_info().rss)
    median, p99 = np.percentile(took, [50, 99]) * 1000
    print(f"A word takes {median:.1f} ms (median) and {p99:.1f} ms (99th percentile).")
    times = took.sum() / took[:WORDS_AN_HOUR].sum()
    growth = memory[-1] / memory[0]
    print(f"{hours} hours take {times:.1f} times as long as one, in {growth:.2f} times the memory.")


def labelled(sermon: dict[str, Any], ref: Ref, t: float) -> bool:
    segments = sermon["segments"]
    return any(
        segments[label["from"]]["start"] - NEAR_S <= t <= segments[label["to"]]["end"] + NEAR_S
        and any(ref in parse_reference(osis) for osis in (label["ref"], *label.get("also", [])))
        for label in sermon["labels"]
    )


def judged(replayer: Replayer, paths: list[Path]) -> Iterator[tuple[Detection | Live, bool]]:
    for path in paths:
        sermon, live = json.loads(path.read_text("utf-8")), None
        for event in replayer.events(path):
            if isinstance(event, Live):
                live = event.ref
            if isinstance(event, Live) or (isinstance(event, Detection) and event.ref != live):
                yield event, labelled(sermon, event.ref, event.t)


def calibration(replayer: Replayer, paths: list[Path]) -> None:
    found = [
        (each.confidence, right) for each, right in judged(replayer, paths) if isinstance(each, Detection)
    ]
    for low, high in pairwise(BANDS):
        band = [right for confidence, right in found if low <= confidence < high]
        print(f"Confidence {low:.2f} to {min(high, 1):.2f}: {sum(band)} of {len(band)} right.")
    for threshold in THRESHOLDS:
        replayer.settings = Settings(integrations={}, detection=DetectionSettings(threshold=threshold))
        shown = Counter(right for each, right in judged(replayer, paths) if isinstance(each, Live))
        print(f"Threshold {threshold:.2f}: {shown.total()} shown, {shown[False]} wrong.")


if __name__ == "__main__":
    player = Replayer(Settings(integrations={}), Places.find())
    if sermons := [Path(name) for name in sys.argv[1:]]:
        calibration(player, sermons)
    else:
        costs(player, hours=10)

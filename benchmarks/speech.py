"""From a spoken reference to its verse: VerseCue beside the usual way, on the same audio and model.

uv run python -m benchmarks.speech [FILE|FOLDER ...] [--model small] [--noise 10] [--hall] [--busy-core]

With no file it makes its own audio. A recording with a .json beside it, a list of {"ref", "start", "end"},
is scored; of any other it lists the verses shown. VerseCue plays each in real time, with every strategy on.
"""

import argparse
import contextlib
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks import spoken_references, voices
from benchmarks.speech_stages import stages
from versecue.daemon.places import Places
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE

VERSECUE = Path(sys.executable).with_name("versecue")
AUDIO = (".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav")
SAMPLE_S = 0.2
QUIET_S = 30


@dataclass(frozen=True)
class Run:
    shown: list[tuple[float, str]]
    cpu_s: float  # loading aside
    peak_mb: float  # resident, summed over its processes
    start_s: float  # before the sound began to play


def watch(command: Sequence[object], home: Path, playing_s: float) -> Run:
    """Run a command that ends by playing sound for `playing_s`."""
    cpu_s: dict[int, float] = {}
    samples, peak_mb, began = [], 0.0, time.monotonic()
    with tempfile.TemporaryFile() as output:
        env = {**os.environ, "VERSECUE_HOME": str(home)}
        root = psutil.Popen([str(word) for word in command], stdout=output, env=env)
        while root.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                cpu_s |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
                peak_mb = max(peak_mb, sum(process.memory_info().rss for process in family) / 2**20)
            samples.append((time.monotonic() - began, sum(cpu_s.values())))
            time.sleep(SAMPLE_S)
        if root.returncode:
            sys.exit(f"{command[0]} failed.")
        output.seek(0)
        events = [json.loads(line) for line in output]
    start_s = samples[-1][0] - playing_s
    watched_s = samples[-1][1] - float(np.interp(start_s, *zip(*samples, strict=True)))
    spent_s = next((event["cpu_s"] for event in events if event["event"] == "spent"), watched_s)
    return Run([(e["t"], e["ref"]) for e in events if e["event"] == "live"], spent_s, peak_mb, start_s)


def report(name: str, run: Run, labels: Sequence[dict[str, Any]], seconds: float) -> float:
    """Print one line; gives the median delay. A verse counts however late it comes."""
    delays, cost = [], f"{run.cpu_s / seconds:.2f} CPU-s a second, {run.peak_mb:.0f} MB"
    for label in labels:
        delays += [t - label["end"] for t, ref in run.shown if ref == label["ref"] and t >= label["start"]][
            :1
        ]
    if not labels:
        print(f"  {name:<14}{cost}; showed {' '.join(ref for _, ref in run.shown) or 'nothing'}")
        return math.nan
    median, p90 = np.quantile(delays or [math.nan], [0.5, 0.9])
    right = f"{len(delays)}/{len(labels)} right, {len(run.shown) - len(delays)} wrong"
    print(f"  {name:<14}{right}; delay {median:.2f} s, p90 {p90:.2f} s; {cost}")
    if wrong := [ref for _, ref in run.shown if all(ref != label["ref"] for label in labels)]:
        print(f"  {'':<14}wrong: {' '.join(wrong)}")
    return float(median)


def compare(path: Path, options: argparse.Namespace, home: Path) -> None:
    labelled = path.with_suffix(".json")
    labels = json.loads(labelled.read_bytes()) if labelled.exists() else []
    sound, played = read_recording(path), home / "played.wav"
    if options.hall:
        sound = voices.in_a_hall(sound)
    if options.noise is not None:
        sound = voices.with_pink_noise(sound, options.noise)
    voices.save(sound, played)
    seconds = len(sound) / RATE
    print(f"{path.name}, {seconds:.0f} s")
    ours = report("VerseCue", replay(played, home, seconds), labels, seconds)
    if options.quick:
        return
    usual = watch([sys.executable, "-m", "benchmarks.usual_way", played, options.model], home, 0)
    theirs = report("the usual way", usual, labels, seconds)
    if labels:
        print(f"  VerseCue's median delay is {theirs / ours:.1f} times shorter. Its stages:")
        split = stages(played, labels, options.model)
        split["the pass before, and pipes"] = ours - sum(split.values())
        for stage, stage_s in split.items():
            print(f"    {stage:<32}{stage_s * 1000:5.0f} ms")


def replay(path: Path, home: Path, seconds: float) -> Run:
    return watch([VERSECUE, "replay", path, "--realtime", "--json"], home, seconds)


def recordings(options: argparse.Namespace) -> Iterator[Path]:
    for path in options.paths:
        yield from (
            sorted(file for file in path.iterdir() if file.suffix in AUDIO) if path.is_dir() else [path]
        )
    if not options.paths:
        own = Places.find().cache / "benchmarks" / f"references-{options.references}-{options.seed}.wav"
        if not own.with_suffix(".json").exists():
            own.parent.mkdir(parents=True, exist_ok=True)
            spoken_references.make(own, options.references, options.seed)
        yield own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--model", default="auto")
    parser.add_argument("--references", type=int, default=30, help="how many its own audio holds")
    parser.add_argument("--seed", type=int, default=2, help="1 was used for tuning")
    parser.add_argument("--noise", type=float, metavar="DB", help="add pink noise this far below the voice")
    parser.add_argument("--hall", action="store_true", help="add a hall's reverberation")
    parser.add_argument("--busy-core", action="store_true", help="let another program take one core")
    parser.add_argument("--quick", action="store_true", help="only VerseCue's own line")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (home / "config.toml").write_text(f"[speech]\nmodel = {json.dumps(options.model)}\n")
        paths = list(recordings(options))
        subprocess.run([VERSECUE, "prepare"], env={**os.environ, "VERSECUE_HOME": str(home)}, check=True)
        if options.busy_core:
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        for path in paths:
            compare(path, options, home)
        if not options.quick:
            hiss = np.random.default_rng(1).normal(0, 0.001, QUIET_S * RATE).astype(np.float32)
            voices.save(hiss, home / "quiet.wav")
            quiet = replay(home / "quiet.wav", home, QUIET_S)
            print(f"In silence: {quiet.cpu_s / QUIET_S:.3f} CPU-s a second. Start: {quiet.start_s:.1f} s.")


if __name__ == "__main__":
    main()

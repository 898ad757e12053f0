"""Timed text, as captioners and Whisper write it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path

from versecue.engine.problems import Problem
from versecue.engine.transcripts.markup import without_markup

LONGEST_H = 100
ROLLING_LINES = 4  # the most that a rolling caption keeps on screen
ROLLING_WORDS = range(40, 2, -1)  # what may repeat where a converter has joined those lines, longest first

_CLOCK = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,6}))?"
_TIMING = re.compile(rf"(\[)?{_CLOCK} *--> *{_CLOCK}(?(1)\](.*)|(?:\s.*)?)")
_MEANT_AS_TIMING = re.compile(r"\d+:\d+:\d+[.,]\d|[^>]{0,40}:[^>]{0,20}-->|.{0,40}--> *\d+:")
_NOT_SPOKEN = re.compile(r"WEBVTT|NOTE(?:\s|$)|(?:STYLE|REGION)$")
_SEGMENTS = re.compile(r'"segments"\s*:\s*\[\s*')
_COMMA = re.compile(r"\s*,\s*")


@dataclass(frozen=True, slots=True)
class Cue:
    start: float
    end: float
    text: str


def read_captions(text: str, path: Path) -> list[Cue]:
    """SRT and VTT. Only a timing line ends a cue, because converted files have blank lines inside them."""
    timed: list[tuple[float, float, list[str]]] = []
    is_vtt = text.lstrip().startswith("WEBVTT")
    in_comment = False
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    previous = -1
    for (number, line), (next_number, next_line) in pairwise(chain(lines, [(0, "")])):
        opens_block, previous = number > previous + 1, number
        is_next_count = line == str(len(timed) + 1)
        in_comment = bool(is_vtt and _NOT_SPOKEN.match(line)) if opens_block else in_comment
        if timing := _TIMING.fullmatch(line):
            start, end = _seconds(*timing.groups()[1:5]), _seconds(*timing.groups()[5:9])
            if fault := _fault_in_times(start, end):
                raise Problem(f"{path}, line {number}: the caption {fault}.", "Correct its times.")
            timed.append((start, end, [timing[10]] if timing[10] else []))
            in_comment = False
        elif in_comment:
            continue
        elif _MEANT_AS_TIMING.match(line):
            raise _broken_timing(path, number, line)
        elif _TIMING.fullmatch(next_line) and (
            (is_next_count and not is_vtt)
            or (opens_block and next_number == number + 1 and (is_vtt or line.isdigit()))
        ):
            continue  # the next cue's name
        elif opens_block and is_next_count and next_number == number + 1:
            raise _broken_timing(path, next_number, next_line)
        elif timed:
            timed[-1][2].append(line)
    if not timed and not is_vtt:
        raise Problem(f"{path} has no timed captions.", "If it is plain text, end its name with .txt.")
    return [Cue(start, end, without_markup("\n".join(said))) for start, end, said in timed]


def unroll(cues: Sequence[Cue]) -> Sequence[Cue]:
    """Rolling captions repeat what is still on screen. In other files a repeat was really said twice."""
    repeats = [0, *(_repeated_words(before.text, cue.text) for before, cue in pairwise(cues))]
    grown = sum(0 < repeated < len(cue.text.split()) for cue, repeated in zip(cues, repeats, strict=False))
    if grown * 4 < len(cues):
        return cues
    return [
        replace(cue, text=" ".join(cue.text.split()[repeated:]))
        for cue, repeated in zip(cues, repeats, strict=False)
    ]


def read_whisper(text: str, path: Path) -> list[Cue]:
    shape = 'It must look like {"segments": [{"start": 0.0, "end": 2.5, "text": "Good morning."}]}.'
    try:
        document = json.loads(text, parse_int=float, strict=False)
    except json.JSONDecodeError as error:
        raise Problem(f"{path}, line {error.lineno}: the JSON is broken ({error.msg}).", shape) from error
    except RecursionError as error:
        raise Problem(f"{path} is nested too deeply to be a transcript.", shape) from error
    if not isinstance(document, dict) or not isinstance(document.get("segments"), list):
        raise Problem(f'{path} has no list of "segments".', shape)
    cues = []
    for place, segment in enumerate(document["segments"]):
        try:
            # JSON can spell half a surrogate pair, which could never be printed again.
            said = str.encode(segment["text"], errors="ignore").decode()
            cues.append(Cue(float(segment["start"]), float(segment["end"]), without_markup(said)))
            fault = _fault_in_times(cues[-1].start, cues[-1].end)
        except (KeyError, TypeError, ValueError):
            fault = 'needs a "start" and an "end" in seconds, and a "text"'
        if fault:
            raise Problem(f"{path}, line {_segment_line(text, place)}: segment {place + 1} {fault}.", shape)
    return cues


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return float(f"{int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction or 0}")


def _fault_in_times(start: float, end: float) -> str | None:
    if not all(0 <= time <= LONGEST_H * 3600 for time in (start, end)):
        return f"has a time that is not between 0 and {LONGEST_H} hours"
    return "ends before it starts" if end < start else None


def _broken_timing(path: Path, number: int, line: str) -> Problem:
    return Problem(
        f'{path}, line {number}: "{line[:60]}" is not a caption\'s timing.',
        "Write it like 00:01:02,500 --> 00:01:05,000.",
    )


def _repeated_words(before: str, text: str) -> int:
    """How many of the opening words are the close of the cue before."""
    lines, words = before.split("\n")[-ROLLING_LINES:], text.split()
    endings = [" ".join(lines[first:]).split() for first in range(len(lines))]
    endings += [endings[0][-size:] for size in ROLLING_WORDS if size < len(endings[0])]
    return next((len(ending) for ending in endings if words[: len(ending)] == ending), 0)


def _segment_line(text: str, place: int) -> int:
    position = opening.end() if (opening := _SEGMENTS.search(text)) else 0
    decoder = json.JSONDecoder(parse_int=float, strict=False)
    for _ in range(place if opening else 0):
        if not (comma := _COMMA.match(text, decoder.raw_decode(text, position)[1])):
            break
        position = comma.end()
    return text.count("\n", 0, position) + 1

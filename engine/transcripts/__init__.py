"""Transcripts, heard word by word: plain text, SRT, VTT and Whisper's JSON."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeVar

from versecue.engine.problems import Problem
from versecue.engine.speech.heard import Heard
from versecue.engine.textfile import read_text
from versecue.engine.transcripts.cues import Cue, read_captions, read_whisper, unroll
from versecue.engine.transcripts.markup import (
    cue_words,
    running_words,
    without_markup,
    without_speakers,
    without_times,
)

T = TypeVar("T")

LIMIT_MB = 32
SECONDS_A_WORD = 60 / 150
PAUSE_S = 0.4

_SUFFIXES = {".txt", ".text", ".md", ".srt", ".vtt", ".json"}
_OPENS_AS_CAPTIONS = re.compile(r"\s*(?:WEBVTT|(?:\d+\s+)?\[?\d+:[\d:.,]+ *-->)")
_OPENS_AS_JSON = re.compile(r'\s*\{\s*"')


def is_transcript(path: Path) -> bool:
    """By its name or, if that has no ending, by whether it reads as text."""
    if path.suffix or not path.is_file():
        return path.suffix.lower() in _SUFFIXES
    try:
        read_text(path, LIMIT_MB)
    except Problem:
        return False
    return True


def hear_transcript(path: Path) -> Iterator[Heard]:
    """One step for each word. A fault anywhere in the file is raised before the first."""
    text, suffix = read_text(path, LIMIT_MB), path.suffix.lower()
    if not text.strip():
        raise Problem(f"{path} is empty.", "Export the transcript again.")
    if suffix == ".json" or _OPENS_AS_JSON.match(text):
        return _hear_cues(_untagged(read_whisper(text, path)))
    if suffix in (".srt", ".vtt") or _OPENS_AS_CAPTIONS.match(text):
        return _hear_cues(unroll(_untagged(read_captions(text, path))))
    return _hear_text(text)


def _untagged(cues: Sequence[Cue]) -> list[Cue]:
    texts = without_speakers([cue.text for cue in cues])
    return [Cue(cue.start, cue.end, text) for cue, text in zip(cues, texts, strict=True)]


def _hear_cues(cues: Sequence[Cue]) -> Iterator[Heard]:
    spoken = ((cue, words) for cue in cues if (words := cue_words(cue.text)))
    t = 0.0
    for (cue, words), following in _with_next(spoken):
        # Rounded, so that a gap counts the same in every format.
        paused = following is None or round(following[0].start - cue.end, 3) >= PAUSE_S
        for count, (word, sung) in enumerate(words, 1):
            t = max(t, cue.start + (cue.end - cue.start) * count / len(words))
            yield Heard(t, (word,), pause=paused and count == len(words), music=sung)


def _hear_text(text: str) -> Iterator[Heard]:
    """Line ends say nothing here, since editors wrap text wherever they like."""
    lines = [line for line in without_markup(text).splitlines() if line.strip()]
    words = running_words("\n".join(without_speakers(without_times(lines))))
    for count, ((word, sung), following) in enumerate(_with_next(words), 1):
        yield Heard(count * SECONDS_A_WORD, (word,), pause=following is None, music=sung)


def _with_next(items: Iterable[T]) -> Iterator[tuple[T, T | None]]:
    return ((item, following) for item, following in pairwise(chain(items, [None])) if item is not None)

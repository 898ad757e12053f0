"""Audio files: reading them, and hearing them on their own clock."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import av
import numpy as np

from versecue.engine.problems import Misconfigured
from versecue.engine.speech.heard import Expectation, Heard
from versecue.engine.speech.settings import SpeechSettings
from versecue.engine.speech.sound import BLOCK, RATE, Sound, sane, silence

if TYPE_CHECKING:
    from versecue.engine.speech.whisper import Whisper

MISSING_SHARE = 0.1  # of the length that the header promises; less may be the header's own rounding
UNKNOWN_WAV_SIZE = 0x7FFF_0000  # a recorder that writes to a pipe states about the largest size
_OTHER_FILE = "Give a recording such as a WAV, MP3, FLAC, Ogg or MP4 file."


class CutShort(Misconfigured):
    """Raised after all the sound that the file does hold."""


def check_recording(path: Path) -> None:
    """Raise `Problem` unless the file begins with sound."""
    with closing(read_blocks(path)) as blocks:
        next(blocks)


def read_recording(path: Path) -> Sound:
    return np.concatenate(list(read_blocks(path)))


def read_blocks(path: Path) -> Generator[Sound, None, None]:
    """The file's sound, a BLOCK at a time. A file that is cut short gives what it has, then raises."""
    rest = silence()
    try:
        for piece in _decode(path):
            rest = np.concatenate([rest, piece])
            while len(rest) >= BLOCK:
                yield rest[:BLOCK]
                rest = rest[BLOCK:]
    except OSError as error:
        raise Misconfigured(
            f"{path} cannot be read: {error.strerror}.", "Check the file's name and permissions."
        ) from error
    except av.FFmpegError as error:
        raise Misconfigured(f"{path} is not an audio file, or is damaged.", _OTHER_FILE) from error
    if len(rest):
        yield rest


def _decode(path: Path) -> Iterator[Sound]:
    if path.is_file() and not path.stat().st_size:
        raise Misconfigured(f"{path} is empty.", _OTHER_FILE)
    # Playlists are containers too, and could name other files or hosts.
    options = {"protocol_whitelist": "none"}
    with path.open("rb") as file, av.open(file, "r", options=options, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise Misconfigured(f"{path} has no sound in it.", _OTHER_FILE)
        stream = container.streams.audio[0]
        stated_s = float((stream.duration or 0) * (stream.time_base or 0))
        samples = 0
        for piece in _mono(_frames(container.demux(stream))):
            samples += len(piece)
            yield piece
    if not samples:
        raise Misconfigured(f"{path} has no sound in it, or is cut short.", _OTHER_FILE)
    if _is_cut_short(path, samples / RATE, stated_s):
        raise CutShort(
            f"{path} is cut short: it ends after {samples / RATE:.0f} seconds, though it was longer.",
            "Copy or export the recording again.",
        )


def _is_cut_short(path: Path, seconds: float, stated_s: float) -> bool:
    """FFmpeg takes a WAV's length from the file's size, and guesses that of an MP3 with no Xing header."""
    with path.open("rb") as file:
        head = file.read(1 << 16)
    if head.startswith(b"RIFF"):
        stated = int.from_bytes(head[4:8], "little")
        return path.stat().st_size < (1 - MISSING_SHARE) * stated and stated < UNKNOWN_WAV_SIZE
    exact = head.startswith(b"fLaC") or head[4:8] == b"ftyp" or b"Xing\0" in head or b"Info\0" in head
    return exact and stated_s - seconds > max(0.5, MISSING_SHARE * stated_s)


def _frames(packets: Iterator[av.Packet]) -> Iterator[av.AudioFrame]:  # type: ignore[type-arg]
    for packet in packets:
        try:
            yield from packet.decode()
        except av.InvalidDataError:  # a player skips a bad packet, and so do we
            continue


def _mono(frames: Iterator[av.AudioFrame]) -> Iterator[Sound]:
    """Joined recordings may change their rate or channels midway."""
    resampler, form = None, None
    for frame in frames:
        if resampler is None or form != (frame.rate, frame.layout.name, frame.format.name):
            form = frame.rate, frame.layout.name, frame.format.name
            resampler = av.AudioResampler("flt", rate=RATE)
        yield from map(_mixed, resampler.resample(frame))
    if resampler:
        yield from map(_mixed, resampler.resample(None))


def _mixed(frame: av.AudioFrame) -> Sound:
    """Every channel counts: a desk's multitrack is not surround sound with a bass channel to drop."""
    return sane(frame.to_ndarray().reshape(frame.samples, -1).mean(axis=1, dtype=np.float32))


def hear_recording(
    path: Path, settings: SpeechSettings, cache: Path, expectation: Callable[[], Expectation]
) -> Iterator[Heard]:
    """The passes that a machine which keeps up would make, and the same ones each time."""
    from versecue.engine.speech.stream import Stream

    stream = Stream(_whisper(settings, cache))
    try:
        for block in read_blocks(path):
            yield from stream.feed(block, expectation())
    except CutShort:
        yield stream.finish()
        raise
    yield stream.finish()


@lru_cache(maxsize=1)
def _whisper(settings: SpeechSettings, cache: Path) -> "Whisper":
    from versecue.engine.speech.models import load_model

    return load_model(settings, cache)

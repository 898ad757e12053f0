"""Whether the desk sends sound that can be understood."""

from collections.abc import Sequence
from contextlib import aclosing

from versecue.daemon.checkup.findings import failure
from versecue.daemon.listening.desk import Level, meter
from versecue.engine.problems import Problem
from versecue.engine.speech.sound import FLOOR_DB
from versecue.integrations.audio import Config
from versecue.integrations.link import Health

LISTEN_S = 3.0
FAINT_DB = -40.0  # for a peak
CLIPPING_DB = -0.1


async def check_sound(config: Config) -> Health:
    try:
        async with aclosing(meter(config.device, LISTEN_S)) as readings:
            return judge(await anext(readings), config.channels)
    except Problem as problem:
        return failure(problem)


def judge(levels: Sequence[Level], channels: Sequence[int]) -> Health:
    """Each channel is judged by itself: in a mix, a quiet one would hide another's clipping."""
    if beyond := [channel for channel in channels if channel > len(levels)]:
        cure = f"Set audio.channels to numbers from 1 to {len(levels)}."
        return Health("blocked", f"The input has no channel {beyond[0]}.", cure)
    peaks = {channel: level.peak_db for channel, level in enumerate(levels, 1)}
    channel = max(channels or list(peaks)[:2], key=peaks.__getitem__)
    loudest = max(peaks, key=peaks.__getitem__)
    peak = peaks[channel]
    if peak >= CLIPPING_DB:
        cure = "Turn the desk's send down until its peaks are near -12 dB."
        return Health("warning", f"Channel {channel} is clipping, which garbles words.", cure)
    if peak >= FAINT_DB:
        return Health("ready", f"Channel {channel} peaks at {peak:.0f} dB.")
    if peaks[loudest] >= FAINT_DB:
        cure = f"Channel {loudest} has sound. If that is the pulpit, set audio.channels = [{loudest}]."
    elif peak <= FLOOR_DB:
        cure = "Unmute the desk's output, check audio.device, and on macOS allow microphone access."
    else:
        cure = "Have someone speak, and turn the desk's send up until its peaks are near -12 dB."
    if peak <= FLOOR_DB:
        return Health("blocked", f"Channel {channel} is silent.", cure)
    return Health("warning", f"Channel {channel} is nearly silent: it peaks at {peak:.0f} dB.", cure)

"""Where sound comes from: the desk, or a file that plays in real time."""

import asyncio
import contextlib
import itertools
from pathlib import Path

from versecue.daemon.hub import Hub
from versecue.daemon.listening.backlog import Backlog
from versecue.daemon.listening.desk import capture
from versecue.engine.speech.sound import RATE
from versecue.integrations.audio import Config
from versecue.integrations.link import Health

NAME = "audio"
ZEROS_S = 5.0
BLOCKS_A_READ = 32
ENDED = Health("off", "The recording has ended.")


async def hear_desk(config: Config, backlog: Backlog, hub: Hub) -> None:
    """One attempt, until the device fails."""
    name = f'"{config.device}"' if config.device else "The default audio input"
    only_zeros = Health(
        "warning",
        f"{name} sends only digital silence.",
        "Unmute the desk's output, check audio.channels, and on macOS allow microphone access.",
    )
    zeros = 0
    try:
        async with contextlib.aclosing(capture(config)) as blocks:
            async for block in blocks:
                zeros = 0 if block.any() else zeros + len(block)
                hub.report(NAME, only_zeros if zeros > ZEROS_S * RATE else Health("ready"))
                backlog.put(block)
    finally:
        backlog.end()


async def play(path: Path, backlog: Backlog, hub: Hub) -> Health:
    """Each block arrives when its last sample would have been captured. Gives how the file ended."""
    # FFmpeg is large, and a desk does not need it.
    from versecue.engine.speech.recording import CutShort, read_blocks

    blocks = read_blocks(path)
    due: float | None = None
    try:
        while some := await asyncio.to_thread(lambda: list(itertools.islice(blocks, BLOCKS_A_READ))):
            if due is None:
                due = hub.now()
                hub.report(NAME, Health("ready"))
            for block in some:
                due += len(block) / RATE
                await asyncio.sleep(due - hub.now())
                backlog.put(block)
    except CutShort as problem:  # raised further, it would have the file played again
        return Health("warning", problem.cause, problem.cure)
    finally:
        backlog.end()
    return ENDED

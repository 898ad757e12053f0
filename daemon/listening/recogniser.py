"""Keeps the recogniser's process fed, and passes its words to the hub."""

import asyncio
import math
from pathlib import Path

from versecue.daemon.hub import Hub
from versecue.daemon.listening.backlog import Backlog
from versecue.engine.speech.settings import SpeechSettings
from versecue.engine.speech.sound import RATE
from versecue.integrations.common.child import Child
from versecue.integrations.link import Health

NAME = "speech"
LOADING_STEP_S = 600  # converting a large model on a slow machine
HUNG_S = 10.0
HUNG_TIMES_SLOWEST = 4  # a large model on a CPU is slow, not hung
LOOK_IN_S = 1.0  # with no sound to send, a dead process is still noticed
IDLE_S = 0.3  # between phrases; a phrase's first pass comes later than this anyway
BEHIND_S = 3.0
WARN_FOR_S = 10.0

_BEHIND = Health(
    "warning",
    "Speech recognition is falling behind, so verses come late or are missed.",
    "Close other programs, or set speech.model to a smaller model.",
)


async def recognise(settings: SpeechSettings, cache: Path, backlog: Backlog, hub: Hub) -> None:
    """One attempt, until the process dies or hangs."""
    cure = "VerseCue is starting it again; the screen and the buttons still work."
    async with Child.started("versecue.engine.speech.worker", "Speech recognition", cure) as child:
        child.send(settings, cache)
        while progress := await child.receive(LOADING_STEP_S):
            what, done, total = progress
            hub.report(NAME, Health("starting", f"{what}: {done * 10 // max(total, done, 1) * 10}%."))
        hub.report(NAME, Health("ready"))
        warn_until, patience_s, caught_up = -math.inf, HUNG_S, False
        while True:
            batch = await backlog.take(LOOK_IN_S)
            seconds, began = len(batch.sound) / RATE, hub.now()
            if caught_up and (batch.lost or seconds > BEHIND_S):
                warn_until = began + WARN_FOR_S
            hub.report(NAME, _BEHIND if began < warn_until else Health("ready"))
            child.send(batch.sound, hub.pipeline.expectation(), batch.broke_off)
            steps, idle = await child.receive(patience_s + seconds)
            patience_s = max(patience_s, min(HUNG_TIMES_SLOWEST * (hub.now() - began), 6 * HUNG_S))
            caught_up = True  # what waited while the model loaded is no sign of slowness
            for heard in steps:
                hub.hear(heard, delay_s=hub.now() - batch.newest_at)
            if idle:
                await asyncio.sleep(IDLE_S)

"""From the sound desk to the hub's ears. The audio driver and the recogniser each have a process."""

import asyncio
from functools import partial
from pathlib import Path

from versecue.daemon.hub import Hub
from versecue.daemon.listening import recogniser, sources
from versecue.daemon.listening.backlog import Backlog
from versecue.daemon.supervise import Part, Supervisor
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.speech.settings import SpeechSettings
from versecue.integrations.audio import Config


def demo_file() -> Path:
    return Path(__file__).with_name("demo.ogg")


async def listen(source: Path | None, audio: Config, speech: SpeechSettings, cache: Path, hub: Hub) -> None:
    """Hear a file to its end, or the desk for ever.

    The two halves are supervised apart: an unplugged desk does not unload the model, and a recogniser that
    is restarted finds the last seconds of sound waiting for it.
    """
    backlog, supervisor = Backlog(hub), Supervisor(hub)
    parts = {recogniser.NAME: Part(partial(recogniser.recognise, speech, cache, backlog, hub), costly=True)}
    if source is None:
        parts[sources.NAME] = Part(partial(sources.hear_desk, audio, backlog, hub))
    try:
        await supervisor.apply(parts)
        if source is None:
            return await asyncio.Future[None]()
        await hub.started(recogniser.NAME)
        if (health := hub.healths[recogniser.NAME]).faulty:
            raise (Misconfigured if health.state == "blocked" else Unavailable)(health.cause, health.cure)
        ending = await sources.play(source, backlog, hub)
        await backlog.worked_off()
    finally:
        await supervisor.apply({})
    hub.report(sources.NAME, ending)
    hub.report(recogniser.NAME, sources.ENDED)

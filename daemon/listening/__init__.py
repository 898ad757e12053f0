"""From the sound desk to the hub's ears. The audio driver and the recogniser each have a process."""

from functools import partial
from pathlib import Path

from versecue.daemon.hub import Hub
from versecue.daemon.listening import recogniser, sources
from versecue.daemon.listening.backlog import Backlog
from versecue.daemon.supervise import Part, Supervisor
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.speech.settings import SpeechSettings


def demo_file() -> Path:
    return Path(__file__).with_name("demo.ogg")


async def listen(file: Path, speech: SpeechSettings, cache: Path, hub: Hub) -> None:
    """Play a file in real time, and hear it to its end."""
    backlog, supervisor = Backlog(hub), Supervisor(hub)
    recognising = Part(partial(recogniser.recognise, speech, cache, backlog, hub), costly=True)
    try:
        await supervisor.apply({recogniser.NAME: recognising})
        await hub.started(recogniser.NAME)
        if (health := hub.healths[recogniser.NAME]).faulty:
            raise (Misconfigured if health.state == "blocked" else Unavailable)(health.cause, health.cure)
        ending = await sources.play(file, backlog, hub)
        await backlog.worked_off()
    finally:
        await supervisor.apply({})
    hub.report(sources.NAME, ending)
    hub.report(recogniser.NAME, sources.ENDED)

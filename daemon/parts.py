"""Which parts run, given the settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from versecue.daemon import bibles, listening, meaning, notes, registry
from versecue.daemon.hub import Hub, HubLink
from versecue.daemon.listening.backlog import Backlog
from versecue.daemon.listening.recogniser import recognise
from versecue.daemon.listening.sources import hear_desk
from versecue.daemon.local_socket import server as local_socket
from versecue.daemon.places import Places
from versecue.daemon.settings import Settings
from versecue.daemon.supervise import Part
from versecue.integrations.link import Health

# What `--input` chose: a file, a device's name, or nothing at all. An empty name is the settings' device.
Source = Path | str | None


@dataclass(frozen=True)
class Plan:
    """Each part is named after the health that it reports."""

    hub: Hub
    places: Places
    source: Source
    metrics: Callable[[], bytes]

    def before_surfaces(self, settings: Settings) -> dict[str, Part]:
        hub, places = self.hub, self.places
        return {
            **self._listening(settings),
            bibles.HEALTH: Part(partial(bibles.keep_current, hub, places)),
            "notes": Part(partial(notes.run, settings.notes, hub, places.notes), settings.notes),
        }

    def everything(self, settings: Settings) -> dict[str, Part]:
        from versecue.daemon.web import server  # slow to import, so after the speech model has begun to load

        hub, places = self.hub, self.places
        integrations = {
            name: Part(partial(registry.load(name).run, config, HubLink(hub, name)), config)
            for name, config in settings.integrations.items()
        }
        return {
            **self.before_surfaces(settings),
            **integrations,
            "socket": Part(partial(local_socket.serve, settings.terra, hub, places.socket), settings.terra),
            "http": Part(partial(server.serve, settings.http, hub, places, self.metrics), settings.http),
            "semantic": Part(
                partial(meaning.run, settings.semantic, hub, places.cache),
                settings.semantic,
                finite=True,
                costly=True,
            ),
        }

    @cached_property
    def _backlog(self) -> Backlog:
        return Backlog(self.hub)

    def _listening(self, settings: Settings) -> dict[str, Part]:
        hub, cache, audio, speech = self.hub, self.places.cache, settings.audio, settings.speech
        if self.source is None:
            return {"audio": Part(self._stay_deaf, finite=True)}
        if isinstance(self.source, Path):
            attempt = partial(listening.listen, self.source, speech, cache, hub)
            return {"audio": Part(attempt, speech, finite=True, costly=True)}
        if self.source:
            audio = audio.model_copy(update={"device": self.source})
        # Apart, so that another channel, or an unplugged desk, does not unload the model.
        return {
            "audio": Part(partial(hear_desk, audio, self._backlog, hub), audio),
            "speech": Part(partial(recognise, speech, cache, self._backlog, hub), speech, costly=True),
        }

    async def _stay_deaf(self) -> None:
        self.hub.report("audio", Health("off", "Started with --input none."))

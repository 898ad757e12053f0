"""The state of the service as custom variables of Bitfocus Companion, for a Stream Deck to show."""

import asyncio
import time
from http import HTTPStatus

from pydantic import Field

from versecue.engine.section import Section
from versecue.integrations.common.following import changed, race
from versecue.integrations.common.http_client import Client, connect
from versecue.integrations.common.peer import Host, Peer, Port
from versecue.integrations.control.sight import Sight
from versecue.integrations.link import Health, Link

PREFIX = "versecue_"
PLACES = (1, 2, 3)
REFRESH_S = 5  # a restarted Companion has lost its values, and the user may have made new variables
NO_PLACE = "0"  # an empty value would mean the first suggestion; this one takes none
CURE = "Open Companion, turn on its HTTP API in Settings, and check companion.host and companion.port."


class Config(Section):
    host: Host = Field("127.0.0.1", description="The computer that runs Companion")
    port: Port = Field(8000, description="The port of Companion's admin page")


async def run(config: Config, link: Link) -> None:
    async with connect(Peer("Companion", config.host, config.port, CURE)) as client:
        deck = _Deck(client, link)
        while True:
            wanted = variables(link)
            await deck.update(wanted)
            await race(changed(link, lambda _: variables(link), wanted), deck.until_due())


def variables(link: Link) -> dict[str, str]:
    state = link.state
    labels = {place: suggestion.ref.label for place, suggestion in enumerate(state.queue, 1)}
    return {
        "live": state.live.ref.label if state.live else "",
        **{f"suggestion_{place}": labels.get(place, "") for place in PLACES},
        "preview": state.preview.ref.label if state.preview else "",
        "mode": state.mode,
        "threshold": str(round(state.threshold * 100)),
        "hold": _word(state.hold),
        "listen": _word(state.listening),
        "on_air": _word(state.on_air),
        "translation": state.translation,
        "fault": ", ".join(
            name for name, health in link.healths.items() if health.faulty and name != "companion"
        ),
    }


def _word(switch: bool) -> str:
    return "on" if switch else "off"


class _Deck:
    def __init__(self, client: Client, link: Link) -> None:
        self._client = client
        self._link = link
        self._sight = Sight()
        self._sent: dict[str, str] = {}
        self._missing: set[str] = set()  # users make only the variables that they show
        self._refresh_at = 0.0
        self._due_at = 0.0

    async def update(self, wanted: dict[str, str]) -> None:
        """Each `take_N` trails its label by a reaction time, counted from when Companion had the label."""
        refs = [suggestion.ref for suggestion in self._link.state.queue[: len(PLACES)]]
        if time.monotonic() >= self._refresh_at:
            self._sent.clear()
            self._missing.clear()
            self._refresh_at = time.monotonic() + REFRESH_S
        await self._push(wanted)
        now = time.monotonic()
        self._sight.show(refs, now)
        self._due_at = min(self._refresh_at, self._sight.next_change(now) or self._refresh_at)
        await self._push({f"take_{place}": str(self._sight.at(place, now) or NO_PLACE) for place in PLACES})
        self._link.report(self._health())

    async def until_due(self) -> None:
        await asyncio.sleep(self._due_at - time.monotonic())

    async def _push(self, values: dict[str, str]) -> None:
        for name, value in values.items():
            if self._sent.get(name) != value and name not in self._missing:
                path = f"/api/custom-variable/{PREFIX}{name}/value"
                reply = await self._client.send(
                    "POST", path, params={"value": value}, allow={HTTPStatus.NOT_FOUND}
                )
                if reply.status == HTTPStatus.NOT_FOUND:
                    self._missing.add(name)
                else:
                    self._sent[name] = value

    def _health(self) -> Health:
        if self._sent:
            return Health("ready")
        return Health(
            "warning",
            "Companion has none of VerseCue's variables.",
            f"Under Variables > Custom Variables, make those that you want, such as {PREFIX}live.",
        )

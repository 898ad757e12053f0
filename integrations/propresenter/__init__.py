"""ProPresenter 7.9 and later, through its HTTP API."""

from dataclasses import dataclass, field

from versecue.engine.state import Slide
from versecue.integrations.common.following import drive
from versecue.integrations.common.http_client import Client, connect
from versecue.integrations.common.names import is_listed
from versecue.integrations.common.peer import Peer
from versecue.integrations.link import Health, Link
from versecue.integrations.propresenter import api
from versecue.integrations.propresenter.settings import Config
from versecue.integrations.propresenter.ways import LinkedSlide, Message, StageMessage, Texts, Way

__all__ = ["Config", "run"]


@dataclass
class _ProPresenter:
    config: Config
    link: Link
    client: Client
    ways: list[Way]
    health: Health = field(init=False)

    def render(self, slide: Slide | None) -> list[Texts]:
        return [way.render(slide) if slide else None for way in self.ways]

    async def put(self, content: list[Texts]) -> None:
        for way, texts in zip(self.ways, content, strict=True):
            await way.put(texts)
        self.link.report(self.health)

    async def check(self) -> None:
        await self.look()
        self.link.report(self.health)

    async def look(self) -> None:
        if self.config.hold_during:
            live = await api.live_presentation(self.client)
            held = live and is_listed(live.name, self.config.hold_during)
            self.link.restrain(f'"{live.name}" is live in ProPresenter' if live and held else None)
        warnings = [await way.check() for way in self.ways]
        self.health = next(filter(None, warnings), Health("ready"))


async def run(config: Config, link: Link) -> None:
    cure = (
        "Open ProPresenter, turn on Settings > Network, and copy the port shown there to propresenter.port."
    )
    async with connect(Peer("ProPresenter", config.host, config.port, cure)) as client:
        await client.send("GET", "/version")
        ways: list[Way] = []
        if config.message:
            ways.append(Message(client, config.message, config.tokens))
        if config.slide:
            ways.append(LinkedSlide(client, config.slide))
        if config.stage_message:
            ways.append(StageMessage(client))
        propresenter = _ProPresenter(config, link, client, ways)
        await propresenter.look()
        await drive(link, propresenter)

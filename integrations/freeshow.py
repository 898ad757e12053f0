"""FreeShow through its REST API: a verse from its own Bible, or our words in its variables."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from versecue.engine.section import Section
from versecue.engine.state import Slide
from versecue.integrations.common.following import drive
from versecue.integrations.common.http_client import Client, Reply, connect
from versecue.integrations.common.peer import Host, Peer, Port
from versecue.integrations.common.templates import Template, fill_each
from versecue.integrations.link import Health, Link

SCRIPTURE_SLIDE = "temp"  # the id of a slide that comes from the Bible drawer
PLAIN = str.maketrans("{}<>", "()‹›")  # FreeShow would expand these, or take them for markup


class Config(Section):
    host: Host = Field("127.0.0.1", description="The computer that runs FreeShow")
    port: Port = Field(5506, description="Its REST port, one above the API port in Settings > Connection")
    bible: str = Field("", description="The id of one of FreeShow's Bibles; empty for the selected one")
    variables: dict[str, Template] = Field(
        {}, description="Fill these text variables, by name and template, instead of using its Bible"
    )


class _Layers(BaseModel):
    slide: dict[str, Any] | None = None


class _Answer(BaseModel):
    data: _Layers


ANY_JSON: TypeAdapter[JsonValue] = TypeAdapter(JsonValue)


@dataclass
class _Left:
    """What we put up. It outlives an attempt, so that a verse which ended in an outage is still cleared."""

    reference: str | None = None
    slide: dict[str, Any] | None = None  # as FreeShow described it, once it has
    before: dict[str, Any] | None = None  # the verse that this one should replace


@cache
def _left_in(address: str) -> _Left:
    return _Left()


@dataclass(frozen=True)
class _Scripture:
    bible: str
    link: Link
    client: Client
    left: _Left

    def render(self, slide: Slide | None) -> str | None:
        return f"{slide.ref.book.number}.{slide.ref.chapter}.{slide.ref.verse}" if slide else None

    async def put(self, content: str | None) -> None:
        if content:
            self.left.before = self.left.slide if self.left.reference not in (None, content) else None
            self.left.reference, self.left.slide = content, None
            await _act(
                self.client,
                "start_scripture",
                reference=content,
                **({"id": self.bible} if self.bible else {}),
            )
        elif self.left.reference:
            layers = await _layers(self.client)  # the operator may just have put up a song
            up = layers.slide if layers else None  # with none, ours may still be on its way there
            if up is None or (_is_scripture(up) and self.left.slide in (None, up)):
                await _act(self.client, "clear_slide")
            self.left.reference = None
        self.link.report(Health("ready"))

    async def check(self) -> None:
        layers = await _layers(self.client)
        if layers is None or not self.left.reference or self.left.slide:
            return
        if _is_scripture(layers.slide) and layers.slide != self.left.before:
            self.left.slide = layers.slide
            self.link.report(Health("ready"))
        else:
            if _is_scripture(layers.slide):  # no verse is better than the last one
                await _act(self.client, "clear_slide")
            cure = "Unlock its output, and check that it has a Bible with this verse."
            self.link.report(Health("warning", "FreeShow took the verse but is not showing it.", cure))


@dataclass(frozen=True)
class _Variables:
    templates: dict[str, str]
    link: Link
    client: Client

    def render(self, slide: Slide | None) -> dict[str, str]:
        return fill_each(self.templates, slide)

    async def put(self, content: dict[str, str]) -> None:
        for name, text in content.items():
            await _act(self.client, "change_variable", name=name, key="text", value=text.translate(PLAIN))
        self.link.report(Health("ready"))

    async def check(self) -> None:
        await _layers(self.client)


async def run(config: Config, link: Link) -> None:
    cure = (
        "Open FreeShow, enable its API in Settings > Connection, and check freeshow.host and freeshow.port."
    )
    async with connect(Peer("FreeShow", config.host, config.port, cure)) as client:
        await _layers(client)
        if config.variables:
            await drive(link, _Variables(config.variables, link, client))
        else:
            await drive(link, _Scripture(config.bible, link, client, _left_in(client.peer.address)))


async def _act(client: Client, action: str, **data: str) -> Reply:
    return await client.send("POST", "/", json={"action": action, **data})


async def _layers(client: Client) -> _Layers | None:
    """What is on its output, or None from a version that does not say."""
    reply = await _act(client, "get_output")
    try:
        return _Answer.model_validate(client.parse(reply, ANY_JSON)).data if reply.body else None
    except ValidationError:
        return None


def _is_scripture(slide: dict[str, Any] | None) -> bool:
    return slide is not None and slide.get("id") == SCRIPTURE_SLIDE

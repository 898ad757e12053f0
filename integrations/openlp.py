"""OpenLP 3 through its web API. It shows the verse from its own Bible, in its own theme."""

import re
from collections import deque
from dataclasses import dataclass
from functools import cache
from typing import Literal
from urllib.parse import quote

from pydantic import BaseModel, Field, SecretStr, TypeAdapter

from versecue.engine.bible.reference import Ref
from versecue.engine.section import Section
from versecue.engine.state import Slide
from versecue.integrations.common.following import drive
from versecue.integrations.common.http_client import Client, connect
from versecue.integrations.common.peer import Host, Peer, Port
from versecue.integrations.link import Health, Link

API = "/api/v2/"


class Config(Section):
    host: Host = Field("127.0.0.1", description="The computer that runs OpenLP")
    port: Port = Field(4316, description="Shown in OpenLP's Settings > Remote Interface")
    username: str = Field("openlp", description="If its remote interface asks for a login")
    password: SecretStr = Field(SecretStr(""), description="If its remote interface asks for a login")
    clear_to: Literal["blank", "theme", "desktop"] = Field(
        "blank", description="What replaces the verse: black, the theme's background, or the desktop"
    )


class _System(BaseModel):
    login_required: bool


class _Login(BaseModel):
    token: str


class _Item(BaseModel):
    """The live item. With none, OpenLP sends an empty object."""

    id: str = ""
    name: str = ""  # of the plugin
    title: str = ""
    by_hand: bool = Field(False, alias="fromPlugin")

    def shows(self, ref: Ref) -> bool:
        """Only the numbers are compared: the book's name and the separator are in the user's language."""
        numbers = rf"\b{ref.chapter}\D+{ref.verse}(?![\d-])"
        return self.name == "bibles" and not self.by_hand and bool(re.search(numbers, self.title))


SYSTEM, LOGIN, ITEM = TypeAdapter(_System), TypeAdapter(_Login), TypeAdapter(_Item)
FOUND: TypeAdapter[list[object] | None] = TypeAdapter(list[object] | None)


@cache
def _left_in(address: str) -> deque[Ref]:
    """Our last few verses. They outlive an attempt, so that one which ended in an outage is still cleared."""
    return deque(maxlen=8)


@dataclass
class _Screen:
    config: Config
    link: Link
    client: Client
    left: deque[Ref]
    last_seen: str = ""  # the live item's id
    pending: Ref | None = None  # sent, but not yet seen live

    def render(self, slide: Slide | None) -> Ref | None:
        return slide.ref if slide else None

    async def put(self, content: Ref | None) -> None:
        if content is None:
            await self._take_down()
            return self.link.report(Health("ready"))
        await self._post("plugins/bibles/live", id=_name(content))
        self.left.append(content)
        # It accepts a verse that it lacks, and leaves the old one up.
        if await self.client.get(f"{API}plugins/bibles/search?text={quote(_name(content))}", FOUND):
            self.pending = content
            await self._post("core/display", display="show")
            return self.link.report(Health("ready"))
        self.pending = None
        await self._take_down()
        cure = "Select a whole Bible in OpenLP, and set its book name language to English."
        self.link.report(Health("warning", f"OpenLP's Bible has no {content.label}.", cure))

    async def check(self) -> None:
        item = await self.look()
        if self.pending and not item.shows(self.pending) and item.id == self.last_seen:
            # While it starts, it accepts verses and drops them.
            cure = "Wait until it has started, and close any dialog that it has open."
            self.link.report(Health("warning", "OpenLP took the verse but is not showing it.", cure))
            await self._post("plugins/bibles/live", id=_name(self.pending))
        elif self.pending:
            self.pending = None
            self.link.report(Health("ready"))
        self.last_seen = item.id

    async def look(self) -> _Item:
        return await self.client.get(f"{API}controller/live-item", ITEM)

    async def _take_down(self) -> None:
        if self.left:
            item = await self.look()  # the operator may just have put up a song
            if any(map(item.shows, self.left)) or (self.pending and item.id == self.last_seen):
                await self._post("core/display", display=self.config.clear_to)
            self.left.clear()
            self.pending = None

    async def _post(self, path: str, **body: str) -> None:
        await self.client.send("POST", API + path, json=body)


async def run(config: Config, link: Link) -> None:
    cure = "Open OpenLP, and check openlp.host and openlp.port against its Remote Interface settings."
    async with connect(Peer("OpenLP", config.host, config.port, cure)) as client:
        if (await client.get(f"{API}core/system", SYSTEM)).login_required:
            login = {"username": config.username, "password": config.password.get_secret_value()}
            reply = await client.send("POST", f"{API}core/login", json=login)
            client.session.headers["Authorization"] = client.parse(reply, LOGIN).token
        screen = _Screen(config, link, client, _left_in(client.peer.address))
        screen.last_seen = (await screen.look()).id
        await drive(link, screen)


def _name(ref: Ref) -> str:
    """OpenLP matches the start of a book's name, and Bibles differ on Song of Songs or of Solomon."""
    return f"Song {ref.chapter}:{ref.verse}" if ref.book.osis == "Song" else ref.label

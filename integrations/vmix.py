"""A vMix title on an overlay channel, through its web API."""

from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from pydantic import Field, SecretStr

from versecue.engine.problems import Unavailable
from versecue.engine.section import Section
from versecue.engine.state import Slide
from versecue.integrations.common.following import drive
from versecue.integrations.common.http_client import Client, connect
from versecue.integrations.common.peer import Host, Peer, Port
from versecue.integrations.common.templates import Template, fill_each
from versecue.integrations.link import Health, Link


class Config(Section):
    host: Host = Field("127.0.0.1", description="The computer that runs vMix")
    port: Port = Field(8088, description="Shown in vMix's Settings > Web Controller")
    username: str = Field("", pattern="^[^:]*$", description="If the web controller asks for a login")
    password: SecretStr = Field(SecretStr(""), description="If the web controller asks for a login")
    input: str = Field("Verse", min_length=1, description="The title's name, number or key")
    fields: dict[str, Template] = Field(
        {"0": "{text}", "1": "{caption}"},
        min_length=1,
        description='The template for each text field, by its name ("Body.Text") or its place from 0',
    )
    overlay: int = Field(1, ge=0, le=8, description="The overlay channel; 0 only sets the text")


@dataclass
class _Title:
    config: Config
    link: Link
    client: Client
    present: set[str] = field(default_factory=set)  # names and places of its text fields
    on_overlay: bool = False
    brought_in: bool = False  # its state may not say so yet
    occupant: str = ""  # another input that has our channel
    waiting: bool = False  # a verse is due on the overlay

    def render(self, slide: Slide | None) -> dict[str, str] | None:
        return fill_each(self.config.fields, slide) if slide else None

    async def put(self, content: dict[str, str] | None) -> None:
        self.waiting = content is not None
        if content is None and self.config.overlay:
            await self.look()  # the channel is shared, and the operator may just have taken it
            if self.on_overlay or (self.brought_in and not self.occupant):
                await self._call(Function=f"OverlayInput{self.config.overlay}Out")
            self.on_overlay = self.brought_in = False
        else:
            for name, text in (content or fill_each(self.config.fields, None)).items():
                if name in self.present:
                    selector = {"SelectedIndex" if name.isdecimal() else "SelectedName": name}
                    await self._call(Function="SetText", Input=self.config.input, **selector, Value=text)
            await self._bring_in()
        self._report()

    async def check(self) -> None:
        await self.look()
        self.waiting &= not self.on_overlay
        await self._bring_in()
        self._report()

    async def look(self) -> None:
        config = self.config
        state = await self._state()
        if state is None or state.find("inputs/input") is None:  # a reading must not keep the verse off
            self.present = set(config.fields)
            return
        inputs = {entry.get("number", ""): entry for entry in state.iterfind("inputs/input")}
        title = self._find(list(inputs.values()))
        self.present = {text.get(key, "") for text in title.iterfind("text") for key in ("name", "index")}
        if self.present.isdisjoint(config.fields) and (problem := self._missing_field()):
            raise problem  # the title would come in showing something that is not the verse
        shown = inputs.get(state.findtext(f"overlays/overlay[@number='{config.overlay}']") or "")
        self.on_overlay = shown is title
        self.occupant = "" if shown is None or self.on_overlay else shown.get("title", "?")

    async def _state(self) -> Element | None:
        answer = await self._call()
        if b"<html" in answer.lower():
            raise self.client.peer.stranger()
        try:
            state: Element = fromstring(answer)
        except (ParseError, ValueError):
            return None
        return state

    def _find(self, inputs: list[Element]) -> Element:
        for entry in inputs:
            if self.config.input in map(entry.get, ("title", "shortTitle", "number", "key")):
                return entry
        cure = "Add a title and give it that name, or set vmix.input."
        raise Unavailable(f'vMix has no input called "{self.config.input}".', cure)

    async def _bring_in(self) -> None:
        if self.waiting and self.config.overlay and not (self.occupant or self.on_overlay):
            self.brought_in = True
            await self._call(Function=f"OverlayInput{self.config.overlay}In", Input=self.config.input)
            self.waiting, self.on_overlay = False, True

    def _missing_field(self) -> Unavailable | None:
        missing = [name for name in self.config.fields if name not in self.present]
        if not missing:
            return None
        names = ", ".join(sorted(name for name in self.present if not name.isdecimal())) or "none"
        cause = f'The vMix title "{self.config.input}" has no text field {missing[0]}. It has {names}.'
        return Unavailable(cause, "Correct vmix.fields, or use another title.")

    def _report(self) -> None:
        config = self.config
        if missing := self._missing_field():
            self.link.report(Health("warning", missing.cause, missing.cure))
        elif self.waiting and self.occupant:
            cause = f'The verse waits, because "{self.occupant}" is on vMix overlay {config.overlay}.'
            self.link.report(Health("warning", cause, "Take it off, or set vmix.overlay to a free channel."))
        else:
            self.link.report(Health("ready"))

    async def _call(self, **parameters: str) -> bytes:
        config = self.config
        query = urlencode(parameters, quote_via=quote)
        login = f"{config.username}:{config.password.get_secret_value()}".encode()
        headers = {"Authorization": f"Basic {b64encode(login).decode()}"} if login != b":" else {}
        return (await self.client.send("GET", f"/api/?{query}".rstrip("?"), headers=headers)).body


async def run(config: Config, link: Link) -> None:
    cure = "Open vMix, enable Settings > Web Controller, and check vmix.host and vmix.port."
    async with connect(Peer("vMix", config.host, config.port, cure)) as client:
        title = _Title(config, link, client)
        await title.look()
        await drive(link, title)

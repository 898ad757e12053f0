"""The three ways to put a verse up in ProPresenter. Each takes down only its own."""

import re
from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import quote

from versecue.engine.problems import Unavailable
from versecue.engine.state import Slide
from versecue.integrations.common.files import write_files
from versecue.integrations.common.http_client import Client
from versecue.integrations.common.templates import fill_each, places
from versecue.integrations.link import Health
from versecue.integrations.propresenter import api
from versecue.integrations.propresenter.settings import SlideConfig

Texts = dict[str, str] | None
LINKED_FILES = {"verse.txt": "{text}", "reference.txt": "{caption}"}
OUR_STAGE_MESSAGE = re.compile(r".+\n[^\n]+ \d+:\d+[^\n]* \([^\n]+\)", re.DOTALL)


class Way(Protocol):
    def render(self, slide: Slide) -> dict[str, str]: ...

    async def put(self, texts: Texts) -> None: ...

    async def check(self) -> Health | None:
        """Called once before the first `put`, and then between changes. Gives a warning, if there is one."""


@dataclass
class Message:
    client: Client
    name: str
    templates: dict[str, str]
    found: api.Message = field(default_factory=lambda: api.Message(id=api.Id()))
    texts: Texts = None
    maybe_up: bool = False
    unconfirmed: bool = False

    def render(self, slide: Slide) -> dict[str, str]:
        return fill_each(self.templates, slide)

    async def put(self, texts: Texts) -> None:
        self.texts, self.unconfirmed = texts, texts is not None
        path = f"/v1/message/{quote(self.found.id.uuid or self.found.id.name, safe='')}"
        # A 404 means that it was deleted. The next check makes it again, and shows the verse.
        if texts:
            self.maybe_up = True
            ours = {name.casefold(): text for name, text in texts.items()}
            tokens = {name: ours.get(name.casefold(), text) for name, text in self.found.texts.items()}
            await self.client.send("POST", f"{path}/trigger", json=_as_tokens(tokens), allow=(404,))
        elif self.maybe_up:
            await self.client.send("GET", f"{path}/clear", allow=(404,))
            self.maybe_up = False

    async def check(self) -> Health | None:
        messages = await self.client.get("/v1/messages", api.MESSAGES)
        named = (message for message in messages if message.id.name.casefold() == self.name.casefold())
        before = self.found
        self.found = (kept := next(named, None)) or await self._create()
        self.maybe_up |= bool(self.found.is_active)
        if not kept or before.id != self.found.id or before.texts.keys() != self.found.texts.keys():
            self.maybe_up = self.found.is_active is not False
            if self.texts:
                await self.put(self.texts)
        elif self.found.is_active is not False:
            self.unconfirmed = False  # if it goes down from here on, the operator did it, and that stands
        elif self.unconfirmed:
            cause = f'ProPresenter took the verse but is not showing the message "{self.name}".'
            return Health(
                "warning", cause, "Try that message by hand, and check its theme and Dismiss setting."
            )
        return self._missing_token() or await self._hidden()

    def _missing_token(self) -> Health | None:
        present = set(map(str.casefold, self.found.texts))
        missing = [name for name in self.templates if name.casefold() not in present]
        if not missing:
            return None
        cause = f'The ProPresenter message "{self.name}" has no text token called {" or ".join(missing)}.'
        cure = "Add it to the message, or name the tokens that it has in propresenter.tokens."
        if len(missing) == len(self.templates):  # triggering it would show something that is not the verse
            raise Unavailable(cause, cure)
        return Health("warning", cause, cure)

    async def _hidden(self) -> Health | None:
        if not await api.look_hides_messages(self.client):
            return None
        cause = "ProPresenter's current Look hides messages on every screen."
        return Health("warning", cause, "Tick Messages for a screen in Screens > Edit Looks.")

    async def _create(self) -> api.Message:
        message = {
            "id": {"name": self.name, "uuid": "", "index": 0},
            "message": "\n".join(f"{{{name}}}" for name in self.templates),
            "tokens": _as_tokens(fill_each(self.templates, None)),
            "theme": {"name": "", "uuid": "", "index": 0},
            "visible_on_network": True,
            "is_active": False,
        }
        return self.client.parse(await self.client.send("POST", "/v1/messages", json=message), api.MESSAGE)


@dataclass
class StageMessage:
    """There is only one, and the crew's "two minutes left" matters more. Ours is known by its last line."""

    client: Client
    up: str = ""
    wanted: str = ""
    waiting: bool = False

    def render(self, slide: Slide) -> dict[str, str]:
        return {"text": f"{places(slide)['text']}\n{slide.caption}"}

    async def put(self, texts: Texts) -> None:
        self.wanted, self.waiting = texts["text"] if texts else "", texts is not None
        if texts:
            await self._show_if_free()
        elif self.up:
            await self._read()
            if OUR_STAGE_MESSAGE.fullmatch(self.up):
                await self.client.send("DELETE", "/v1/stage/message")
                self.up = ""

    async def check(self) -> None:
        await self._read()
        await self._show_if_free()

    async def _read(self) -> None:
        if (text := await api.stage_message(self.client)) is not None:
            self.up = text

    async def _show_if_free(self) -> None:
        if self.waiting and (not self.up or OUR_STAGE_MESSAGE.fullmatch(self.up)):
            self.up = self.wanted
            await self.client.send("PUT", "/v1/stage/message", json=self.wanted)
            self.waiting = False


@dataclass
class LinkedSlide:
    """Its troubles are only warnings, so that the other ways go on."""

    client: Client
    config: SlideConfig
    texts: Texts = None
    failure: Health | None = None  # of the last put, which each check then repeats

    def render(self, slide: Slide) -> dict[str, str]:
        return fill_each(LINKED_FILES, slide)

    async def put(self, texts: Texts) -> None:
        config = self.config
        self.texts, self.failure = texts, None
        try:
            await write_files(config.folder, texts or fill_each(LINKED_FILES, None))
        except Unavailable as problem:
            self.failure = Health("warning", problem.cause, problem.cure)
        if texts and not self.failure:
            names = "/".join(quote(name, safe="") for name in (config.library, config.presentation))
            path = f"/v1/library/{names}/{config.number - 1}/trigger"
            if (await self.client.send("GET", path, allow=(404,))).status == 404:
                self.failure = self._missing()
        else:
            live = await api.live_presentation(self.client)  # the operator may just have put up a song
            if live and live.name.casefold() == config.presentation.casefold():
                await self.client.send("GET", "/v1/clear/layer/slide")

    async def check(self) -> Health | None:
        names = await api.presentations(self.client, self.config.library)
        if self.config.presentation.casefold() not in map(str.casefold, names):
            return self._missing()
        if self.failure:
            await self.put(self.texts)
        return self.failure

    def _missing(self) -> Health:
        slide = f'slide {self.config.number} of "{self.config.presentation}"'
        cause = f'ProPresenter has no {slide} in the library "{self.config.library}".'
        return Health("warning", cause, "Make it, or correct the names under propresenter.slide.")


def _as_tokens(texts: dict[str, str]) -> list[dict[str, object]]:
    return [{"name": name, "text": {"text": text}} for name, text in texts.items()]

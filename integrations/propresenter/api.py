"""The parts of ProPresenter's answers that we read. Many of its GETs change the screen; these do not."""

import re
from typing import TypeVar
from urllib.parse import quote

from pydantic import BaseModel, TypeAdapter, ValidationError

from versecue.integrations.common.http_client import Client

T = TypeVar("T")


class Id(BaseModel):
    name: str = ""
    uuid: str = ""


class TokenText(BaseModel):
    text: str = ""


class Token(BaseModel):
    name: str = ""
    text: TokenText | None = None
    timer: object = None
    clock: object = None


class Message(BaseModel):
    id: Id
    message: str = ""
    tokens: list[Token] | None = None
    is_active: bool | None = None  # 7.9 does not say

    @property
    def texts(self) -> dict[str, str]:
        """Of its text tokens, by name. The API may leave out a token's text, and even the list."""
        tokens = self.tokens or [Token(name=name) for name in re.findall(r"\{([^{}]+)\}", self.message)]
        return {
            token.name: token.text.text if token.text else ""
            for token in tokens
            if token.timer is None and token.clock is None
        }


class _Screen(BaseModel):
    messages: bool = True


class _Look(BaseModel):
    screens: list[_Screen] = []


class _Position(BaseModel):
    presentation_id: Id | None = None


class _SlideIndex(BaseModel):
    presentation_index: _Position | None = None


class _Layers(BaseModel):
    slide: bool = True


class _Library(BaseModel):
    items: list[Id] = []


MESSAGE, MESSAGES = TypeAdapter(Message), TypeAdapter(list[Message])
_LOOK, _SLIDE_INDEX, _LAYERS = TypeAdapter(_Look), TypeAdapter(_SlideIndex), TypeAdapter(_Layers)
_LIBRARY, _TEXT = TypeAdapter(_Library), TypeAdapter(str)


async def look_hides_messages(client: Client) -> bool:
    look = await _read(client, "/v1/look/current", _LOOK)
    return look is not None and {screen.messages for screen in look.screens} == {False}


async def live_presentation(client: Client) -> Id | None:
    answer = await _read(client, "/v1/presentation/slide_index", _SLIDE_INDEX)
    if not (answer and answer.presentation_index):
        return None
    layers = await _read(client, "/v1/status/layers", _LAYERS)  # a cleared song may still be the active one
    return None if layers and not layers.slide else answer.presentation_index.presentation_id


async def presentations(client: Client, library: str) -> list[str]:
    found = await _read(client, f"/v1/library/{quote(library, safe='')}", _LIBRARY)
    return [item.name for item in found.items] if found else []


async def stage_message(client: Client) -> str | None:
    return await _read(client, "/v1/stage/message", _TEXT)


async def _read(client: Client, path: str, shape: TypeAdapter[T]) -> T | None:
    """None for any answer but the usual one: versions differ, and a reading must not keep the verse off."""
    reply = await client.send("GET", path, allow=range(400, 600))
    try:
        return shape.validate_json(reply.body) if reply.status < 400 else None
    except ValidationError:
        return None

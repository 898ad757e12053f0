"""An HTTP request for each change of the screen."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, Self
from urllib.parse import quote

from pydantic import AfterValidator, Field, JsonValue, SecretStr, model_validator
from yarl import URL

from versecue.engine.section import Section
from versecue.engine.state import Slide
from versecue.integrations.common.following import drive
from versecue.integrations.common.http_client import Client, connect
from versecue.integrations.common.peer import TIMEOUT_S, Peer, check_host
from versecue.integrations.common.templates import PLACE, check_places, fill, places
from versecue.integrations.link import Health, Link

KNOCK_EVERY_S = 5.0
URL_SYNTAX = "%/:?&=@!$'()*+,;[]~"
USUAL_BODY: dict[str, JsonValue] = {
    name: f"{{{name}}}" for name in ("event", "ref", "reference", "text", "translation", "copyright")
}


def _check_url(secret: SecretStr) -> SecretStr:
    text = check_places(secret.get_secret_value().strip())
    try:
        url = URL(text)
        check_host(url.raw_host or "")  # which also keeps a verse from choosing the host
        if url.scheme in ("http", "https") and url.port:
            return SecretStr(text)
    except ValueError:
        pass
    raise ValueError('give a whole address, such as "http://192.168.1.20:8123/verse"')


def _check_headers(headers: dict[str, SecretStr]) -> dict[str, SecretStr]:
    for name, value in headers.items():
        if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not value.get_secret_value().isprintable():
            raise ValueError("a header is a plain name and one line of text")
        if name.lower() in ("content-type", "content-length", "transfer-encoding"):
            raise ValueError(f"{name} follows from the body, so leave it out")
    return headers


def _check_body(body: JsonValue) -> JsonValue:
    _map_strings(body, check_places)
    return body


class Config(Section):
    url: Annotated[SecretStr, AfterValidator(_check_url)] = Field(
        description="The address; its path and query are a template",
        examples=["http://192.168.1.20:8123/api/webhook/verse"],
    )
    method: Literal["POST", "PUT", "PATCH", "GET"] = Field("POST", description="GET sends no body")
    headers: Annotated[dict[str, SecretStr], AfterValidator(_check_headers)] = Field(
        {}, description="Extra headers, such as Authorization"
    )
    body: Annotated[dict[str, JsonValue] | str, AfterValidator(_check_body)] = Field(
        USUAL_BODY,
        description="A table of templates, sent as JSON; or one template, sent as plain text",
    )
    form: bool = Field(False, description="Send the table as a form instead of JSON")
    send_clear: bool = Field(True, description="Also send a request when the screen empties")

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        flat = isinstance(self.body, dict) and all(isinstance(value, str) for value in self.body.values())
        if self.form and not flat:
            raise ValueError("a form needs a body that is a table of texts")
        if URL(self.url.get_secret_value()).user and "authorization" in map(str.lower, self.headers):
            raise ValueError("give a user name in the url or an Authorization header, not both")
        return self


@dataclass(frozen=True)
class _Request:
    url: URL
    options: dict[str, Any]


@dataclass(frozen=True)
class _Hook:
    config: Config
    link: Link
    client: Client

    def render(self, slide: Slide | None) -> _Request | None:
        config, values = self.config, places(slide)
        if slide is None and not config.send_clear:
            return None
        options: dict[str, Any] = {}
        if config.method != "GET":
            as_json = isinstance(config.body, dict) and not config.form
            options["json" if as_json else "data"] = _map_strings(config.body, partial(fill, values=values))
        return _Request(_fill_url(config.url.get_secret_value(), values), options)

    async def put(self, content: _Request | None) -> None:
        if content:
            headers = {name: value.get_secret_value() for name, value in self.config.headers.items()}
            await self.client.send(self.config.method, content.url, headers=headers, **content.options)
        else:
            await self.check()
        self.link.report(Health("ready"))

    async def check(self) -> None:
        """Only knock: any request might set something off."""
        peer = self.client.peer
        try:
            async with asyncio.timeout(TIMEOUT_S):
                _, writer = await asyncio.open_connection(peer.host, peer.port)
        except OSError as error:
            raise peer.unreachable(error) from None
        writer.close()


async def run(config: Config, link: Link) -> None:
    url = URL(config.url.get_secret_value())
    cure = "Start the program that receives it, and check webhook.url."
    async with connect(Peer("The webhook", url.raw_host or "", url.port or 80, cure)) as client:
        await drive(link, _Hook(config, link, client), KNOCK_EVERY_S)


def _fill_url(template: str, values: dict[str, str]) -> URL:
    """What the user typed keeps its meaning; a value is encoded whole, so it cannot add a parameter."""
    origin = re.match(r"\w+://[^/?#]*", template)
    assert origin  # _check_url has seen to it
    pieces = PLACE.split(template[origin.end() :].partition("#")[0])
    rest = "".join(
        quote(values[piece], safe="") if at % 2 else quote(piece, safe=URL_SYNTAX)
        for at, piece in enumerate(pieces)
    )
    return URL(str(URL(origin[0])) + rest, encoded=True)


def _map_strings(value: JsonValue, change: Callable[[str], str]) -> JsonValue:
    match value:
        case str():
            return change(value)
        case list():
            return [_map_strings(item, change) for item in value]
        case dict():
            return {key: _map_strings(item, change) for key, item in value.items()}
    return value

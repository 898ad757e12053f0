"""/api/v1: Rhema's routes with Rhema's replies, and ours."""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from aiohttp import web

from versecue.daemon import meaning
from versecue.daemon.hub import Hub
from versecue.daemon.web.access import Gate, Need
from versecue.daemon.web.refusals import Refusal
from versecue.daemon.web.sockets import Sockets
from versecue.engine.commands import Command, Takes, command_from_text, parse_command, spec_of
from versecue.engine.events import event_json
from versecue.engine.problems import Problem
from versecue.engine.speech.heard import Heard

MAX_BODY_BYTES = 64 * 1024
BODY_PATIENCE_S = 10
MAX_TRANSCRIPT_CHARS = 5000
WORDS_AT_ONCE = 50
BREATH_S = 0.005
MAX_QUERY_CHARS = 500
MAX_RESULTS = 50
NOT_WORDS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Api:
    hub: Hub
    sockets: Sockets
    metrics: Callable[[], bytes]
    before_theme: Callable[[], None]  # so that a style sheet saved a moment ago can be chosen
    _searching: asyncio.Lock = field(default_factory=asyncio.Lock)  # many at once would starve speech
    _hearing: asyncio.Lock = field(default_factory=asyncio.Lock)  # keeps sentences whole and in order

    def routes(self, gate: Gate) -> list[web.RouteDef]:
        press = gate.guard(Need.COMMAND, self._press)
        return [
            web.get("/api/v1/health", gate.guard(Need.READ, self._health)),
            web.get("/api/v1/status", gate.guard(Need.READ, self._status)),
            web.get("/api/v1/events", gate.guard(Need.READ, self._events)),
            web.get("/api/v1/search", gate.guard(Need.READ, self._search)),
            web.get("/metrics", gate.guard(Need.READ, self._metrics)),
            web.post("/api/v1/command", gate.guard(Need.COMMAND, self._command)),
            web.post("/api/v1/control", gate.guard(Need.COMMAND, self._command)),
            web.post("/api/v1/command/{name}", press),
            web.get("/api/v1/command/{name}", press, allow_head=False),
            web.post("/api/v1/transcript", gate.guard(Need.COMMAND, self._transcript)),
        ]

    async def _health(self, _: web.Request) -> web.Response:
        return web.json_response({"status": "ok", "service": "versecue", "version": version("versecue")})

    async def _status(self, _: web.Request) -> web.Response:
        return web.json_response(self.hub.status())

    async def _metrics(self, _: web.Request) -> web.Response:
        kind = "text/plain; version=0.0.4; charset=utf-8"
        return web.Response(body=self.metrics(), headers={"Content-Type": kind})

    async def _events(self, request: web.Request) -> web.WebSocketResponse:
        return await self.sockets.stream(request, (event_json(event) async for event in self.hub.events()))

    async def _search(self, request: web.Request) -> web.Response:
        query, top = request.query.get("q", "").strip(), request.query.get("top", "10")
        if not 0 < len(query) <= MAX_QUERY_CHARS:
            raise Problem(
                "There is nothing to search for, or too much.",
                f"Give q=, of 1 to {MAX_QUERY_CHARS} characters.",
            )
        if not (re.fullmatch("[0-9]{1,2}", top) and 1 <= int(top) <= MAX_RESULTS):
            raise Problem(
                "top is not a number of results.", f"Give it a whole number from 1 to {MAX_RESULTS}."
            )
        async with self._searching:
            return web.json_response(await meaning.search(self.hub, query, int(top)))

    async def _command(self, request: web.Request) -> web.Response:
        body = await _json_object(request, example='{"command": "goto", "value": "John 3:16"}')
        name, value = body.get("command"), body.get("value")
        if not isinstance(name, str):
            raise Problem("The body names no command.", 'Send, for example, {"command": "next_verse"}.')
        if isinstance(value, list | dict):
            raise Problem("A value cannot be a list or an object.", "Send one number, string, true or false.")
        strays = body.keys() - {"command", "value"}
        # Rhema ignores other keys. So do we, except where a misspelt "value" would turn "off" into a toggle.
        if strays and value is None and spec_of(name).takes in (Takes.SWITCH, Takes.MODE, Takes.PLACE):
            raise Problem(f"{min(strays)[:40]!r} means nothing here.", 'Give the value as "value".')
        return await self._carry_out(parse_command(name, value))

    async def _press(self, request: web.Request) -> web.Response:
        # A value in the wrong place must not be lost: "hold off" would become a toggle.
        if unknown := request.query.keys() - {"value", "token"}:
            raise Problem(f"{min(unknown)[:40]!r} means nothing here.", "Give the value as ?value=.")
        if (await _body(request)).strip() not in (b"", b"{}"):
            raise Problem(
                "A button takes no body.", "Give the value as ?value=, or post JSON to /api/v1/command."
            )
        return await self._carry_out(
            command_from_text(request.match_info["name"], request.query.get("value") or None)
        )

    async def _carry_out(self, command: Command) -> web.Response:
        if command.name == "theme":
            self.before_theme()
        self.hub.command(command)
        await self.hub.recorded()
        return web.json_response({"success": True})

    async def _transcript(self, request: web.Request) -> web.Response:
        example = '{"text": "Turn to John 3:16."}'
        text = (await _json_object(request, example)).get("text")
        if not isinstance(text, str):
            raise Problem("The body has no text.", f"Send, for example, {example}.")
        if len(text) > MAX_TRANSCRIPT_CHARS:
            cause = f"The text is longer than {MAX_TRANSCRIPT_CHARS} characters."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause, "Send one sentence at a time.")
        words = NOT_WORDS.sub(" ", text).split()
        async with self._hearing:
            while len(words) > WORDS_AT_ONCE:  # the operator's buttons must not wait for a whole paragraph
                self.hub.hear(Heard(0, tuple(words[:WORDS_AT_ONCE])))
                del words[:WORDS_AT_ONCE]
                await asyncio.sleep(BREATH_S)
            if words:
                self.hub.caption(" ".join(words))
        await self.hub.recorded()
        return web.json_response({"success": True})


async def _body(request: web.Request) -> bytes:
    try:
        if (request.content_length or 0) <= MAX_BODY_BYTES:
            async with asyncio.timeout(BODY_PATIENCE_S):
                return await request.read()
    except web.HTTPRequestEntityTooLarge:
        pass  # it came in chunks, with no length given
    except (TimeoutError, ConnectionError, web.RequestPayloadError):
        raise Refusal(HTTPStatus.BAD_REQUEST, "The body did not arrive whole.", "Send it again.") from None
    cause = f"The body is larger than {MAX_BODY_BYTES // 1024} KiB."
    raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause, "Send one command or sentence at a time.")


async def _json_object(request: web.Request, example: str) -> dict[str, Any]:
    """Whatever its Content-Type says, since `curl -d` calls everything a form."""
    with suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(await _body(request)), dict):
            return body
    raise Refusal(HTTPStatus.BAD_REQUEST, "The body is not a JSON object.", f"Send, for example, {example}.")

"""The pages, and the WebSocket that keeps each one up to date. Only the pages' addresses are public."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aiohttp import web

from versecue.daemon.hub import Hub
from versecue.daemon.web.access import Gate, Need
from versecue.daemon.web.sockets import Message, Sockets
from versecue.daemon.web.themes import Themes
from versecue.daemon.web.views import operator_view, screen_view
from versecue.engine.events import Transcript

PULSE_S = 1.0  # a page that misses a few of these knows that the daemon has frozen
METER_S = 0.1
REST_S = 0.03  # after each state sent, so that a fader's flood costs a page little


@dataclass(frozen=True)
class Pages:
    hub: Hub
    sockets: Sockets
    themes: Themes

    def routes(self, gate: Gate) -> list[web.AbstractRouteDef]:
        return [
            web.get("/", gate.guard(Need.PAGE, partial(_page, "operator"))),
            web.get("/{name:overlay|stage|captions}{slash:/?}", gate.guard(Need.PAGE, self._display)),
            web.get("/feed/operator", gate.guard(Need.READ, self._operator_feed)),
            web.get("/feed/screen", gate.guard(Need.READ, self._screen_feed)),
            web.get("/feed/words", gate.guard(Need.READ, self._words_feed)),
            # Open to all: browsers fetch these without the page's token, and they hold no data.
            web.get("/themes/{name}", self.themes.send),
            web.static("/static", Path(__file__).with_name("static")),
        ]

    async def _display(self, request: web.Request) -> web.StreamResponse:
        return await _page(request.match_info["name"], request)

    async def _operator_feed(self, request: web.Request) -> web.WebSocketResponse:
        return await self.sockets.stream(
            request, self._states(operator_view), self._words(), self._pulse(METER_S)
        )

    async def _screen_feed(self, request: web.Request) -> web.WebSocketResponse:
        return await self.sockets.stream(request, self._states(screen_view), self._pulse(PULSE_S))

    async def _words_feed(self, request: web.Request) -> web.WebSocketResponse:
        return await self.sockets.stream(request, self._words(), self._pulse(PULSE_S))

    async def _states(self, view: Callable[[Hub, Themes], Message]) -> AsyncIterator[Message]:
        sent = None
        changes = self.hub.follow()
        while True:
            try:
                async with asyncio.timeout(PULSE_S):
                    await anext(changes)
            except TimeoutError:  # the hub announces neither a new theme file nor an imported Bible
                changes = self.hub.follow()
            if (state := view(self.hub, self.themes)) != sent:
                sent = state
                yield {"state": state}
                await asyncio.sleep(REST_S)

    async def _words(self) -> AsyncIterator[Message]:
        async for event in self.hub.events():
            if isinstance(event, Transcript):
                yield {"words": {"text": event.text, "final": event.final}}

    async def _pulse(self, every_s: float) -> AsyncIterator[Message]:
        while True:
            yield {"level": round(max(-100.0, self.hub.level_db))}
            await asyncio.sleep(every_s)


async def _page(name: str, _: web.Request) -> web.StreamResponse:
    return web.FileResponse(Path(__file__).with_name("pages") / f"{name}.html")

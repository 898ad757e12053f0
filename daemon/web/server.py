"""One attempt at serving the pages and the API."""

import asyncio
import errno
import logging
from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import web
from aiohttp.http import HttpProcessingError

from versecue.daemon.hub import Hub
from versecue.daemon.places import Places
from versecue.daemon.web.access import Gate
from versecue.daemon.web.api import MAX_BODY_BYTES, Api
from versecue.daemon.web.feeds import Pages
from versecue.daemon.web.refusals import explain_refusals
from versecue.daemon.web.settings import HttpSettings
from versecue.daemon.web.sockets import CLOSE_PATIENCE_S, Sockets
from versecue.daemon.web.themes import DEFAULT_THEME, Themes
from versecue.daemon.web.tokens import load_tokens
from versecue.engine.problems import Misconfigured, Problem, Unavailable
from versecue.integrations.link import Health

log = logging.getLogger(__name__)

RESCAN_S = 1.0
# A theme may bring styles, pictures and fonts from anywhere; scripts and connections are ours alone.
POLICY = (
    "default-src 'self'; style-src * 'unsafe-inline'; img-src * data:; font-src * data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'"
)


async def serve(settings: HttpSettings, hub: Hub, places: Places, metrics: Callable[[], bytes]) -> None:
    gate, sockets, themes = Gate(settings), Sockets(), Themes(places.themes)
    upkeep = Upkeep(hub, places, gate, sockets, themes)
    app = web.Application(middlewares=[explain_refusals], client_max_size=MAX_BODY_BYTES)
    app.add_routes(Api(hub, sockets, metrics, upkeep.find_themes).routes(gate))
    app.add_routes(Pages(hub, sockets, themes).routes(gate))
    app.on_response_prepare.append(_add_headers)
    log.addFilter(_is_our_fault)
    # No access log, since addresses carry tokens; no decompression, so the size limit means what it says.
    runner = web.AppRunner(
        app, access_log=None, logger=log, auto_decompress=False, shutdown_timeout=CLOSE_PATIENCE_S
    )
    await runner.setup()
    try:
        health = await upkeep.rescan()
        await _listen(runner, settings)
        while True:
            hub.report("http", health)
            await asyncio.sleep(RESCAN_S)
            health = await upkeep.rescan()
    finally:
        await sockets.close_all()
        await runner.cleanup()


@dataclass(frozen=True)
class Upkeep:
    """Follows the theme and token files while the server runs."""

    hub: Hub
    places: Places
    gate: Gate
    sockets: Sockets
    themes: Themes

    def find_themes(self) -> None:
        self.themes.refresh()
        self.hub.pipeline.themes = set(self.themes.addresses)

    async def rescan(self) -> Health:
        self.find_themes()
        try:
            before, self.gate.tokens = self.gate.tokens, load_tokens(self.places)
        except Problem as problem:
            return Health("warning", problem.cause, problem.cure)
        if before and before != self.gate.tokens:
            await self.sockets.close_all()  # whoever came in with an old token must leave
        if (theme := self.hub.state.theme).lower() not in self.themes.addresses:
            return Health(
                "warning",
                f'No theme is called "{theme}", so the overlay uses {DEFAULT_THEME}.',
                f"Choose one of {', '.join(self.themes.addresses)}, or add it to {self.places.themes}.",
            )
        return Health("ready")


async def _listen(runner: web.AppRunner, settings: HttpSettings) -> None:
    host, port = settings.host, settings.port
    host_cure = "Set http.host to 127.0.0.1, to 0.0.0.0, or to an address of this computer."
    try:
        await web.TCPSite(runner, host, port).start()
    except ValueError as error:
        raise Misconfigured(f"{host!r} is not an address.", host_cure) from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cure = (
                "Close the program that has it (another VerseCue, or Rhema?), or set http.port to a free one."
            )
            raise Unavailable(
                f"Port {port} is already in use, so the pages and the API are off.", cure
            ) from error
        if error.errno == errno.EACCES:
            raise Misconfigured(
                f"This user may not open port {port}.", "Set http.port above 1023."
            ) from error
        raise Unavailable(f"Cannot listen on {host}, so the pages and the API are off.", host_cure) from error


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    # In another website's frame, the operator's buttons could be put under a finger meant for something else.
    framing = "; frame-ancestors 'none'" if request.path == "/" else ""
    response.headers["Content-Security-Policy"] = POLICY + framing
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-cache"


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Malformed HTTP has had its 400. aiohttp would also log the line, which may hold a token."""
    return not (
        record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError)
    )

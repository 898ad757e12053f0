"""The web server on a real hub and pipeline, in a thread of its own."""

import asyncio
import contextlib
import http.client
import json
import threading
from typing import NamedTuple

from tests.support.rigs import free_port, wait_for
from versecue.daemon.hub import Hub
from versecue.daemon.places import Places
from versecue.daemon.web.server import serve
from versecue.daemon.web.settings import HttpSettings
from versecue.engine.commands import parse_command
from versecue.engine.pipeline import Pipeline


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Booth:
    def __init__(self, library, home, **settings):
        # Its clock stands still, so that nothing decays or times out on a slow machine.
        self.hub = Hub(Pipeline(library, **settings), clock=lambda: 0.0)
        self.places = Places(home, home, home, home)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.hub.healths.pop("http", None)
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        self._thread.start()
        wait_for(lambda: "http" in self.hub.healths)

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._task.cancel)
            self._thread.join()

    async def _serve(self):
        self._loop, self._task = asyncio.get_running_loop(), asyncio.current_task()
        with contextlib.suppress(asyncio.CancelledError):
            await serve(HttpSettings(port=self.port), self.hub, self.places, lambda: b"versecue_up 1\n")

    @contextlib.contextmanager
    def frozen(self):
        """Every socket stays open, and nothing is answered."""
        thaw = threading.Event()
        self._loop.call_soon_threadsafe(thaw.wait)
        try:
            yield
        finally:
            thaw.set()

    @property
    def state(self):
        return self.call(lambda: self.hub.state)

    @property
    def live_ref(self):
        return self.call(self.hub.status)["live_ref"]

    def call(self, function, *arguments):
        async def on_the_loop():
            return function(*arguments)

        return asyncio.run_coroutine_threadsafe(on_the_loop(), self._loop).result()

    def command(self, name, value=None):
        self.call(self.hub.command, parse_command(name, value))

    def say(self, text):
        self.call(self.hub.caption, text)

    def request(self, method, path, body=None, headers=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(
                method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {}
            )
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

"""The real `versecue run`, in a home of its own and on free ports."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import tomlkit

from tests.support.rigs import free_port, wait_for

VERSECUE = str(Path(sys.executable).with_name("versecue"))
_HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def versecue(home, *arguments, env=None, **options):
    """One command, to its end."""
    env = {**os.environ, "VERSECUE_HOME": str(home), **(env or {})}
    command = [VERSECUE, *map(str, arguments)]
    return subprocess.run(command, env=env, text=True, capture_output=True, timeout=240, **options)


class Daemon:
    def __init__(self, home, config="", arguments=("--input", "none"), env=None, prefix=()):
        self.home = Path(home)
        self.port = free_port()
        self.osc_port = free_port(socket.SOCK_DGRAM)
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._command = [*prefix, VERSECUE, "run", *map(str, arguments)]
        self._env = {**os.environ, "VERSECUE_HOME": str(home), **(env or {})}
        self.home.mkdir(parents=True, exist_ok=True)
        self.configure(config)

    def config_text(self, config=""):
        """`config`, with free ports, and with meaning and MIDI off unless it has their sections."""
        tables = tomlkit.parse(config).unwrap()
        tables.setdefault("http", {}).setdefault("port", self.port)
        tables.setdefault("osc", {}).setdefault("port", self.osc_port)
        tables["osc"].setdefault("tcp_port", 0)
        tables.setdefault("semantic", {"enabled": False})
        tables.setdefault("midi", {"enabled": False})
        return tomlkit.dumps(tables)

    def configure(self, config):
        (self.home / "config.toml").write_text(self.config_text(config))

    def spawn(self):
        with (self.home / "stdout").open("ab") as stdout, (self.home / "stderr").open("ab") as stderr:
            self.process = subprocess.Popen(
                self._command, env=self._env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )

    def start(self):
        """Returns once HTTP answers and quotations can be found."""
        self.spawn()
        wait_for(self._is_up, patience_s=180)

    def stop(self, signal_number=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(signal_number)
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()

    @property
    def log(self):
        return (self.home / "stderr").read_text()

    @property
    def events(self):
        """What it has printed, if it was started with --json."""
        return [json.loads(line) for line in (self.home / "stdout").read_text().split("\n")[:-1]]

    def get(self, path):
        with _HTTP.open(self.url + path, timeout=30) as reply:
            return reply.read().decode()

    def post(self, path, **body):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), headers)
        with _HTTP.open(request, timeout=30) as reply:
            return json.load(reply)

    def status(self):
        return json.loads(self.get("/api/v1/status"))

    def health(self, name):
        return self.status()["integrations"].get(name, {"state": "absent", "cause": "", "cure": ""})

    def command(self, name, value=None):
        return self.post("/api/v1/command", command=name, value=value)

    def say(self, text):
        return self.post("/api/v1/transcript", text=text)

    def _is_up(self):
        assert self.process.poll() is None, self.log
        with contextlib.suppress(OSError):
            return self.health("bibles")["state"] != "starting"


@contextlib.contextmanager
def daemon(home, config="", **options):
    running = Daemon(home, config, **options)
    try:
        running.start()
        yield running
    finally:
        if running.process:
            running.stop()

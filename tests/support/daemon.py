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

import psutil
import tomlkit

from tests.support.rigs import free_port, require, wait_for

VERSECUE = str(Path(sys.executable).with_name("versecue"))
PATIENCE_S = 180
MODEL_PARTS = ("audio", "speech", "semantic")
_HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def versecue(home, *arguments, env=None, **options):
    """One command, to its end."""
    env = {**os.environ, "VERSECUE_HOME": str(home), **(env or {})}
    command = [VERSECUE, *map(str, arguments)]
    return subprocess.run(command, env=env, text=True, capture_output=True, timeout=240, **options)


def unshared(option):
    """A prefix that gives a command its own mounts (-m), or no network (-n)."""
    require("unshare")
    if subprocess.run(["unshare", "-r", option, "true"], capture_output=True).returncode:
        require("user namespaces")
    return ["unshare", "-r", option]


def patched(code):
    """A prefix that runs this code first, in the daemon's own process."""
    then = "import sys\nfrom versecue.daemon.cli import main\ndel sys.argv[0]\nmain()"
    return [sys.executable, "-c", f"{code}\n{then}"]


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Daemon:
    def __init__(self, home, config="", arguments=("--input", "none"), env=None, prefix=(), slow=()):
        """`start` does not wait for the parts named in `slow`, nor for those that load a model."""
        self._slow = {*MODEL_PARTS, *slow}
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
        """Returns once every part but the slow ones is ready, off or faulty."""
        self.spawn()
        wait_for(self._is_up, PATIENCE_S)

    def stop(self, signal_number=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(signal_number)
        try:
            return self.process.wait(60)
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

    def reaches(self, name, *states):
        wait_for(lambda: self.health(name)["state"] in states, PATIENCE_S)

    def child(self, module):
        """The process that runs this module, such as "speech.worker"."""

        def found():
            assert self.process.poll() is None, self.log
            for process in psutil.Process(self.process.pid).children():
                with contextlib.suppress(psutil.NoSuchProcess):  # a child may be on its way in or out
                    if "".join(process.cmdline()).endswith(module):
                        return process

        return wait_for(found, PATIENCE_S)

    def command(self, name, value=None):
        return self.post("/api/v1/command", command=name, value=value)

    def say(self, text):
        return self.post("/api/v1/transcript", text=text)

    def _is_up(self):
        assert self.process.poll() is None, self.log
        with contextlib.suppress(OSError):
            healths = self.status()["integrations"]
            return {name for name, each in healths.items() if each["state"] == "starting"} <= self._slow


@contextlib.contextmanager
def daemon(home, config="", **options):
    running = Daemon(home, config, **options)
    try:
        running.start()
        yield running
    finally:
        if running.process:
            running.stop()

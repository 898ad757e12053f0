"""What a user installs runs the demo, far from the checkout."""

import os
import subprocess

import pytest

from tests.support.daemon import Daemon
from tests.support.rigs import require, wait_for


def uv(*arguments):
    subprocess.run(["uv", "--quiet", *map(str, arguments)], check=True)


@pytest.mark.packaging
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo(source, tmp_path, request, monkeypatch):
    require("uv", "git")
    root = request.config.rootpath
    monkeypatch.chdir(tmp_path)
    uv("venv", "--python", root / ".venv/bin/python", "venv")
    package = f"git+{root.as_uri()}"
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", "dist", root)
        (package,) = tmp_path.glob("dist/*.whl")
    uv("pip", "install", "--python", "venv", package)

    monkeypatch.setattr("tests.support.daemon.VERSECUE", os.path.abspath("venv/bin/versecue"))
    daemon = Daemon(tmp_path / "home", arguments=["--demo", "--json"])
    try:
        daemon.start()
        live = wait_for(lambda: [event for event in daemon.events if event["event"] == "live"], 120)
        assert live[0]["ref"] == "John.3.16"
        assert "overlay.js" in daemon.get("/overlay")
    finally:
        daemon.stop()

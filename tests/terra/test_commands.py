"""The real `versecue terra`, `ctl` and `status`."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.daemon import daemon, versecue
from tests.support.rigs import require
from versecue.daemon.local_socket.client import call
from versecue.engine.terra import build


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    home = tmp_path_factory.mktemp("h")
    build(["Amazing Grace", "São João"], home / "songs.terra")
    with daemon(home, '[terra.memories]\nsongs = "songs.terra"') as started:
        yield started


def test_build_verify_and_query_name_the_same_memory(tmp_path):
    (tmp_path / "list").write_text("Galatians\n# old\nPsalms\x1b[2J\n")
    built = versecue(tmp_path, "terra", "build", "list", "-o", "m", cwd=tmp_path)
    assert built.stderr == "Left out line 2 '# old': it is a comment.\n"
    sha256 = built.stdout.split()[-1]
    assert (
        f"verified, 2 names, SHA-256 {sha256}" in versecue(tmp_path, "terra", "verify", tmp_path / "m").stdout
    )
    table = versecue(tmp_path, "terra", "query", "Galatian", "--memory", tmp_path / "m").stdout
    assert "0.9609 0.6406 0.9609 0.8889 0.8571 0.8750 0.9609  bytes   Galatians" in table
    assert f"Rule simple, memory SHA-256 {sha256}" in table
    assert "\x1b" not in table


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("terra build list -o list", "overwrite its own list"),
        ("terra verify list", "not a Terra memory"),
        ("ctl nxet", "Did you mean next?"),
        ("status", "VerseCue is not running"),
    ],
)
def test_a_failure_is_a_cause_and_a_cure(tmp_path, arguments, cause):
    (tmp_path / "list").write_text("Job\n")
    failed = versecue(tmp_path, *arguments.split(), cwd=tmp_path)
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert cause in failed.stderr
    assert (tmp_path / "list").read_text() == "Job\n"


def test_ctl_takes_values_without_quotes(running):
    assert versecue(running.home, "ctl", "goto", "John", "3:16").stdout.startswith("John 3:16 (KJV)")
    assert "threshold 0.75" in versecue(running.home, "ctl", "confidence_step", "-0.05").stdout
    status = json.loads(versecue(running.home, "status", "--json").stdout)
    assert (status["live_ref"], status["confidence_threshold"]) == ("John.3.16", pytest.approx(0.75))
    assert re.search(r"Screen +John 3:16.*socket +ready", versecue(running.home, "status").stdout, re.S)


def test_what_is_not_a_plain_command_gets_the_full_parser(running):
    assert "next_verse" in versecue(running.home, "ctl", "--help").stdout
    assert versecue(running.home, "ctl", "--", "opacity", "0.5").returncode == 0
    assert running.status()["opacity"] == 0.5


def test_ctl_passes_on_the_daemons_refusal(running):
    refused = versecue(running.home, "ctl", "goto", "John", "99:1")
    assert refused.returncode == 1
    assert "John" in refused.stderr


def test_ctl_imports_nothing_heavy(running):
    imports = versecue(running.home, "ctl", "show", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "platformdirs" in imports
    assert re.findall(r"\| +(numpy|pydantic|aiohttp|asyncio|rich)$", imports, re.M) == []


def test_a_query_can_be_run_again_offline(running):
    served = call(running.home / "versecue.sock", "terra.query", query="sao joao", memory="songs")
    offline = versecue(
        running.home, "terra", "query", "sao joao", "--memory", running.home / "songs.terra", "--json"
    )
    assert json.loads(offline.stdout) == served


@pytest.mark.rig
def test_the_manuals_socat_line_works(running):
    require("socat")
    manual = (Path(__file__).parents[2] / "docs" / "socket.md").read_text()
    (line,) = re.findall(r"^echo .*socat.*$", manual, re.M)
    reply = subprocess.check_output(line, shell=True, env=os.environ | {"VERSECUE_HOME": str(running.home)})
    assert json.loads(reply)["result"]["results"][0]["text"] == "Philippians"


def test_a_second_daemon_is_refused_until_the_first_is_killed(running):
    second = versecue(running.home, "run", "--input", "none")
    assert second.returncode == 1
    assert "already running" in second.stderr
    running.stop(signal.SIGKILL)
    assert "not running" in versecue(running.home, "status").stderr
    running.start()
    assert call(running.home / "versecue.sock", "status")["mode"] == "auto"

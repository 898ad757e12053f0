"""`versecue run`, as a process."""

import contextlib
import os
import pty
import select
import signal
import socket
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.daemon import PATIENCE_S, VERSECUE, Daemon, daemon, patched, versecue
from tests.support.rigs import free_port, wait_for
from tests.support.systemd import notify_socket
from versecue.daemon.cli.run import names_a_file
from versecue.daemon.local_socket.client import call
from versecue.daemon.monitoring.notify import Notifier
from versecue.engine.problems import Unavailable


def test_it_serves_at_once_and_tells_systemd_json_readers_and_prometheus(tmp_path_factory):
    home = tmp_path_factory.mktemp("h")
    with notify_socket() as (env, told):
        (home / "stderr").touch()
        env["JOURNAL_STREAM"] = "{0.st_dev}:{0.st_ino}".format((home / "stderr").stat())
        config = f"[obs]\nport = {free_port()}"  # one that is off is no reason to starve the watchdog
        with daemon(home, config, arguments=["--input", "none", "--json"], env=env) as running:
            running.say("Turn to Romans chapter eight verse twenty eight.")
            assert running.status()["live_ref"] == "Rom.8.28"
            wait_for(lambda: "STATUS=Running; needs attention: obs" in told)
            pings = told.count("WATCHDOG=1")
            wait_for(lambda: told.count("WATCHDOG=1") >= pings + 3)
            samples = {
                (sample.name, *sample.labels.values()): sample.value
                for family in text_string_to_metric_families(running.get("/metrics"))
                for sample in family.samples
            }
            assert running.stop() == 0
    assert (told[0], told.count("READY=1"), told[-1]) == ("READY=1", 1, "STOPPING=1")
    assert samples["versecue_verses_shown_total", "direct"] == 1
    assert samples["versecue_detection_delay_seconds_count",] == 1
    assert samples["versecue_integration_state", "obs", "retrying"] == 1
    assert samples["versecue_integration_state", "obs", "ready"] == 0
    assert samples["versecue_backlog_seconds",] == 0
    assert [event["ref"] for event in running.events if event["event"] == "live"] == ["Rom.8.28"]
    assert "\n<6>Showing Romans 8:28" in running.log
    assert "\n<4>obs: retrying." in running.log
    assert "twenty eight" not in running.log
    assert not (home / "versecue.sock").exists()


SLOW_TO_OPEN = """
import asyncio
from versecue.daemon import lifetime, notes
from versecue.daemon.local_socket import server as local_socket
from versecue.daemon.web import server

def late(part):
    async def run(*arguments):
        await asyncio.sleep(0.3)
        await part(*arguments)
    return run

notes.run, server.serve = late(notes.run), late(server.serve)
lifetime.CONCORDANCE_PATIENCE_S = local_socket.HTTP_PATIENCE_S = None
"""


def test_once_the_socket_answers_the_other_surfaces_are_open_and_the_notes_are_read(tmp_path):
    def first_status():
        with contextlib.suppress(Unavailable):
            return call(tmp_path / "versecue.sock", "status")

    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "sunday.txt").write_text("John 11:35")
    running = Daemon(tmp_path, prefix=patched(SLOW_TO_OPEN))
    running.spawn()
    try:
        status = wait_for(first_status, PATIENCE_S)
        assert {status["integrations"][name]["state"] for name in ("http", "osc", "bibles")} == {"ready"}
        assert status["playlist"] == ["John.11.35"]
    finally:
        running.stop()


def test_ready_is_said_again_if_the_notify_socket_was_full(tmp_path_factory, monkeypatch):
    address = str(tmp_path_factory.mktemp("h") / "notify")
    monkeypatch.setenv("NOTIFY_SOCKET", address)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address)
        systemd.setblocking(False)
        notifier, waiting = Notifier(), 0
        with contextlib.suppress(BlockingIOError):
            while True:
                with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as other:
                    waiting += other.sendto(b"x", socket.MSG_DONTWAIT, address)
        notifier.ready()
        notifier.alive(0, {})
        assert {systemd.recv(999) for _ in range(waiting)} == {b"x"}
        notifier.alive(0.1, {})
        assert systemd.recv(999) == b"READY=1"


def test_a_port_in_use_gets_one_message_and_the_rest_runs_on(tmp_path):
    running = Daemon(tmp_path, "[display]\nclear_after_s = 0")
    with contextlib.ExitStack() as stack:
        squatter = stack.enter_context(socket.create_server(("127.0.0.1", running.port)))
        running.spawn()
        stack.callback(running.stop)
        wait_for(lambda: "already in use" in running.log, 120)
        assert "John 3:16" in versecue(tmp_path, "ctl", "goto", "John 3:16").stdout
        second = versecue(tmp_path, "run", "--input", "none")
        assert second.returncode == 1
        assert "already running" in second.stderr
        squatter.close()
        wait_for(lambda: "http: ready" in running.log)
        assert running.status()["live_ref"] == "John.3.16"
    assert running.log.count("already in use") == 1


@pytest.mark.parametrize("content", [None, b"", b"This is not sound.\n" * 50])
def test_an_input_file_that_is_not_audio_ends_it_with_one_message(tmp_path, content):
    Daemon(tmp_path)
    if content is not None:
        (tmp_path / "sermon.mp3").write_bytes(content)
    done = versecue(tmp_path, "run", "--input", "sermon.mp3", "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "sermon.mp3" in done.stderr


@pytest.mark.parametrize(
    "name", ["desk.monitor", "USB Audio 2.0", "Mic/Line 1", "X-USB: Audio (hw:1,0)", "3"]
)
def test_a_device_name_is_not_taken_for_a_file(name):
    assert not names_a_file(name)


def test_a_terminal_shows_the_level_the_words_and_the_verse(tmp_path):
    running = Daemon(tmp_path)
    screen, terminal = pty.openpty()
    env = {**os.environ, "VERSECUE_HOME": str(tmp_path), "TERM": "xterm", "COLUMNS": "100"}
    command = [VERSECUE, "run", "--input", "none"]
    running.process = subprocess.Popen(command, env=env, stdin=terminal, stdout=terminal, stderr=terminal)
    drawn = bytearray()

    def shows(text):
        while select.select([screen], [], [], 0)[0]:
            drawn.extend(os.read(screen, 2**16))
        return text.encode() in drawn

    try:
        wait_for(lambda: shows("http: ready"), 120)
        running.say("Hear [bold] John 11:35 please.")
        wait_for(lambda: shows("Jesus wept.") and shows("[bold] John") and shows(" dB"))
    finally:
        assert running.stop(signal.SIGINT) == 0  # though nobody reads the terminal any more
        os.close(screen)
        os.close(terminal)


def test_it_prints_its_version(tmp_path):
    assert versecue(tmp_path, "--version").stdout.startswith("versecue 0.")

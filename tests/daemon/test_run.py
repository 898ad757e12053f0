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

from tests.support.daemon import VERSECUE, Daemon, daemon, versecue
from tests.support.rigs import wait_for
from versecue.daemon.cli.run import names_a_file


def test_it_serves_at_once_and_tells_systemd_json_readers_and_prometheus(tmp_path_factory):
    home = tmp_path_factory.mktemp("h")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(home / "notify"))
        systemd.settimeout(60)
        env = {"NOTIFY_SOCKET": str(home / "notify"), "WATCHDOG_USEC": "300000"}
        (home / "stderr").touch()
        env["JOURNAL_STREAM"] = "{0.st_dev}:{0.st_ino}".format((home / "stderr").stat())
        config = "[obs]\nport = 1"  # a projector that is off is no reason to stop feeding the watchdog
        with daemon(home, config, arguments=["--input", "none", "--json"], env=env) as running:
            running.say("Turn to Romans chapter eight verse twenty eight.")
            assert running.status()["live_ref"] == "Rom.8.28"
            told = set()
            while not {b"READY=1", b"STATUS=Running; needs attention: obs"} <= told:
                told.add(systemd.recv(999))
            assert [systemd.recv(999) for _ in range(3)] == [b"WATCHDOG=1"] * 3
            samples = {
                (sample.name, *sample.labels.values()): sample.value
                for family in text_string_to_metric_families(running.get("/metrics"))
                for sample in family.samples
            }
            running.process.terminate()
            while systemd.recv(999) != b"STOPPING=1":
                pass
            assert running.process.wait(20) == 0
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


def test_a_port_in_use_gets_one_message_and_the_rest_runs_on(tmp_path):
    running = Daemon(tmp_path)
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

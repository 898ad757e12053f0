"""Faults, injected into the real process."""

import contextlib
import http.client
import random
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest

from tests.support.daemon import daemon, patched, unshared
from tests.support.osc import message, send_udp
from tests.support.rigs import require, wait_for
from tests.support.systemd import notify_socket
from versecue.daemon.journal import checkpoints, lines, read_journal
from versecue.daemon.local_socket.client import call

KEPT = ("live_ref", "queue", "playlist", "mode", "confidence_threshold", "translation", "hold", "on_air")


def shown(journal):
    return [each.fields["ref"] for each in read_journal(journal) if each.event == "live"]


def test_after_kill_9_and_a_torn_journal_the_service_goes_on_where_it_was(tmp_path):
    with daemon(tmp_path) as running:
        running.command("preview", "Psalm 23:1")
        running.command("add_to_queue")
        running.command("translation", "NHEB")
        running.command("confidence", 0.65)
        running.command("goto", "Romans 8:28-30")
        running.command("mode", "assist")
        running.say("Turn to Habakkuk 3:16.")
        before = running.status()
        running.stop(signal.SIGKILL)
        for path in (tmp_path / "journal").iterdir():
            with path.open("ab") as file:
                file.write(path.read_bytes().splitlines()[-1][:-9])
        running.start()
        assert before["queue"] == ["Hab.3.16"]
        assert {key: running.status()[key] for key in KEPT} == {key: before[key] for key in KEPT}
        running.command("mode", "auto")
        running.say("Now look at verse thirty one.")
        assert running.status()["live_ref"] == "Rom.8.31"
    assert shown(tmp_path / "journal") == ["Rom.8.28", "Rom.8.31"]


def test_killed_at_random_moments_it_loses_nothing_that_it_acknowledged(tmp_path):
    chance = random.Random(7)
    with daemon(tmp_path) as running:
        for _ in range(3):
            running.command("goto", "Psalm 119:1")
            acknowledged = 1
            threading.Timer(chance.uniform(0.02, 0.2), running.process.kill).start()
            with contextlib.suppress(OSError, http.client.HTTPException):
                while acknowledged < 170:
                    running.command("next_verse")
                    acknowledged += 1
            running.process.wait()
            running.start()
            allowed = (f"Ps.119.{acknowledged}", f"Ps.119.{acknowledged + 1}")
            assert running.status()["live_ref"] in allowed
            assert shown(tmp_path / "journal")[-1] in allowed


SLOW_DISK = """
import time
from versecue.daemon.journal import lines, writer

append = lines.append
lines.append = lambda *arguments: time.sleep(0.2) or append(*arguments)
writer.STALLED_S = 600
"""


def test_on_a_slow_disk_each_surface_replies_only_once_the_journal_has_it(tmp_path):
    with daemon(tmp_path, prefix=patched(SLOW_DISK)) as running:
        running.command("goto", "John 11:35")
        assert shown(tmp_path / "journal") == ["John.11.35"]
        running.say("Turn to Romans 8:28.")
        assert shown(tmp_path / "journal")[-1] == "Rom.8.28"
        call(tmp_path / "versecue.sock", "command", command="next_verse")
        assert shown(tmp_path / "journal")[-1] == "Rom.8.29"


def after_mounting(*arguments):
    """A prefix for the command that gives it, and it alone, one more mount."""
    require("mount")
    script = 'mount "$1" "$2" "$3" "$4" "$5" && shift 5 && exec "$@"'
    return [*unshared("-m"), "sh", "-c", script, "-", *map(str, arguments)]


@pytest.mark.rig
def test_a_full_disk_costs_only_the_journal_which_catches_up_afterwards(tmp_path):
    (tmp_path / "journal").mkdir()
    with daemon(
        tmp_path, prefix=after_mounting("-ttmpfs", "-o", "size=64k", "none", tmp_path / "journal")
    ) as running:
        disk = Path(f"/proc/{running.process.pid}/root{tmp_path}/journal")
        with pytest.raises(OSError, match="No space"):
            (disk / "ballast").write_bytes(bytes(2**17))
        for verse in range(1, 41):
            running.command("goto", f"Psalm 119:{verse}")
        wait_for(lambda: "No space left" in running.health("journal")["cause"])
        assert running.status()["live_ref"] == "Ps.119.40"
        (disk / "ballast").unlink()
        running.reaches("journal", "ready")
        assert shown(disk) == [f"Ps.119.{verse}" for verse in range(1, 41)]
    assert running.log.count("No space left") == 1


@pytest.mark.rig
def test_it_starts_and_serves_from_a_read_only_home(tmp_path):
    with daemon(tmp_path, prefix=after_mounting("--bind", "-o", "ro", tmp_path, tmp_path)) as running:
        running.say("Turn to John 3:16.")
        assert running.status()["live_ref"] == "John.3.16"
        wait_for(lambda: "Read-only" in running.health("journal")["cause"])
        assert running.stop() == 0
    assert "Traceback" not in running.log


def test_a_stalled_output_delays_no_other_and_not_the_exit(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        port = deaf.getsockname()[1]
        config = (
            f'[webhook]\nurl = "http://127.0.0.1:{port}/"\n[obs]\nport = {port}\n[text_files]\nfolder = "out"'
        )
        with daemon(tmp_path, config, slow=["webhook", "obs"]) as running:
            running.command("goto", "John 11:35")
            verse = tmp_path / "out" / "verse.txt"
            wait_for(lambda: verse.exists() and verse.read_text() == "Jesus wept.")
            running.reaches("webhook", "retrying")
            assert running.stop() == 0
    assert [each.event for each in read_journal(tmp_path / "journal")] == ["start", "live", "stop"]


HANGS_ON_HOLD = """
import sys, time
from versecue.engine.pipeline import Pipeline

def tick(pipeline, *_):
    if pipeline.state.hold:
        print("Stuck.", file=sys.stderr, flush=True)
        time.sleep(3600)
    return []

Pipeline.tick = tick
"""


def test_a_hung_pipeline_starves_the_watchdog_and_still_obeys_sigterm(tmp_path):
    with notify_socket() as (env, told), daemon(tmp_path, env=env, prefix=patched(HANGS_ON_HOLD)) as running:
        wait_for(lambda: "WATCHDOG=1" in told)
        send_udp(running.osc_port, message("/versecue/hold"))
        wait_for(lambda: "Stuck." in running.log)
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as marker:
            marker.sendto(b"hung", env["NOTIFY_SOCKET"])
        assert running.stop() == 0
    assert told[-1] == "hung"


def test_waking_from_a_long_sleep_ends_the_service_once(tmp_path):
    with daemon(tmp_path, "[schedule]\nreset_after_s = 1") as running:
        running.command("hold", True)
        running.command("goto", "John 3:16")
        running.process.send_signal(signal.SIGSTOP)
        time.sleep(1.1)
        running.process.send_signal(signal.SIGCONT)
        wait_for(lambda: running.status()["live_ref"] is None)
        assert not running.status()["hold"]
    events = [each.event for each in read_journal(tmp_path / "journal")]
    assert events[events.index("live") :] == ["live", "clear", "reset", "stop"]


def days_ahead(journal):
    *_, (at, _) = lines.read(journal / checkpoints.CURRENT)
    return round((at.timestamp() - time.time()) / 86400)


@pytest.mark.rig
def test_a_leap_of_the_wall_clock_neither_clears_the_screen_nor_spoils_recovery(tmp_path):
    require("faketime")
    library = subprocess.check_output(["faketime", "-m", "now", "printenv", "LD_PRELOAD"], text=True).strip()
    clock = tmp_path / "clock"
    clock.write_text("+0")
    env = {
        "LD_PRELOAD": library,
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    with daemon(tmp_path, env=env) as running:
        running.command("goto", "John 3:16")
        for days in (900, -900):
            clock.with_suffix(".new").write_text(f"{days:+}d")
            clock.with_suffix(".new").replace(clock)
            wait_for(lambda days=days: days_ahead(tmp_path / "journal") == days)
            assert running.status()["live_ref"] == "John.3.16"
        running.stop(signal.SIGKILL)
        running.start()
        assert running.status()["live_ref"] == "John.3.16"

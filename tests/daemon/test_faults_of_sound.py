"""The recogniser and the sound server fail under the real process, with the real model."""

import signal

import psutil
import pytest

from tests.support.daemon import daemon
from tests.support.pulse import virtual_desk
from tests.support.rigs import wait_for
from versecue.daemon.listening import demo_file
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE

PATIENCE_S = 120


def children(running):
    return psutil.Process(running.process.pid).children(recursive=True)


def recogniser(running):
    [process] = [each for each in children(running) if "versecue.engine.speech.worker" in each.cmdline()]
    return process


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.rig
def test_buttons_work_while_speech_is_killed_and_the_sound_server_frozen_and_both_return(tmp_path):
    with (
        virtual_desk() as desk,
        daemon(
            tmp_path, "[display]\nclear_after_s = 0", arguments=["--input", desk.name], env=desk.env
        ) as running,
    ):

        def reaches(part, *states):
            wait_for(lambda: running.health(part)["state"] in states, PATIENCE_S)

        reaches("speech", "ready")
        reaches("audio", "ready", "warning")  # a silent desk is a warning
        running.command("goto", "Psalm 46:1")
        recogniser(running).kill()
        desk.freeze()
        wait_for(lambda: "speech: retrying" in running.log, PATIENCE_S)
        reaches("audio", "retrying")
        running.command("next_verse")
        assert running.status()["live_ref"] == "Ps.46.2"

        desk.thaw()
        reaches("speech", "ready")
        reaches("audio", "ready", "warning")
        desk.play(read_recording(demo_file())[: 7 * RATE])
        wait_for(lambda: running.status()["live_ref"] == "John.3.16", PATIENCE_S)

        desk.freeze()
        recogniser(running).send_signal(signal.SIGSTOP)
        left = children(running)
        assert running.stop() == 0
        wait_for(lambda: all(map(is_gone, left)))
    assert "Stopped." in running.log
    assert "Traceback" not in running.log


def test_the_demo_is_heard_and_kill_9_leaves_no_process_behind(tmp_path):
    with daemon(tmp_path, arguments=["--demo", "--json"]) as running:
        wait_for(lambda: any(event["event"] == "live" for event in running.events), PATIENCE_S)
        assert running.status()["live_ref"].startswith("John.3.")
        assert "versecue_speech_delay_seconds_count 0.0" not in running.get("/metrics")
        left = recogniser(running)
        running.stop(signal.SIGKILL)
        wait_for(lambda: is_gone(left))

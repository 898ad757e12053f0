"""The recogniser and the sound server fail under the real process, with the real model."""

import signal

import psutil
import pytest

from tests.support.daemon import Daemon, daemon, is_gone, unshared
from tests.support.pulse import virtual_desk
from tests.support.rigs import wait_for
from versecue.daemon.listening import demo_file
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE

PATIENCE_S = 120


@pytest.mark.rig
def test_buttons_work_while_speech_is_killed_and_the_sound_server_frozen_and_both_return(tmp_path):
    with (
        virtual_desk() as desk,
        daemon(
            tmp_path, "[display]\nclear_after_s = 0", arguments=["--input", desk.name], env=desk.env
        ) as running,
    ):
        running.reaches("speech", "ready")
        running.reaches("audio", "ready", "warning")  # a silent desk is a warning
        running.command("goto", "Psalm 46:1")
        running.child("speech.worker").kill()
        desk.freeze()
        wait_for(lambda: "speech: retrying" in running.log, PATIENCE_S)
        running.reaches("audio", "retrying")
        running.command("next_verse")
        assert running.status()["live_ref"] == "Ps.46.2"

        desk.thaw()
        running.reaches("speech", "ready")
        running.reaches("audio", "ready", "warning")
        desk.play(read_recording(demo_file())[: 7 * RATE])
        wait_for(lambda: running.status()["live_ref"] == "John.3.16", PATIENCE_S)
        assert "versecue_speech_delay_seconds_count 0.0" not in running.get("/metrics")

        desk.freeze()
        running.child("speech.worker").send_signal(signal.SIGSTOP)
        left = psutil.Process(running.process.pid).children(recursive=True)
        assert running.stop() == 0
        wait_for(lambda: all(map(is_gone, left)))
    assert "Stopped." in running.log
    assert "Traceback" not in running.log


@pytest.mark.rig
def test_choosing_another_channel_reopens_the_desk_and_keeps_the_model(tmp_path):
    with virtual_desk() as desk, daemon(tmp_path, arguments=["--input", desk.name], env=desk.env) as running:
        running.reaches("speech", "ready")
        recogniser = running.child("speech.worker")
        running.configure("[audio]\nchannels = [60]")
        wait_for(lambda: "60" in running.health("audio")["cause"], PATIENCE_S)
        running.configure("[audio]\nchannels = [5]")
        running.reaches("audio", "ready", "warning")
        assert running.child("speech.worker") == recogniser


@pytest.mark.rig
def test_the_demo_is_heard_with_no_network_and_kill_9_leaves_no_process_behind(tmp_path):
    running = Daemon(tmp_path, arguments=["--demo", "--json"], prefix=unshared("-n"))
    running.spawn()
    try:
        recogniser = running.child("speech.worker")
        live = wait_for(lambda: [each for each in running.events if each["event"] == "live"], PATIENCE_S)
        assert live[0]["ref"] == "John.3.16"
    finally:
        running.stop(signal.SIGKILL)
    wait_for(lambda: is_gone(recogniser))

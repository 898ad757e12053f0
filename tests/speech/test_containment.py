"""Faults injected into the real daemon's child processes."""

import signal

import pytest

from tests.support.daemon import daemon, is_gone
from tests.support.pulse import virtual_desk
from tests.support.rigs import wait_for
from versecue.daemon.listening import demo_file
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE


@pytest.mark.rig
def test_a_hung_recogniser_is_replaced_and_no_child_outlives_the_daemon(tmp_path):
    config = "[speech]\nthreads = 1"
    with (
        virtual_desk() as desk,
        daemon(tmp_path, config, arguments=["--input", "desk"], env=desk.env) as running,
    ):
        running.reaches("speech", "ready")
        recogniser = running.child("speech.worker")
        recogniser.suspend()
        wait_for(lambda: "Speech recognition is not answering" in running.log, 60)
        wait_for(lambda: is_gone(recogniser))

        running.reaches("speech", "ready")
        desk.play(read_recording(demo_file())[: 6 * RATE])
        wait_for(lambda: running.status()["live_ref"] == "John.3.16", 90)

        children = [running.child("speech.worker"), running.child("audio_driver")]
        for process in children:
            process.suspend()
        running.stop(signal.SIGKILL)
        wait_for(lambda: all(map(is_gone, children)))

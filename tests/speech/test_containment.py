"""Faults injected into the real daemon's child processes."""

import contextlib
import signal

import psutil
import pytest

from tests.support.daemon import daemon
from tests.support.pulse import virtual_desk
from tests.support.rigs import wait_for
from versecue.daemon.listening import demo_file
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE


def child(running, module):
    children = psutil.Process(running.process.pid).children()
    return next(process for process in children if process.cmdline()[-1].endswith(module))


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.rig
def test_a_hung_recogniser_is_replaced_and_no_child_outlives_the_daemon(tmp_path):
    config = "[speech]\nthreads = 1"
    with (
        virtual_desk() as desk,
        daemon(tmp_path, config, arguments=["--input", "desk"], env=desk.env) as running,
    ):

        def speech_is_ready():
            wait_for(lambda: running.health("speech")["state"] == "ready", 120)

        speech_is_ready()
        recogniser = child(running, "speech.worker")
        recogniser.suspend()
        wait_for(lambda: "Speech recognition is not answering" in running.log, 60)
        assert is_gone(recogniser)

        speech_is_ready()
        desk.play(read_recording(demo_file())[: 6 * RATE])
        wait_for(lambda: running.status()["live_ref"] == "John.3.16", 90)

        children = [child(running, "speech.worker"), child(running, "audio_driver")]
        for process in children:
            process.suspend()
        running.stop(signal.SIGKILL)
        wait_for(lambda: all(map(is_gone, children)))

"""The real daemon, driven from outside."""

import subprocess

import pytest

from tests.support.daemon import daemon
from tests.support.jack import jack, plugged_in
from tests.support.rigs import require, wait_for

TAKE_1, NEXT_VERSE, HOLD, LIVE_LAMP = 56, 36, 11, 62
GREEN, RED, YELLOW = 1, 3, 5


@pytest.mark.rig
def test_a_service_is_run_from_a_pad_and_a_console(tmp_path):
    require("jackd", "oscsend")
    with jack() as env, plugged_in("APC MINI", env) as pad, daemon(tmp_path, "[midi]", env=env) as cue:

        def osc(*words):
            subprocess.run(["oscsend", "127.0.0.1", str(cue.osc_port), *words], check=True)

        def until(**fields):
            wait_for(lambda: fields.items() <= cue.status().items())

        wait_for(lambda: cue.health("midi")["state"] == "ready")
        osc("/versecue/mode", "s", "assist")
        osc("/rhema/confidence", "i", "65")
        until(mode="assist", confidence_threshold=0.65)

        cue.say("Turn with me to Romans chapter 8 verse 28.")
        wait_for(lambda: pad.light(TAKE_1) == YELLOW)
        pad.tap(TAKE_1)
        pad.tap(NEXT_VERSE)
        pad.tap(HOLD)
        until(live_ref="Rom.8.29", hold=True)
        wait_for(lambda: (pad.light(LIVE_LAMP), pad.light(HOLD)) == (GREEN, RED))

        osc("/versecue/next_verse", "i", "1")
        osc("/versecue/next_verse", "i", "0")
        osc("/versecue/goto", "s", "Hezekiah 1:1")
        osc("/rhema/hide")
        until(live_ref="Rom.8.30", on_air=False)

        assert cue.stop() == 0
        wait_for(lambda: pad.light(HOLD) == 0)
        assert "Hezekiah" in cue.log
        assert "Traceback" not in cue.log

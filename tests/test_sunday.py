"""The whole job, with nothing faked: speech on a sound desk becomes a verse in OBS and on the overlay."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, picture, visit
from tests.support.daemon import daemon
from tests.support.obs import running_obs
from tests.support.pulse import virtual_desk
from tests.support.rigs import wait_for
from versecue.daemon.listening import demo_file
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE

PULPIT = 3  # its channel on the desk
BLUE, RED = 0xFFB06020, 0xFF3030A0
PATIENCE_S = 90


@pytest.mark.rig
def test_a_service_goes_on_through_a_cut_an_obs_restart_and_an_unplugged_desk(tmp_path):
    sermon = read_recording(demo_file())
    opening, closing = sermon[: 7 * RATE], sermon[-14 * RATE :]

    with virtual_desk() as desk, running_obs() as obs, chromium() as browser:
        obs.add_scene("Wide", BLUE)
        obs.add_scene("Close", RED)
        obs.call("SetCurrentProgramScene", sceneName="Wide")
        config = f"""
            audio = {{ device = "{desk.name}", channels = [{PULPIT}] }}
            obs = {{ port = {obs.port}, password = "{obs.password}" }}
            display = {{ clear_after_s = 0 }}
        """
        with (
            daemon(tmp_path, config, arguments=("--json",), env=desk.env) as versecue,
            visit(browser, f"{versecue.url}/overlay") as overlay,
        ):

            def both_show(reference, words, moment):
                wait_for(lambda: words in (obs.text() or "") and obs.lettering(), PATIENCE_S)
                assert reference in obs.text("VerseCue Reference")
                expect(overlay.locator("body")).to_contain_text(words)
                expect(overlay.locator("body")).to_contain_text(reference)
                assert picture(overlay).getbbox()
                obs.screenshot().save(tmp_path / f"{moment} in OBS.png")
                picture(overlay).save(tmp_path / f"{moment} on the overlay.png")

            versecue.reaches("obs", "ready")
            versecue.reaches("speech", "ready")
            versecue.reaches("audio", "ready", "warning")  # a silent desk is a warning
            assert not obs.lettering()
            desk.play(opening, [PULPIT])
            both_show("John 3:16", "For God so loved the world", "first verse")

            obs.call("SetCurrentProgramScene", sceneName="Close")
            both_show("John 3:16", "For God so loved the world", "after the cut")

            obs.stop()
            desk.unplug()
            versecue.reaches("obs", "retrying")
            versecue.reaches("audio", "retrying")
            assert desk.name in versecue.health("audio")["cause"].lower()
            versecue.command("goto", "Psalm 46:1")
            obs.start()
            both_show("Psalm 46:1", "our refuge and strength", "after the restart")

            desk.plug()
            versecue.reaches("audio", "ready", "warning")
            desk.play(closing, [PULPIT])
            both_show("Romans 8:28", "all things work together", "after the desk returned")

            assert versecue.stop() == 0
            wait_for(lambda: not obs.lettering())
            shown = [event["ref"] for event in versecue.events if event["event"] == "live"]
            assert shown == ["John.3.16", "Ps.46.1", "Rom.8.28"]  # and no wrong verse on the way
            assert obs.password not in versecue.log
            assert "Traceback" not in versecue.log

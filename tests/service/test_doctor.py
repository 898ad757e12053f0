import json
import socket

import numpy as np
import pytest

from tests.support.daemon import Daemon, daemon, versecue
from tests.support.pulse import virtual_desk
from tests.support.rigs import free_port, wait_for
from versecue.daemon.checkup.bundle import write_bundle
from versecue.daemon.checkup.doctor import examine
from versecue.daemon.checkup.models import judge_pace
from versecue.daemon.checkup.sound import judge
from versecue.daemon.home_lock import claim_home
from versecue.daemon.listening.desk import Level
from versecue.engine.speech.models import prepare_model
from versecue.engine.speech.pace import Pace
from versecue.engine.speech.settings import SpeechSettings
from versecue.integrations.link import Health

SECRETS = """
[obs]
host = "booth.example"
port = 4456
password = "hunter2"
[webhook]
url = "http://hooks.example/key-in-path"
headers = {Authorization = "Bearer in-a-header"}
body = {key = "in-a-body"}
[osc_out]
port = 53000
on_live = [["/connect", 987654]]
"""


def doctor(home, *arguments, env=None):
    done = versecue(home, "doctor", "--json", *arguments, env=env)
    assert "Traceback" not in done.stderr
    return done.returncode, {each["name"]: each for each in map(json.loads, done.stdout.splitlines())}


@pytest.mark.rig
def test_it_hears_clipping_times_the_model_and_tries_each_output(places):
    prepare_model(SpeechSettings(), places.cache)
    config = f'[audio]\ndevice = "desk"\n[text_files]\nfolder = "{places.data}"\n[obs]\nport = {free_port()}'
    stopped = Daemon(places.config, config)
    with virtual_desk() as desk, socket.create_server(("127.0.0.1", stopped.port)):
        desk.play(np.sign(np.sin(np.arange(16_000 * 120) / 5)), channels=[2])
        status, found = doctor(places.config, "--bundle", places.data / "bundle.json", env=desk.env)
    assert status == 1
    assert "Channel 2 is clipping" in found["audio"]["cause"]
    assert "s to recognise" in found["pace"]["cause"]
    assert "Open OBS" in found["obs"]["cure"]
    assert str(stopped.port) in found["http"]["cause"]
    assert {found[name]["state"] for name in ("settings", "speech", "osc", "text_files")} == {"ready"}
    assert (places.data / "verse.txt").read_text() == ""
    bundle = json.loads((places.data / "bundle.json").read_text())
    assert [each["name"] for each in bundle["findings"]] == list(found)


def test_missing_things_are_named_and_nothing_is_downloaded(places):
    config = """
    audio.device = "no such desk"
    speech.model = "nobody/nothing"
    semantic.model = "nobody/nothing"
    display.translation = "NIV"
    terra.memories.songs = "lost.terra"
    midi = {}
    """
    Daemon(places.config, config)
    status, found = doctor(places.config)
    assert status == 1
    assert "versecue prepare" in found["speech"]["cure"] and "pace" not in found
    assert "versecue prepare" in found["semantic"]["cure"]
    assert "no such desk" in found["audio"]["cause"]
    assert "NIV" in found["bibles"]["cause"]
    assert "lost.terra" in found["socket"]["cause"]
    assert found["midi"]["state"] in ("off", "ready")


def test_beside_a_running_daemon_neither_doctor_nor_setup_touches_the_screen(places):
    verse = places.data / "verse.txt"
    with daemon(places.config, f'[text_files]\nfolder = "{places.data}"') as running:
        running.command("goto", "John 11:35")
        running.command("hold", True)
        wait_for(lambda: verse.exists() and verse.read_text())
        written = verse.stat().st_mtime_ns
        status, found = doctor(places.config)
        assert "no sample is sent" in versecue(places.config, "setup", "--output", "text_files").stdout
        assert (verse.read_text(), verse.stat().st_mtime_ns) == ("Jesus wept.", written)
    assert (status, found["daemon"]["state"], found["text_files"]["state"]) == (0, "ready", "ready")
    assert "pace" not in found


def test_no_output_is_tried_beside_a_daemon_that_does_not_answer(places):
    with claim_home(places):
        *_, (name, health) = examine(places)
    assert (name, health.state) == ("daemon", "blocked")


@pytest.mark.parametrize(
    ("peaks", "channels", "state", "words"),
    [
        ([-12, -100], (), "ready", "-12 dB"),
        ([-100, -100], (), "blocked", "allow microphone access"),
        ([-55, -100], (), "warning", "send up"),
        ([-30, 0], (), "warning", "Channel 2 is clipping"),
        ([-30, 0], (1,), "ready", "-30 dB"),
        ([-100, -100, -20], (), "blocked", "audio.channels = [3]"),
        ([-12], (2,), "blocked", "no channel 2"),
    ],
)
def test_levels_are_judged_channel_by_channel(peaks, channels, state, words):
    health = judge([Level(peak - 10, peak) for peak in peaks], channels)
    assert health.state == state
    assert words in health.cause + health.cure


def test_a_slow_computer_is_told_what_to_do():
    assert judge_pace(Pace(0.4, 0.2)).state == "ready"
    assert "little to spare" in judge_pace(Pace(0.9, 0.5)).cause
    assert "smaller model" in judge_pace(Pace(2.0, 1.0)).cure


def test_the_bundle_holds_no_secret_host_or_home_folder(places, monkeypatch):
    monkeypatch.setenv("HOME", "/home/volunteer")
    places.settings_file.write_text(SECRETS)
    said = Health("retrying", "booth.example:4456 and hooks.example are down.", "See /home/volunteer/log.")
    write_bundle(places.data / "bundle.json", [("obs", said)], places)
    text = (places.data / "bundle.json").read_text()
    for private in "hunter2", ".example", "key-in-path", "in-a-header", "in-a-body", "987654", "volunteer":
        assert private not in text
    bundle = json.loads(text)
    assert bundle["changed_settings"]["obs"] == {"host": "<redacted>", "port": 4456, "password": "<redacted>"}
    assert bundle["findings"][0]["says"] == "<redacted>:4456 and <redacted> are down. See ~/log."
    assert {"versecue", "numpy"} <= bundle["versions"].keys()


def test_broken_settings_end_the_checks_and_stay_out_of_the_bundle(places):
    places.settings_file.write_text("[obs]\nhunter2 = 1\n")
    ((name, health),) = findings = list(examine(places))
    assert (name, health.state) == ("settings", "blocked")
    assert "hunter2" in health.cause
    write_bundle(places.data / "bundle.json", findings, places)
    assert "hunter2" not in (places.data / "bundle.json").read_text()

import os
import pty
import select
import stat
import subprocess
import tomllib

import numpy as np
import pytest
from typer.testing import CliRunner

from tests.support.daemon import VERSECUE
from tests.support.pulse import virtual_desk
from tests.support.rigs import free_port, wait_for
from versecue.daemon.cli.setup import app
from versecue.daemon.listening.desk import Level
from versecue.daemon.settings import load_settings
from versecue.daemon.settings.manual import default_toml
from versecue.daemon.setup.live_meter import liveliest
from versecue.engine.problems import Problem


def setup(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False).output


class Person:
    """Reads a terminal, and types."""

    def __init__(self, terminal):
        self._terminal = terminal
        self._unread = b""

    def sees(self, text):
        def arrived():
            while select.select([self._terminal], [], [], 0)[0]:
                self._unread += os.read(self._terminal, 65536)
            return text.encode() in self._unread

        wait_for(arrived, patience_s=60)
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode()

    def answers(self, question, answer=""):
        before = self.sees(question)
        os.write(self._terminal, f"{answer}\n".encode())
        return before


@pytest.mark.rig
def test_the_guide_finds_the_pulpits_channel_and_shows_a_sample_verse(places, tmp_path):
    ours, theirs = pty.openpty()
    person, verse = Person(ours), tmp_path / "captions" / "verse.txt"
    with virtual_desk() as desk:
        env = {**os.environ, **desk.env, "TERM": "xterm", "PYTHONUTF8": "1"}
        # In a session of its own, or it would ask the developer's terminal for the password.
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        process = subprocess.Popen([VERSECUE, "setup"], env=env, start_new_session=True, **streams)
        try:
            listing = person.answers("Which input", "99")
            desk.play(0.3 * np.sin(np.arange(16_000 * 60) / 5), channels=[5])
            person.answers("Give a number", listing.partition("  desk ")[0].split()[-1])
            person.answers("█")
            person.answers("speaker? [5]")
            assert "Channel 5 peaks at" in person.answers("want to set up", "6, 7")
            person.answers("host [", "no such:host")
            person.answers("port [")
            person.sees("unseen")
            person.answers("): ", "secret")  # what is typed before the prompt's last space is thrown away
            assert "vmix.host" in person.answers("Answer again?", "n")
            person.answers("folder [", verse.parent)
            person.sees("should be on its screen")
            assert verse.read_text().startswith("For God so loved the world")
            assert not places.settings_file.exists()
            person.answers("take it down")
            person.sees("Saved")
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    settings = load_settings(places.settings_file)
    assert (settings.audio.device, settings.audio.channels) == ("desk", (5,))
    assert settings.integrations["text_files"].folder == verse.parent
    assert "vmix" not in settings.integrations
    assert verse.read_text() == ""


def test_with_no_terminal_and_no_flags_it_writes_the_commented_template(places):
    setup()
    assert places.settings_file.read_text() == default_toml()


def test_flags_put_each_value_under_its_explanation_in_a_private_file(places):
    flags = "--device X-USB --channel 3 --channel 4 --output obs --set obs.port=4456 --set obs.password=1234"
    setup(*flags.split(), "--no-test")
    settings, text = load_settings(places.settings_file), places.settings_file.read_text()
    assert (settings.audio.device, settings.audio.channels) == ("X-USB", (3, 4))
    assert settings.integrations["obs"].password.get_secret_value() == "1234"
    assert "WebSocket Server Settings (from 1 to 65535)\nport = 4456\n" in text
    assert stat.S_IMODE(places.settings_file.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "mine",
    [
        '# ours\n[audio]\ndevice = "Old"  # the desk\n[display]\n# [obs]\ntheme = "full-screen"\n',
        '\ufeff# ours\r\naudio.device = "Old"  # the desk\r\ndisplay = {theme = "full-screen"}',
    ],
)
def test_a_file_of_the_users_own_keeps_its_settings_and_comments(places, mine):
    places.settings_file.write_bytes(mine.encode())
    setup("--device", 'Desk "2"\\', "--output", "obs", "--set", "display.opacity=0.5", "--no-test")
    text = places.settings_file.read_text()
    assert "# ours" in text and "# the desk" in text
    assert tomllib.loads(text) == {
        "audio": {"device": 'Desk "2"\\'},
        "display": {"theme": "full-screen", "opacity": 0.5},
        "obs": {"enabled": True},
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--output powerpoint", "not an output"),
        ("--output propresenter", "propresenter.port"),
        ("--channel 0", "audio.channels"),
        ("--set obs.prot=1", "Did you mean obs.port"),
        ("--set obs.port=high", "obs.port"),
        ("--set port", "SECTION.KEY=VALUE"),
        ("--set obs.password=\udcff", "not valid text"),
    ],
    ids=ascii,
)
def test_a_bad_flag_changes_nothing(places, flags, cause):
    places.settings_file.write_text("# ours\n")
    with pytest.raises(Problem, match=cause):
        setup(*flags.split(), "--no-test")
    assert [file.read_text() for file in places.config.iterdir()] == ["# ours\n"]


def test_a_broken_file_is_not_overwritten(places):
    places.settings_file.write_text("[audio\n")
    with pytest.raises(Problem, match="line 1"):
        setup("--yes")
    assert places.settings_file.read_text() == "[audio\n"


def test_an_output_that_is_switched_off_fails_its_test_but_is_saved(places):
    with pytest.raises(Problem, match="Not everything passed"):
        setup("--set", f"obs.port={free_port()}")
    assert "obs" in load_settings(places.settings_file).integrations


def test_a_stereo_pair_is_suggested_but_not_a_quieter_channel_or_noise():
    assert liveliest([Level(-35, -20), Level(-20, -9), Level(-21, -10)]) == [2, 3]
    assert liveliest([Level(-70, -60), Level(-100, -100)]) == []

import json
import wave
from itertools import pairwise

import pytest

from tests.support.daemon import versecue
from versecue.daemon.listening import demo_file
from versecue.daemon.replay import ticks_between
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE


@pytest.fixture
def home(tmp_path):
    (tmp_path / "config.toml").write_text("[semantic]\nenabled = false")
    return tmp_path


def write(path, *segments):
    keys = ("start", "end", "text")
    path.write_text(json.dumps({"segments": [dict(zip(keys, each, strict=True)) for each in segments]}))


def screen(done):
    events = [json.loads(line) for line in done.stdout.splitlines()]
    return [
        (each["file"], each.get("ref"), each["t"]) for each in events if each["event"] in ("live", "clear")
    ]


def test_each_file_starts_fresh_keeps_its_name_and_ends_without_a_clear(home):
    write(home / "a.json", (0, 2, "Turn to Romans 8:28"))
    write(home / "b.json", (0, 2, "Now look at verse thirty."))
    done = versecue(home, "replay", "./a.json", "b.json", "a.json", "--json", cwd=home)
    assert screen(done) == [("./a.json", "Rom.8.28", 2), ("a.json", "Rom.8.28", 2)]
    assert {path.name for path in home.iterdir()} == {"a.json", "b.json", "config.toml"}


def test_time_passes_between_words_and_a_long_silence_ends_the_service(home):
    write(home / "a.json", (0, 2, "Turn to Romans 8:28."), (9000, 9000 + 2, "Now look at verse thirty."))
    (_, shown, _), (_, cleared, t) = screen(versecue(home, "replay", home / "a.json", "--json"))
    assert (shown, cleared, t) == ("Rom.8.28", None, pytest.approx(62, abs=0.11))


def test_a_bad_file_is_named_and_does_not_cost_the_others(home):
    (home / "torn.json").write_text('{"segments": [\n{"start"')
    (home / "good.txt").write_text("Turn to John 11:35.")
    done = versecue(home, "replay", "gone.srt", "torn.json", "gone.mp3", "good.txt", cwd=home)
    assert done.returncode == 1
    for name, message in zip(("gone.srt", "torn.json", "gone.mp3"), done.stderr.splitlines(), strict=True):
        assert name in message
    assert "Jesus wept." in done.stdout


def test_realtime_counts_from_the_start_of_the_file_and_includes_computing(home):
    write(home / "a.json", (0, 0.5, "Turn to Romans 8:28."))
    [(_, ref, t)] = screen(versecue(home, "replay", home / "a.json", "--realtime", "--json"))
    assert ref == "Rom.8.28"
    assert t >= 0.5


def test_a_report_of_a_recording(home):
    write(home / "a.json", (0, 2, "Turn to Romans 8:28."), (3, 9, "It is a comfort."))
    done = versecue(home, "replay", home / "a.json", "--report", "srt")
    assert "00:00:02,000 --> 00:00:09,000" in done.stdout
    assert "Romans 8:28" in done.stdout


def test_ticks_come_every_tenth_of_a_second_and_hurry_through_long_gaps():
    assert list(ticks_between(0.3, 0.65)) == [0.4, 0.5, 0.6]
    ticks = list(ticks_between(0, 1e9))
    assert all(a < b for a, b in pairwise(ticks))
    assert ticks[1199] == 120
    assert len(ticks) < 4000


def write_opening(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((read_recording(demo_file())[: 7 * RATE] * 32767).astype("<i2").tobytes())


def test_audio_plays_in_real_time(home):
    write_opening(home / "opening.wav")
    done = versecue(home, "replay", home / "opening.wav", "--realtime", "--json")
    assert (done.returncode, [ref for _, ref, _ in screen(done)]) == (0, ["John.3.16"])


def test_audio_gives_the_same_events_each_time(home):
    write_opening(home / "opening.wav")
    done = versecue(home, "replay", "opening.wav", "opening.wav", "--json", cwd=home)
    lines = done.stdout.splitlines()
    assert lines[: len(lines) // 2] == lines[len(lines) // 2 :]
    assert [ref for _, ref, _ in screen(done)] == ["John.3.16"] * 2


def test_prepare_says_when_it_is_done_and_names_a_model_that_cannot_be_had(home):
    assert "Ready." in versecue(home, "prepare").stdout
    (home / "config.toml").write_text(f'[semantic]\nenabled = false\n[speech]\nmodel = "{home}"')
    done = versecue(home, "prepare")
    assert (done.returncode, done.stdout) == (1, "")
    assert str(home) in done.stderr.splitlines()[-1]

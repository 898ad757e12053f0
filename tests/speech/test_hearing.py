"""With the real model."""

import shutil

import numpy as np
import pytest

from versecue.daemon.listening import demo_file
from versecue.daemon.places import Places
from versecue.engine.events import Live
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Misconfigured
from versecue.engine.speech.heard import Expectation
from versecue.engine.speech.models import TRANSFORMERS_FILES, load_model, prepare_model
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.settings import SpeechSettings
from versecue.engine.speech.sound import BLOCK, RATE, silence
from versecue.engine.speech.stream import Stream
from versecue.engine.speech.word import plain

CACHE = Places.find().cache


@pytest.fixture(scope="module")
def whisper():
    return load_model(SpeechSettings(model="base", threads=1), CACHE)


@pytest.fixture(scope="module")
def sermon():
    return read_recording(demo_file())


def hear(whisper, sound, expectation=Expectation, block=BLOCK):
    stream = Stream(whisper)
    for start in range(0, len(sound), block):
        yield from stream.feed(sound[start : start + block], expectation())
    yield stream.finish()


def text_of(steps):
    return plain(" ".join(word for heard in steps for word in heard.settled))


def test_twenty_does_not_flash_on_the_way_to_twenty_eight(whisper, sermon, library):
    pipeline, shown = Pipeline(library), []
    for heard in hear(whisper, sermon[-10 * RATE :], pipeline.expectation):
        shown += [event for event in pipeline.tick(heard.t) + pipeline.hear(heard) if isinstance(event, Live)]
    assert [str(event.ref) for event in shown] == ["Rom.8.28"]
    assert shown[0].t < 7  # the reading of it has hardly begun


def test_the_same_sound_gives_the_same_steps(whisper, sermon):
    first, second = (list(hear(whisper, sermon[: 3 * RATE])) for _ in range(2))
    assert first == second
    assert text_of(first).startswith("good morning")


@pytest.mark.parametrize("gain", [1, 0.03])
def test_a_backlog_is_caught_up_in_few_passes_at_any_level(whisper, sermon, gain):
    steps = list(hear(whisper, sermon[: 15 * RATE] * np.float32(gain), block=15 * RATE))
    assert text_of(steps).count("john chapter three verse sixteen") == 1
    assert "should not perish" in text_of(steps)
    assert len(steps) < 8


def test_no_words_come_out_of_silence_hiss_or_hum(whisper):
    hiss = np.random.default_rng(1).normal(0, 0.1, 4 * RATE)
    hum = 0.3 * np.sign(np.sin(2 * np.pi * 100 * np.arange(4 * RATE) / RATE))
    sound = np.concatenate([silence(4), hiss, hum], dtype=np.float32)
    assert text_of(hear(whisper, sound, lambda: Expectation(True, "And Jesus wept.", ("John",)))) == ""


def test_a_folder_in_ctranslate2_form_is_used_as_it_is(tmp_path):
    folder = prepare_model(SpeechSettings(model="base"), CACHE)
    assert prepare_model(SpeechSettings(model=str(folder)), tmp_path) == folder


def test_a_model_that_is_not_whole_is_named(tmp_path):
    settings = SpeechSettings(model=str(tmp_path))
    with pytest.raises(Misconfigured, match=r"has no config\.json"):
        prepare_model(settings, tmp_path / "cache")
    for name in TRANSFORMERS_FILES:
        (tmp_path / name).write_text("{}")
    with pytest.raises(Misconfigured, match="usable Whisper model"):
        prepare_model(settings, tmp_path / "cache")
    shutil.copy(tmp_path / "config.json", tmp_path / "model.bin")
    with pytest.raises(Misconfigured, match="does not run"):
        load_model(settings, tmp_path / "cache")

"""The rules around the model, on words and sounds made by hand."""

from dataclasses import replace

import numpy as np
import pytest

from versecue.daemon.listening import demo_file
from versecue.engine.events import Live
from versecue.engine.pipeline import Pipeline
from versecue.engine.speech import citation
from versecue.engine.speech.heard import Expectation, Heard
from versecue.engine.speech.invention import without_inventions
from versecue.engine.speech.music import MusicDetector
from versecue.engine.speech.prompt import prompt_for
from versecue.engine.speech.recording import read_recording
from versecue.engine.speech.sound import RATE
from versecue.engine.speech.threads import Governor
from versecue.engine.speech.voice import FRAME
from versecue.engine.speech.word import Word


def words(text, each_s=0.4, unprompted=-1.0):
    """A word that ends in "?" is doubtful."""
    return [
        Word(word.rstrip("?"), at * each_s, (at + 1) * each_s, 0.4 if "?" in word else 1.0, unprompted)
        for at, word in enumerate(text.split())
    ]


def mended(text, scores, expected=(), openings=None):
    heard = [replace(word, openings=openings or {}) for word in words(text)]
    found = citation.find(heard, 0)
    better = found and citation.mended(heard, found, expected, lambda text: scores.get(text, -50))
    return better and " ".join(better)


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("in root? four two", "in Ruth"),
        ("read for Samuel twenty five", "read First Samuel"),
        ("first the? Sologians? chapter five", "first Thessalonians"),
        ("in Job? two verse", "in Joel"),
        ("in have a? Cach? one eight", "in Habakkuk"),
        ("second Samuel sixting? twenty two", "second Samuel sixteen"),
        ("at James Re? verse seventeen", "at James three"),
    ],
)
def test_a_book_that_fits_the_sound_replaces_a_mishearing(heard, said):
    numbers = " ".join(heard.split()[-2:])
    assert mended(heard, {heard.replace("?", ""): -10, f"{said} {numbers}": -9}) == said


def test_a_book_that_does_not_fit_the_sound_replaces_nothing():
    assert mended("in room? four two", {"in room four two": -5, "in Ruth four two": -20}) is None


def test_two_books_that_fit_as_well_leave_the_words_as_heard():
    scores = {"in Zephariah three two": -10, "in Zechariah three two": -9.5, "in Zephaniah three two": -9.6}
    assert mended("in Zephariah? three two", scores) is None
    assert mended("in Zephariah? three two", scores | {"in Zephaniah three two": -13}) == "in Zechariah"


def test_of_two_books_the_sound_decides_and_not_the_spelling():
    scores = {"at genre two verse": -7, "at John two verse": -10.7, "at Jonah two verse": -9.4}
    assert mended("at genre? two verse", scores, openings={"john": -3, "jonah": -5}) == "at Jonah"


def test_a_book_that_the_model_nearly_began_is_tried():
    scores = {"listen to jump thirty two": -5, "listen to Job thirty two": -9.5}
    assert mended("listen to jump? thirty two", scores, openings={"job": -15}) is None
    assert mended("listen to jump? thirty two", scores, openings={"job": -2}) == "listen to Job"


def test_a_name_before_a_pause_is_heard_again_only_after_a_summons():
    heard = words("scripture comes from a? Bacchic.?")
    scores = {"scripture comes from a Bacchic.": -13.6, "scripture comes from Habakkuk": -12.3}
    heard[3] = replace(heard[3], openings={"habakkuk": -4})
    better = citation.mended(heard, citation.before_pause(heard, 0), (), lambda text: scores.get(text, -50))
    assert better == ["scripture", "comes", "from", "Habakkuk"]
    assert citation.before_pause(words("my uncle comes from a? Bacchic.?"), 0) is None


def test_a_book_without_that_chapter_is_no_rival():
    assert mended("in root? nine two", {"in root nine two": -10, "in Ruth nine two": -5}) is None


def test_the_sermon_notes_break_a_tie_between_books():
    scores = {"in John two verse": -10, "in Jonah two verse": -10.5}
    assert mended("in John? two verse", scores) is None
    assert mended("in John? two verse", scores, expected=["Jonah"]) == "in Jonah"


@pytest.mark.parametrize(
    "text",
    [
        "we sing hymn five fifty",
        "up to five of them",
        "look at chapter three",
        "it was June nineteen twenty",
        "on June twenty first",
        "turn to number thirty two",
        "go to gate twenty three",
    ],
)
def test_other_numbers_are_no_citation(text):
    assert citation.find(words(text), 0) is None


def kept(heard, voice_ends_s, prompt=""):
    return " ".join(word.text for word in without_inventions(heard, 0, prompt, voice_ends_s))


def test_a_repeat_stays_only_if_there_was_time_to_say_it():
    heard = words("praise the Lord praise the Lord")
    assert kept(heard, 2.4) == "praise the Lord praise the Lord"
    assert kept(heard, 1.4) == "praise the Lord"


def test_an_echo_of_the_prompt_stays_only_if_the_sound_bears_it_out():
    prompt = "Turn to John three sixteen."
    assert kept(words("John three sixteen"), 1.2, prompt) == "John three sixteen"
    assert kept(words("John three sixteen", unprompted=-9), 1.2, prompt) == ""


@pytest.mark.parametrize("books", [(), ("Psalms", "John", "1 Peter", "Jude")])
def test_the_prompt_itself_shows_no_verse(library, books):
    pipeline = Pipeline(library)
    prompt = prompt_for(Expectation(books=books, passage="For God so loved the world"), [])
    events = pipeline.hear(Heard(1, tuple(prompt.split()), pause=True)) + pipeline.finish(10)
    assert not [event for event in events if isinstance(event, Live)]


def test_threads_back_off_while_they_share_a_core_and_are_tried_again_later():
    governor = Governor(2)

    def threads_after(t, cores_got):
        for _ in range(5):
            governor.worked(t, 0.3, 0.3 * cores_got)
        governor.worked(t, 0.001, 0.001)
        return governor.threads

    assert [threads_after(0, 1.8), threads_after(10, 0.9), threads_after(20, 1)] == [2, 1, 1]
    assert threads_after(60, 1) == 2


def keys(seconds):
    t = np.arange(2 * RATE) / RATE
    chords = [(0, 4, 7), (-7, -3, 0), (-5, -1, 2)] * seconds
    bars = [sum(np.sin(2 * np.pi * 220 * 2 ** (note / 12) * t) for note in chord) for chord in chords]
    return np.concatenate(bars)[: seconds * RATE].astype(np.float32) / 3


def sung_line(seconds):
    """One voice with vibrato, a note every 0.6 s and a breath every 3 s."""
    t = np.arange(seconds * RATE) / RATE
    semitones = np.array([0, 2, 4, 5, 7])[(t / 0.6).astype(int) % 5] + 0.2 * np.sin(2 * np.pi * 5.5 * t)
    phase = 2 * np.pi * np.cumsum(196 * 2 ** (semitones / 12)) / RATE
    return (sum(np.sin(n * phase) / n for n in range(1, 9)) * (t % 3 < 2.6) / 8).astype(np.float32)


def share_of_music(sound):
    detector, verdicts = MusicDetector(), []
    for frame in sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME):
        detector.add(frame)
        verdicts.append(detector.judge())
    return np.mean(verdicts[len(verdicts) // 4 :])


def test_held_notes_are_music_and_speech_over_soft_keys_is_not():
    speech = read_recording(demo_file())[: 16 * RATE]
    assert share_of_music(keys(16)) == 1
    assert share_of_music(sung_line(16)) > 0.9
    assert share_of_music(speech) == 0
    assert share_of_music(speech + keys(16) * speech.std() / 2) == 0

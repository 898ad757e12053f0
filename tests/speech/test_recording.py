import av
import numpy as np
import pytest

from versecue.engine.problems import Problem
from versecue.engine.speech.recording import check_recording, read_recording
from versecue.engine.speech.sound import RATE


def write_tone(path, codec, rate=48000, layout="stereo", seconds=2):
    """440 Hz, on the last channel only."""
    tracks = np.zeros((rate * seconds, av.AudioLayout(layout).nb_channels), np.float32)
    tracks[:, -1] = 0.5 * np.sin(2 * np.pi * 440 * np.arange(len(tracks)) / rate)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(tracks.reshape(1, -1), format="flt", layout=layout)
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("phone.wav", "pcm_u8", 8000, "mono"),
        ("desk.wav", "pcm_s24le", 96000, "7.1"),
        ("Predigt über: Römer 8.MP3", "mp3", 44100, "stereo"),
        ("a.flac", "flac", 22050, "stereo"),
        ("a.ogg", "libopus", 48000, "stereo"),
        ("a.m4a", "aac", 44100, "stereo"),
        ("a.mkv", "aac", 48000, "stereo"),
    ],
)
def test_any_common_format_gives_the_same_sound(tmp_path, name, codec, rate, layout):
    sound = read_recording(write_tone(tmp_path / name, codec, rate, layout))
    assert len(sound) / RATE == pytest.approx(2, abs=0.1)
    assert abs(np.fft.rfft(sound[RATE // 2 :][:RATE])).argmax() == 440
    assert sound.std() > 0.04


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "cannot be read"), (b"", "is empty"), (b"Notices for Sunday\n" * 50, "not an audio file")],
)
@pytest.mark.parametrize("name", ["sermon.wav", "sermon.mp3"])
def test_what_is_not_a_recording_is_refused_by_name(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(Problem, match=f"{name}.*{cause}"):
        check_recording(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "mp3"), ("a.flac", "flac"), ("a.m4a", "aac"), ("a.wav", "pcm_s16le")]
)
@pytest.mark.parametrize("share", [0.0005, 0.5])
def test_a_file_that_is_cut_short_says_so(tmp_path, name, codec, share):
    path = write_tone(tmp_path / name, codec, 16000, "mono", seconds=5)
    path.write_bytes(path.read_bytes()[: max(4, int(path.stat().st_size * share))])
    with pytest.raises(Problem, match=r"cut short|damaged"):
        read_recording(path)


def test_a_playlist_opens_nothing_else(tmp_path):
    write_tone(tmp_path / "private.wav", "pcm_s16le")
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(Problem):
        check_recording(tmp_path / "list.wav")

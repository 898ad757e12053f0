"""Synthetic speech from Piper's voices, and the rooms and noises to spoil it with."""

import json
from functools import cache
from pathlib import Path

import av
import numpy as np
import onnxruntime
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from versecue.engine.downloads import fetch
from versecue.engine.speech.sound import RATE, Sound

VOICES = {
    "john": "en/en_US/john/medium/en_US-john-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}


def say(text: str, voice: str, slowness: float = 1.0, pitch: float = 1.0) -> Sound:
    """`pitch` shifts the whole voice, as a larger or smaller speaker would."""
    piper = _voice(voice)
    chunks = piper.synthesize(text, SynthesisConfig(length_scale=slowness * pitch))
    sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return 0.5 * soxr.resample(sound, piper.config.sample_rate * pitch, RATE)


@cache
def _voice(name: str) -> PiperVoice:
    files = [f"{VOICES[name]}.onnx", f"{VOICES[name]}.onnx.json"]
    model, config = (fetch("rhasspy/piper-voices", files) / file for file in files)
    onnxruntime.set_seed(1)  # the voices draw noise
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(config.read_bytes())))


def with_pink_noise(sound: Sound, below_db: float) -> Sound:
    """Measured against the speech while it sounds, not against its pauses."""
    spectrum = np.fft.rfft(np.random.default_rng(1).standard_normal(len(sound)))
    hertz = np.fft.rfftfreq(len(sound), 1 / RATE)
    noise = np.fft.irfft(spectrum * (hertz >= 20) / np.sqrt(np.maximum(hertz, 20)), len(sound))
    return (sound + noise / noise.std() * _loudness(sound) / 10 ** (below_db / 20)).astype(np.float32)


def in_a_hall(sound: Sound, decay_s: float = 1.2, direct_db: float = 5.0) -> Sound:
    """A tail that falls 60 dB in `decay_s`, and holds `direct_db` less energy than the direct sound."""
    t = np.arange(round(decay_s * RATE)) / RATE
    response = np.random.default_rng(1).standard_normal(len(t)) * 10 ** (-3 * t / decay_s) * (t > 0.02)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(sound) + len(response)).bit_length()
    wet = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size))[: len(sound)]
    return (wet * abs(sound).max() / abs(wet).max()).astype(np.float32)


def _loudness(sound: Sound) -> float:
    powers = np.square(sound[: len(sound) // 400 * 400]).reshape(-1, 400).mean(axis=1)
    return float(np.sqrt(powers[powers > powers.mean() / 100].mean()))


def save(sound: Sound, path: Path) -> None:
    """As Opus for a name ending in .ogg, otherwise as WAV."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "libopus" if path.suffix == ".ogg" else "pcm_s16le", RATE, layout="mono"
        )
        stream.bit_rate = 24_000
        frame = av.AudioFrame.from_ndarray(np.clip(sound, -1, 1)[None], format="flt", layout="mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])

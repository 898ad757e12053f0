"""The one form that sound takes inside VerseCue: mono, 16 kHz, floats from -1 to 1."""

import numpy as np
from numpy.typing import NDArray

Sound = NDArray[np.float32]

RATE = 16_000
BLOCK = 1024  # samples handed on at a time
BLOCK_S = BLOCK / RATE
FLOOR_DB = -100.0


def silence(seconds: float = 0.0) -> Sound:
    return np.zeros(round(seconds * RATE), np.float32)


def decibels(amplitude: float) -> float:
    """Relative to full scale."""
    return max(FLOOR_DB, 20 * float(np.log10(max(amplitude, 1e-9))))


def level_db(sound: Sound) -> float:
    return decibels(float(np.sqrt(np.mean(np.square(sound))))) if sound.size else FLOOR_DB


def sane(sound: Sound) -> Sound:
    """One NaN from a driver or a damaged file would otherwise deafen the voice detector for good."""
    return np.clip(np.nan_to_num(sound), -1.0, 1.0)

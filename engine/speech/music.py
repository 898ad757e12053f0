"""Whether the sound is music, by two things that a talking voice does not do: hold a note, and never dip."""

from collections import deque

import numpy as np

from versecue.engine.speech.sound import Sound
from versecue.engine.speech.voice import FRAME, FRAME_S

SPAN = round(4.0 / FRAME_S)  # frames that are judged together
LEAST_SPAN = SPAN // 2
HELD = round(0.16 / FRAME_S)  # frames for which a note lasts, and a syllable's pitch does not
BAND = slice(6, 160)  # 100 to 2500 Hz
PEAK_WIDTH = 9  # bins
DIP = 0.15  # of the mean power
BEGINS, LASTS = 0.3, 0.15  # steadiness less dips; speech over soft keys stays near 0
STEADY_ALONE = 0.6  # an unaccompanied singer breathes between lines


class MusicDetector:
    """Loud moments count for more, so a voice over soft keys is judged as a voice."""

    def __init__(self) -> None:
        self._taper = np.hanning(2 * FRAME).astype(np.float32)
        self._last: Sound = np.zeros(FRAME, np.float32)
        self._peaks: deque[Sound] = deque(maxlen=HELD + 1)
        self._frames: deque[Sound] = deque(maxlen=SPAN)
        self._music = False

    def add(self, frame: Sound) -> None:
        spectrum = np.abs(np.fft.rfft(np.concatenate([self._last, frame]) * self._taper))[BAND]
        self._last = frame
        peaks = np.maximum(spectrum - np.convolve(spectrum, np.full(PEAK_WIDTH, 1 / PEAK_WIDTH), "same"), 0)
        self._peaks.append(peaks)
        before = self._peaks[0]
        held, possible = peaks @ before, (peaks @ peaks + before @ before) / 2
        self._frames.append(np.array([held, possible, spectrum @ spectrum]))

    def judge(self) -> bool:
        if len(self._frames) >= LEAST_SPAN:
            held, possible, power = np.array(self._frames).T
            steady = held.sum() / (possible.sum() + 1e-12)
            dips = np.mean(power < DIP * power.mean())
            self._music = bool(steady > STEADY_ALONE or steady - dips > (LASTS if self._music else BEGINS))
        return self._music

"""Whether somebody is speaking, frame by frame."""

import numpy as np
from faster_whisper.vad import get_vad_model

from versecue.engine.speech.sound import RATE, Sound

FRAME = 512
FRAME_S = FRAME / RATE
CONTEXT = 64
BEGINS, LASTS = 0.5, 0.3  # a voice must be likelier to be taken up than to be kept


class VoiceDetector:
    """Silero's model, with its state carried along the stream."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._context: Sound = np.zeros(CONTEXT, np.float32)
        self._speaking = False

    def hears(self, frame: Sound) -> bool:
        given = np.concatenate([self._context, frame])[None]
        likelihood, self._h, self._c = self._session.run(None, {"input": given, "h": self._h, "c": self._c})
        self._context = frame[-CONTEXT:]
        self._speaking = likelihood.item() >= (LASTS if self._speaking else BEGINS)
        return self._speaking

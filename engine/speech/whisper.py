"""Whisper on a short window of sound: words, with their times and how sure it is of each."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from versecue.engine.speech.sound import RATE, Sound, silence

PADDING_S = float(os.environ.get("PAD", 1.5))  # Whisper ends its text more readily when silence follows
SHORTEST_WINDOW_S = float(os.environ.get("SHORT", 4.0))
MEL_FRAMES_PER_S = 100
STEP_S = 0.02  # of the encoder's output
ALIGN_BEYOND_S = 0.3  # room for words that were never said to fall outside the sound


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start_s: float
    end_s: float
    sure: float  # the probability of its least likely piece

    @property
    def plain(self) -> str:
        return plain(self.text)


def plain(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


@dataclass(frozen=True, slots=True)
class Encoded:
    features: Any
    seconds: float


@dataclass(frozen=True, slots=True)
class Reading:
    words: list[Word]  # those given as the beginning come first
    no_speech: float


class Whisper:
    def __init__(self, folder: Path, cuda: bool, threads: int) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder),
            "cuda" if cuda else "cpu",
            compute_type="auto" if cuda else "int8",
            intra_threads=threads,
        )
        self._mel = FeatureExtractor(feature_size=self._model.n_mels)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        task = ("en", "transcribe") if self._model.is_multilingual else ()
        self._start = [self._special(name) for name in ("startoftranscript", *task)]
        self._end = self._special("endoftext")
        # With digits barred, "two four" cannot be glued into "24".
        digits = [
            token
            for token in range(self._end)
            if any(c in "0123456789" for c in self._tokenizer.id_to_token(token))
        ]
        self._suppressed = [-1, *digits]
        self._tokens = lru_cache(maxsize=256)(self._encode_text)

    def encode(self, sound: Sound) -> Encoded:
        """Only the sound and a little silence, where `transcribe` would encode 30 s."""
        seconds = len(sound) / RATE
        padded = np.concatenate([sound, silence(max(PADDING_S, SHORTEST_WINDOW_S - seconds))])
        mel = self._mel(padded, padding=0)
        mel = np.ascontiguousarray(mel[None, :, : mel.shape[1] // 2 * 2], np.float32)
        return Encoded(self._model.encode(ctranslate2.StorageView.from_array(mel)), seconds)

    def read(self, encoded: Encoded, prompt: str, beginning: Sequence[str], most_tokens: int) -> Reading:
        """The words of the window, made to start with `beginning`."""
        given = [self._tokens(word) for word in beginning]
        forced = [token for word in given for token in word]
        context = [*self._context(prompt), self._special("notimestamps")]
        (result,) = self._model.generate(
            encoded.features,
            [context + forced],
            beam_size=1,
            max_length=self._length_for(len(context), len(forced) + most_tokens),
            suppress_tokens=self._suppressed,
            suppress_blank=False,
            return_logits_vocab=True,
            return_no_speech_prob=True,
        )
        tokens = [
            token for token in result.sequences_ids[0][: len(forced) + most_tokens] if token < self._end
        ]
        if len(tokens) <= len(forced):
            return Reading([], result.no_speech_prob)
        times = self._times(encoded, tokens)
        sure = [1.0] * len(forced)
        sure += [_probability(result.logits[0][at], tokens[at]) for at in range(len(forced), len(tokens))]
        firsts = np.cumsum([0, *map(len, given)]).tolist()[:-1]
        firsts += [at for at in range(len(forced), len(tokens)) if at == 0 or self._opens_word(tokens[at])]
        words = []
        for first, after in zip(firsts, [*firsts[1:], len(tokens)], strict=True):
            spoken = [at for at in range(first, after) if plain(self._tokenizer.decode([tokens[at]]))] or [
                first
            ]
            text = "".join(self._tokenizer.decode(tokens[first:after]).split())
            words.append(Word(text, times[first], times[spoken[-1] + 1], min(sure[at] for at in spoken)))
        return Reading(words, result.no_speech_prob)

    def likelihood(self, encoded: Encoded, prompt: str, words: Sequence[str]) -> list[float]:
        """The log probability of each word, if the window began with these."""
        pieces = [self._tokens(word) for word in words]
        tokens = [token for word in pieces for token in word]
        logs = np.log(np.maximum(self._align(encoded, self._context(prompt), tokens).text_token_probs, 1e-12))
        return [float(part.sum()) for part in np.split(logs, np.cumsum([len(word) for word in pieces])[:-1])]

    def _times(self, encoded: Encoded, tokens: list[int]) -> list[float]:
        """When each token starts, and then when the last one ends."""
        starts: dict[int, float] = {}
        for token, step in self._align(encoded, self._start, tokens).alignments:
            starts.setdefault(token, step * STEP_S)
        return [starts.get(at, encoded.seconds) for at in range(len(tokens) + 1)]

    def _align(self, encoded: Encoded, context: list[int], tokens: list[int]) -> Any:
        frames = round((encoded.seconds + ALIGN_BEYOND_S) * MEL_FRAMES_PER_S)
        return self._model.align(encoded.features, context, [tokens], frames)[0]

    def _context(self, prompt: str) -> list[int]:
        return [self._special("startofprev"), *self._tokens(prompt), *self._start] if prompt else self._start

    @staticmethod
    def _length_for(context: int, steps: int) -> int:
        """CTranslate2 takes min(length / 2, length - context) steps."""
        return max(2 * steps, context + steps - 1)

    def _encode_text(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def _opens_word(self, token: int) -> bool:
        return bool(self._tokenizer.id_to_token(token).startswith("Ġ"))  # how the vocabulary writes a space

    def _special(self, name: str) -> int:
        return int(self._tokenizer.token_to_id(f"<|{name}|>"))


def _probability(logits: Any, token: int) -> float:
    if logits.device != "cpu":
        logits = logits.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
    values = np.asarray(logits).ravel()
    return float(1 / np.exp(np.maximum(values - values[token], -40)).sum())

"""Whisper on a short window of sound: words, with their times and how sure it is of each."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from versecue.engine.speech.citation import watched_words
from versecue.engine.speech.sound import RATE, Sound, silence
from versecue.engine.speech.word import Word, plain

PADDING_S = 1.5  # Whisper ends its text more readily when silence follows
SHORTEST_WINDOW_S = 4.0
MEL_FRAMES_PER_S = 100
STEP_S = 0.02  # of the encoder's output
ALIGN_BEYOND_S = 0.3  # room for words that were never said to fall outside the sound
NO_SPEECH = 0.7
RIVALS = 12
LEAST_ODDS = 0.003  # of a rival, against the likeliest
_FIGURES = re.compile(r".*[0-9].*|Ġ?[IVX]{2,}|Ġ[VX]")


@dataclass(frozen=True, slots=True)
class Encoded:
    features: Any
    seconds: float


@dataclass(frozen=True, slots=True)
class Doubt:
    """About one token."""

    sure: float = 1.0
    rivals: tuple[str, ...] = ()
    openings: Mapping[str, float] = field(default_factory=dict)


class Whisper:
    def __init__(self, folder: Path, cuda: bool, threads: int) -> None:
        self._folder, self.cuda, self.threads = folder, cuda, threads
        self._model = self._load()
        self._mel = FeatureExtractor(feature_size=self._model.n_mels)
        self._tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        task = ("en", "transcribe") if self._model.is_multilingual else ()
        self._start = [self._special(name) for name in ("startoftranscript", *task)]
        self._end = self._special("endoftext")
        # With figures barred, "two four" cannot be glued into "24", nor "five three" into "VIII".
        spellings = (self._tokenizer.id_to_token(token) or "" for token in range(self._end))
        self._suppressed = [-1, *(token for token, text in enumerate(spellings) if _FIGURES.fullmatch(text))]
        self._watched = {
            word: [self._encode_text(form)[0] for form in (word, word.title())] for word in watched_words()
        }
        self._plain = lru_cache(maxsize=4096)(self._plain_token)
        self._tokens = lru_cache(maxsize=256)(self._encode_text)

    def use_threads(self, threads: int) -> None:
        """CTranslate2 fixes the number as it loads a model, which takes about as long as two passes."""
        if threads != self.threads:
            self.threads = threads
            del self._model  # first, so that the two are never in memory together
            self._model = self._load()

    def encode(self, sound: Sound) -> Encoded:
        """Only the sound and a little silence, where `transcribe` would encode 30 s."""
        seconds = len(sound) / RATE
        padded = np.concatenate([sound, silence(max(PADDING_S, SHORTEST_WINDOW_S - seconds))])
        mel = self._mel(padded, padding=0)
        mel = np.ascontiguousarray(mel[None, :, : mel.shape[1] // 2 * 2], np.float32)
        return Encoded(self._model.encode(ctranslate2.StorageView.from_array(mel)), seconds)

    def read(
        self, encoded: Encoded, prompt: str, beginning: Sequence[str], most_tokens: int, go_on: bool = False
    ) -> list[Word]:
        """The window's words, made to start with `beginning`, and with `go_on` not to end there."""
        given = [self._tokens(word) for word in beginning]
        forced = [token for word in given for token in word]
        context = [*self._context(prompt), self._special("notimestamps")]
        steps = len(forced) + most_tokens
        (result,) = self._model.generate(
            encoded.features,
            [context + forced],
            beam_size=1,
            max_length=max(2 * steps, len(context) + steps - 1),  # it halves this, and counts the context
            suppress_tokens=self._suppressed,
            suppress_blank=go_on,
            return_logits_vocab=True,
            return_no_speech_prob=not forced,
        )
        tokens = [token for token in result.sequences_ids[0][:steps] if token < self._end]
        if not tokens or result.no_speech_prob > NO_SPEECH:
            return []
        new = range(len(forced), len(tokens))
        doubts = [Doubt()] * len(forced) + [self._doubt(result.logits[0][at], tokens[at]) for at in new]
        firsts = list(accumulate(map(len, given), initial=0))[:-1]
        firsts += [at for at in new if at == 0 or self._opens_word(*tokens[at - 1 : at + 1])]
        return self._words(encoded, tokens, firsts, doubts)

    def likelihood(self, encoded: Encoded, prompt: str, text: str) -> float:
        """The log probability that the window begins with this text."""
        return sum(_logs(self._align(encoded, self._context(prompt), self._encode_text(text))))

    def _load(self) -> Any:
        device, precision = ("cuda", "auto") if self.cuda else ("cpu", "int8")
        return ctranslate2.models.Whisper(
            str(self._folder), device, compute_type=precision, intra_threads=self.threads
        )

    def _words(
        self, encoded: Encoded, tokens: list[int], firsts: list[int], doubts: list[Doubt]
    ) -> list[Word]:
        aligned = self._align(encoded, self._start, tokens)
        starts = {token: step * STEP_S for token, step in reversed(aligned.alignments)}
        unprompted = _logs(aligned)
        words = []
        for first, after in pairwise([*firsts, len(tokens)]):
            said = [at for at in range(first, after) if self._plain(tokens[at])] or [first]
            text = "".join(self._tokenizer.decode(tokens[first:after]).split()).rstrip("-")
            start_s, end_s = (starts.get(at, encoded.seconds) for at in (first, said[-1] + 1))
            sure, doubt = min(doubts[at].sure for at in said), doubts[first]
            words.append(Word(text, start_s, end_s, sure, unprompted[first], doubt.rivals, doubt.openings))
        return words

    def _doubt(self, logits: Any, token: int) -> Doubt:
        """A capital, a hyphen or a comma is no rival: they leave the words as they are."""
        if logits.device != "cpu":
            logits = logits.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        values = np.asarray(logits).ravel()
        odds = np.exp(np.maximum(values - values.max(), -40))
        rivals = {int(rival): self._plain(int(rival)) for rival in np.argpartition(odds, -RIVALS)[-RIVALS:]}
        same = sum(odds[rival] for rival, text in rivals.items() if text == self._plain(token))
        marks = sum(odds[rival] for rival, text in rivals.items() if not text and rival != self._end)
        sure = min(1.0, float(same / max(odds.sum() - marks, 1e-9)))
        likely = tuple(text for rival, text in rivals.items() if text and odds[rival] > LEAST_ODDS)
        total = float(odds.sum())
        openings = {
            word: math.log(max(odds[one], odds[two]) / total) for word, (one, two) in self._watched.items()
        }
        return Doubt(sure, likely, openings)

    def _plain_token(self, token: int) -> str:
        return plain(self._tokenizer.decode([token]))

    def _align(self, encoded: Encoded, context: list[int], tokens: list[int]) -> Any:
        frames = round((encoded.seconds + ALIGN_BEYOND_S) * MEL_FRAMES_PER_S)
        return self._model.align(encoded.features, context, [tokens], frames)[0]

    def _context(self, prompt: str) -> list[int]:
        return [self._special("startofprev"), *self._tokens(prompt), *self._start] if prompt else self._start

    def _encode_text(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def _opens_word(self, before: int, token: int) -> bool:
        """After a space, which the vocabulary writes as Ġ, or a hyphen: "second-Thessalonians"."""
        spelt = self._tokenizer.id_to_token
        return bool(spelt(token).startswith("Ġ") or spelt(before) == "-")

    def _special(self, name: str) -> int:
        return int(self._tokenizer.token_to_id(f"<|{name}|>"))


def _logs(aligned: Any) -> list[float]:
    return [math.log(max(probability, 1e-12)) for probability in aligned.text_token_probs]

"""Every word of every translation, in order and by word."""

import hashlib
import json
import os
from array import array
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from versecue.engine.atomic import replacing
from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import VERSE_COUNT
from versecue.engine.detection.everyday import pair_chances, pair_key, word_chances
from versecue.engine.detection.language import table
from versecue.engine.detection.wording import fold, synonyms

FORMAT = 1
BREAK = 0  # the token between verses
PADDING = 32  # breaks at both ends, so that looking around a word needs no bounds check
FILES_KEPT = 3
EVERYDAY_SHARE = 0.6  # of a sermon's words, those that are everyday English and not the Bible's


@dataclass(frozen=True)
class Concordance:
    spelling: NDArray[np.uint8]  # the stems, a line each; a stem's line is its token
    tokens: NDArray[np.int32]  # one translation after another
    verse_of: NDArray[np.uint16]  # the Ref.index at each place in `tokens`
    starts: NDArray[np.int32]  # [translation, Ref.index]: where the verse begins in `tokens`
    postings: NDArray[np.int32]  # places in `tokens`, sorted by token
    offsets: NDArray[np.int64]  # where each token's postings begin
    chance: NDArray[np.float32]  # how likely a preacher is to say each token when quoting nothing
    pairs: NDArray[np.int64]  # pairs of tokens that are common in English, ascending
    pair_chance: NDArray[np.float32]

    @classmethod
    def load(cls, library: Library, cache: Path) -> "Concordance":
        """From the cache, or built anew when it is missing, stale or damaged."""
        source = [FORMAT, table("wording"), [translation.digest for translation in library.translations]]
        path = cache / "concordance" / f"{hashlib.sha256(json.dumps(source).encode()).hexdigest()[:24]}.npz"
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as saved:
            return cls(**{field.name: saved[field.name] for field in fields(cls)})
        concordance = cls.build(library)
        with suppress(OSError):  # a full disk costs only the next start's time
            concordance._save(path)
        return concordance

    @classmethod
    def build(cls, library: Library) -> "Concordance":
        token_of = {"": BREAK}
        stream = array("i", [BREAK] * PADDING)
        starts = np.zeros((len(library.translations), VERSE_COUNT + 1), np.int32)
        for row, translation in zip(starts, library.translations, strict=True):
            for index, text in enumerate(translation.texts):
                row[index] = len(stream)
                stream.extend(token_of.setdefault(stem, len(token_of)) for stem in fold(text))
                stream.append(BREAK)
            row[VERSE_COUNT] = len(stream)
        stream.extend([BREAK] * PADDING)
        tokens = np.array(stream, np.int32)
        verses = np.tile(np.arange(VERSE_COUNT, dtype=np.uint16), len(starts))
        counts = np.bincount(tokens)
        chance = EVERYDAY_SHARE * np.array(word_chances(token_of))
        pairs = sorted(pair_chances(token_of).items())
        return cls(
            spelling=np.frombuffer("\n".join(token_of).encode(), np.uint8),
            tokens=tokens,
            verse_of=np.pad(verses.repeat(np.diff(starts).ravel()), PADDING, constant_values=VERSE_COUNT),
            starts=starts,
            postings=np.argsort(tokens, kind="stable").astype(np.int32),
            offsets=np.concatenate([[0], counts.cumsum()]),
            chance=(chance + (1 - EVERYDAY_SHARE) * counts / len(tokens)).astype(np.float32),
            pairs=np.array([key for key, _ in pairs], np.int64),
            pair_chance=np.array([chance for _, chance in pairs], np.float32),
        )

    @cached_property
    def stems(self) -> list[str]:
        return self.spelling.tobytes().decode().split("\n")

    @cached_property
    def token_of(self) -> dict[str, int]:
        return {stem: token for token, stem in enumerate(self.stems)}

    def synonyms(self, stem: str) -> list[int]:
        return [self.token_of[other] for other in synonyms().get(stem, ()) if other in self.token_of]

    def places(self, token: int) -> NDArray[np.int32]:
        """Where the token stands in `tokens`, ascending."""
        return self.postings[self.offsets[token] : self.offsets[token + 1]]

    def chance_after(self, first: int, second: int) -> float:
        """In everyday English."""
        at = int(np.searchsorted(self.pairs, key := pair_key(first, second)))
        return float(self.pair_chance[at]) if at < len(self.pairs) and self.pairs[at] == key else 0.0

    def translation_at(self, place: int) -> int:
        return int(np.searchsorted(self.starts[:, 0], place, side="right")) - 1

    def verse_tokens(self, translation: int, index: int) -> NDArray[np.int32]:
        return self.tokens[self.starts[translation, index] : self.starts[translation, index + 1] - 1]

    def _save(self, path: Path) -> None:
        with replacing(path) as file:
            np.savez(file, **{field.name: getattr(self, field.name) for field in fields(self)})
        for old in sorted(path.parent.glob("*.npz"), key=os.path.getmtime)[:-FILES_KEPT]:
            old.unlink()

"""A fixed set of texts that can be asked: which of you is closest to this?"""

from collections.abc import Iterable
from hashlib import sha256
from os import PathLike

import numpy as np

from versecue.engine.terra import terramin
from versecue.engine.terra.errors import TerraError
from versecue.engine.terra.names import select
from versecue.engine.terra.ranking import ROWS, RULES, Match, Rule, Scores, best_first
from versecue.engine.terra.shard import Probe, Shard

MAX_QUERY_CHARS = 1000
DEFAULT_TOP = 10
# Shards keep the cost linear and the scratch arrays in the processor's cache, and no one step holds
# the interpreter lock for long.
SHARD_SIZE = 16384


class Memory:
    """It never changes, so threads may share one."""

    def __init__(self, data: bytes) -> None:
        """Verify and index the bytes of a TERRAMIN file."""
        texts = select(terramin.decode(data)).kept
        self.sha256 = sha256(data).hexdigest()
        self._size = len(texts)
        self._shards = [Shard(texts[at : at + SHARD_SIZE]) for at in range(0, len(texts), SHARD_SIZE)]

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Memory":
        data = terramin.read(path)
        with terramin.naming(path):
            return cls(data)

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> "Memory":
        """The memory, and the SHA-256, that a file built from these texts has."""
        return cls(terramin.encode(select(texts).kept))

    def __len__(self) -> int:
        return self._size

    def query(self, text: str, rule: Rule = "simple", top: int = DEFAULT_TOP) -> list[Match]:
        """The `top` closest texts, best first."""
        _check(text, rule, top)
        probe = Probe.of(text)
        texts: list[str] = []
        scores = np.empty((ROWS, 0))
        for shard in self._shards:
            more_texts, more_scores = shard.best(probe, rule, top, scores)
            if not texts:
                texts, scores = more_texts, more_scores
            elif more_texts:
                texts, scores = _merged(texts + more_texts, np.hstack([scores, more_scores]), top)
        return [Match(text, *row) for text, row in zip(texts, scores.T.tolist(), strict=True)]


def _merged(texts: list[str], scores: Scores, top: int) -> tuple[list[str], Scores]:
    by_text = np.array(sorted(range(len(texts)), key=texts.__getitem__))
    order = by_text[best_first(scores[:, by_text], top)]
    return [texts[entry] for entry in order], scores[:, order]


def _check(text: str, rule: Rule, top: int) -> None:
    if len(text) > MAX_QUERY_CHARS:
        raise TerraError(
            f"The query is longer than {MAX_QUERY_CHARS} characters.", "Ask for one name at a time."
        )
    if rule not in RULES:
        raise TerraError(f"{repr(rule)[:40]} is not a rule.", f"Use {' or '.join(RULES)}.")
    if top < 1:
        raise TerraError("top must be at least 1.", "Ask for one result or more.")

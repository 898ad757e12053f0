"""The verses nearest in meaning to some words, by a scan of them all."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Ref
from versecue.engine.meaning.embedder import Embedder
from versecue.engine.meaning.model import MINILM, Model, indexed_translation
from versecue.engine.meaning.store import Records, load_records
from versecue.engine.progress import Progress, silent

if TYPE_CHECKING:  # the worker process does without pydantic
    from versecue.engine.meaning.settings import SemanticSettings

MINILM_UNRELATED = 0.23  # the mean cosine of two verses taken at random


class MeaningIndex:
    def __init__(self, embedder: Embedder, records: Records) -> None:
        self._embedder = embedder
        self._rows = np.flatnonzero(records["scale"])
        self._vectors, self._scales = records["vector"], records["scale"]
        self._stretch = 1.0
        if embedder.model.source != MINILM.source:
            centre = np.einsum("ij,i->j", self._vectors, self._scales) / max(len(self._rows), 1)
            self._stretch = (1 - MINILM_UNRELATED) / max(1 - float(centre @ centre), 0.01)

    @classmethod
    def build(
        cls, model: Model, texts: Sequence[str], text_digest: str, cache: Path, progress: Progress
    ) -> "MeaningIndex":
        embedder = Embedder.load(model, progress)
        return cls(embedder, load_records(embedder, texts, text_digest, cache, progress))

    def nearest(self, text: str, top: int) -> list[tuple[Ref, float]]:
        """Best first, with cosines.

        Some models put any two texts above 0.7. Another model's cosines are stretched so that unrelated
        verses score as they do with MiniLM, for which the thresholds are set.
        """
        if not text.strip() or (top := min(top, len(self._rows))) < 1:
            return []
        # einsum reads the bytes in place, and unlike a matrix product it wakes no threads.
        products = np.einsum("ij,j->i", self._vectors, self._embedder.query(text))
        cosines = (products * self._scales)[self._rows]
        best = np.sort(np.argpartition(-cosines, top - 1)[:top])
        return [
            (Ref.at(int(self._rows[place])), 1 - (1 - float(cosines[place])) * self._stretch)
            for place in best[np.argsort(-cosines[best], kind="stable")]
        ]


def prepare_index(
    settings: "SemanticSettings", library: Library, cache: Path, progress: Progress = silent
) -> MeaningIndex:
    """Fetches the model and builds whatever the index lacks."""
    translation = indexed_translation(library)
    return MeaningIndex.build(settings.chosen_model(), translation.texts, translation.digest, cache, progress)

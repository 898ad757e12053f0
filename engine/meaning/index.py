"""The verses nearest in meaning to some words, by a scan of them all."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Ref
from versecue.engine.meaning.descriptions import Likeness, gists, topics
from versecue.engine.meaning.embedder import Embedder, Vector
from versecue.engine.meaning.model import MINILM, Model, indexed_translation
from versecue.engine.meaning.store import Records, load_records
from versecue.engine.progress import Progress, silent

if TYPE_CHECKING:  # the worker process does without pydantic
    from versecue.engine.meaning.settings import SemanticSettings

MINILM_UNRELATED = 0.23  # the mean cosine of two verses taken at random


class MeaningIndex:
    def __init__(self, embedder: Embedder, verses: Records, descriptions: Records) -> None:
        self._embedder = embedder
        self._verses, self._descriptions = verses, descriptions
        self._rows = np.flatnonzero(verses["scale"])
        self._stretch = 1.0
        if embedder.model.source != MINILM.source:
            centre = np.einsum("ij,i->j", verses["vector"], verses["scale"]) / max(len(self._rows), 1)
            self._stretch = (1 - MINILM_UNRELATED) / max(1 - float(centre @ centre), 0.01)

    @classmethod
    def build(
        cls, model: Model, texts: Sequence[str], text_digest: str, cache: Path, progress: Progress
    ) -> "MeaningIndex":
        embedder, folder = Embedder.load(model, progress), cache / "meaning"
        verses = load_records(embedder, texts, text_digest, folder, "verses", progress)
        described = [text if any(texts[at] for at in refs) else "" for text, refs in (*gists(), *topics())]
        digest = hashlib.sha256(repr(described).encode()).hexdigest()
        descriptions = load_records(embedder, described, digest, folder / "descriptions", "topics", progress)
        return cls(embedder, verses, descriptions)

    def likeness(self, text: str, top: int) -> Likeness:
        if not text.strip() or (top := min(top, len(self._rows))) < 1:
            return Likeness([], np.zeros(len(gists()), np.float32), np.zeros(len(topics()), np.float32))
        query = self._embedder.query(text)
        cosines = self._cosines(self._verses, query)[self._rows]
        best = np.sort(np.argpartition(-cosines, top - 1)[:top])
        verses = [
            (Ref.at(int(self._rows[place])), float(cosines[place]))
            for place in best[np.argsort(-cosines[best], kind="stable")]
        ]
        return Likeness(verses, *np.split(self._cosines(self._descriptions, query), [len(gists())]))

    def _cosines(self, records: Records, query: Vector) -> Vector:
        """Some models put any two texts above 0.7. Another model's cosines are stretched so that unrelated
        verses score as they do with MiniLM, for which the thresholds are set."""
        # einsum reads the bytes in place, and unlike a matrix product it wakes no threads.
        cosines: Vector = np.einsum("ij,j->i", records["vector"], query) * records["scale"]
        return cosines - (1 - cosines) * np.float32(self._stretch - 1)


def prepare_index(
    settings: "SemanticSettings", library: Library, cache: Path, progress: Progress = silent
) -> MeaningIndex:
    """Fetches the model and builds whatever the index lacks."""
    translation = indexed_translation(library)
    return MeaningIndex.build(settings.chosen_model(), translation.texts, translation.digest, cache, progress)

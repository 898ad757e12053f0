"""Search without the daemon. An index is loaded when a query first needs it."""

import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from versecue.daemon.places import Places
from versecue.daemon.progress_bars import progress_on_stderr
from versecue.daemon.settings import load_settings
from versecue.engine.bible.library import Library
from versecue.engine.detection.concordance import Concordance
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.problems import Problem
from versecue.engine.search import NEAREST, Hit, Query, Search

if TYPE_CHECKING:
    from versecue.engine.meaning.index import MeaningIndex


@dataclass(frozen=True)
class Finder:
    library: Library
    translation: str
    semantic: SemanticSettings
    cache: Path

    @classmethod
    def configured(cls) -> "Finder":
        places = Places.find()
        settings = load_settings(places.settings_file)
        library = Library.load(places.cache, places.bibles)
        return cls(library, settings.display.translation, settings.semantic, places.cache)

    def find(self, text: str, top: int) -> list[Hit]:
        if hits := Search(self.library, None, self.translation).by_reference(text, top):
            return hits
        query = Query.of(text)
        likeness = self._index.likeness(query.words, NEAREST) if self._index else None
        return self._search.by_words(query, likeness, top)

    @cached_property
    def _search(self) -> Search:
        return Search(self.library, Concordance.load(self.library, self.cache), self.translation)

    @cached_property
    def _index(self) -> "MeaningIndex | None":
        if not self.semantic.enabled:
            return None
        from versecue.engine.meaning.index import prepare_index  # onnxruntime is slow to import

        try:
            with progress_on_stderr() as progress:
                return prepare_index(self.semantic, self.library, self.cache, progress)
        except Problem as problem:
            print(f"Searching by wording only. {problem}", file=sys.stderr)
            return None

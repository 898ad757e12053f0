"""The installed translations."""

import hashlib
import importlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.bible.translation import Translation
from versecue.engine.problems import Problem

BUILT_IN = {"KJV": "King James Version", "NHEB": "New Heart English Bible"}


@dataclass(frozen=True)
class Library:
    """KJV first, then the modern text, then imports. It never changes: load it again after an import."""

    translations: tuple[Translation, ...]

    @classmethod
    def load(cls, cache: Path, imports: Path | None = None) -> "Library":
        return cls(tuple(_built_in(name, cache) for name in BUILT_IN))

    def get(self, name: str) -> Translation:
        for translation in self.translations:
            if name.casefold() in (translation.name.casefold(), translation.title.casefold()):
                return translation
        names = ", ".join(translation.name for translation in self.translations)
        raise Problem(f'No translation is called "{name}".', f"Choose one of {names}.")


def _built_in(name: str, cache: Path) -> Translation:
    path = cache / f"{name}.json"
    if not path.exists():
        bible = importlib.import_module(f"pythonbible_{name.lower()}.plain_text_readers_bible").bible
        refs = map(Ref.at, range(VERSE_COUNT))
        ids = (ref.book.number * 10**6 + ref.chapter * 1000 + ref.verse for ref in refs)
        raw = (bible.get_scripture(key, key) if key in bible.verse_start_indices else "" for key in ids)
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([" ".join(re.sub(r"[\[\]]", "", text).split()) for text in raw]))
    data = path.read_bytes()
    digest = hashlib.sha256(data).hexdigest()
    return Translation(name, BUILT_IN[name], "en", "Public domain", digest, json.loads(data))

"""One translation's text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from versecue.engine.bible.reference import Ref


@dataclass(frozen=True)
class Translation:
    name: str  # short, as on screen: "KJV"
    title: str
    language: str  # "en"; empty when unknown
    copyright: str
    digest: str  # changes when the text does, and keys every index built from it
    texts: Sequence[str] = field(repr=False, compare=False)  # by Ref.index; empty where it lacks the verse
    rtl: bool = False

    def text(self, ref: Ref) -> str | None:
        return self.texts[ref.index] or None

    def verses(self) -> Iterator[tuple[Ref, str]]:
        return ((Ref.at(index), text) for index, text in enumerate(self.texts) if text)

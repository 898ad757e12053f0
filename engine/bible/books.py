"""The 66 books, with the King James chapter and verse bounds that every reference uses."""

from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True, order=True, slots=True)
class Book:
    number: int  # Genesis is 1
    osis: str = field(compare=False)
    usfm: str = field(compare=False, repr=False)
    name: str = field(compare=False, repr=False)
    verse_counts: tuple[int, ...] = field(compare=False, repr=False)

    @property
    def chapters(self) -> int:
        return len(self.verse_counts)

    def has(self, chapter: int, verse: int = 1) -> bool:
        return 1 <= chapter <= self.chapters and 1 <= verse <= self.verse_counts[chapter - 1]


def _read_canon() -> tuple[Book, ...]:
    lines = (files(__package__) / "canon.tsv").read_text("utf-8").splitlines()[1:]
    return tuple(
        Book(number, osis, usfm, name, tuple(map(int, counts.split())))
        for number, (osis, usfm, name, counts) in enumerate((line.split("\t") for line in lines), 1)
    )


BOOKS = _read_canon()
BY_OSIS = {book.osis: book for book in BOOKS}

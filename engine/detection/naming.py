"""Where a book is named in a row of words, with its number if it has one."""

from collections.abc import Sequence

from versecue.engine.detection import booknames
from versecue.engine.detection.booknames import Name
from versecue.engine.detection.intent import calls_for_book
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention
from versecue.engine.detection.numbers import cardinal, numerals, ordinal
from versecue.engine.detection.scanner import Scanner
from versecue.engine.detection.words import STOP, Word

LONGEST_GUESS = 4  # words that may together sound like a name
MOST_ORDINAL_GLUE = 6
# Everyday words are a little like some name by chance, and several together more so.
WORD_LIKENESS, PHRASE_LIKENESS = 0.62, 0.72
WHOLE_NAME = 0.08  # between "turn to" and "chapter", all the words are likelier the name than the last few


class NameScanner(Scanner):
    def __init__(self, words: Sequence[Word], typed: bool) -> None:
        super().__init__(words)
        self.typed = typed
        self.listed = booknames.listed_names(self.texts)

    def book(self, mention: Mention, start: int) -> bool:
        """Give the mention the name that begins here, if one does."""
        number, at = self._book_number(start), start + 1
        if number and ordinal(self.text(start)) and not self._guess(at, numbered=True):
            at = self.skip("ordinal_glue", at, MOST_ORDINAL_GLUE)
        numbered = self._name(at, numbered=True) if number else None
        if not (found := numbered or self._name(start, numbered=False)):
            return False
        mention.end, mention.names = found
        mention.name_span = (at if numbered else start, mention.end)
        mention.book_number = number if numbered else None
        return True

    def before_next_book(self, start: int, end: int) -> int:
        """A run's end, less a last number that belongs to a book: "3:16, 1 Peter"."""
        if end == start or not self._book_number(end - 1) or not self.text(end) or end not in self.listed:
            return end
        name = self.listed[end][1][0]
        if not name.numbered or (name.kind in ("typed", "misheard") and not self.typed):
            return end
        set_apart = self.mark(end - 2) and self._numbers_follow(end + 1)
        listed = self.text(end - 2) in phrases("also") or end - start > 2
        return end - 1 if name.needs_number or set_apart or listed else end

    def _book_number(self, at: int) -> int | None:
        text = self.text(at)
        number = cardinal(text) or ordinal(text) or numerals().roman.get(text)
        if cardinal(text) and self.text(at - 1) in phrases("outlining") and not self.mark(at - 1):
            return None
        most = 4 if ordinal(text) else 3  # "Fourth John" is no book, and least of all the gospel
        return number if number and number <= most and not self.mark(at) else None

    def _name(self, at: int, numbered: bool) -> tuple[int, list[Name]] | None:
        size, names = self.listed.get(at, (0, []))
        names = [name for name in names if (name.numbered or not numbered) and self._trusts(name, numbered)]
        names = [name for name in names if name.kind == names[0].kind]
        if names and (names[0].kind in ("names", "common") or self._numbers_follow(at + size)):
            return at + size, names
        guess = self._guess(at, numbered)
        said_to_be_book = phrases("bookish").closing(self.texts[max(0, at - 3) : at]) > 1
        if not guess and names and (names[0].kind != "misheard" or said_to_be_book):
            return at + size, names
        return guess

    def _trusts(self, name: Name, numbered: bool) -> bool:
        if name.kind == "typed":
            return self.typed
        return numbered or not (name.kind == "short" and name.needs_number)

    def _guess(self, at: int, numbered: bool) -> tuple[int, list[Name]] | None:
        """Words that only sound like a name count just before a number, unless a later start fits better."""
        ends = range(at + 1, min(at + LONGEST_GUESS, len(self.words)) + 1)
        end = next((end for end in ends if self._numbers_follow(end)), None)
        if end is None or not self._may_be_misheard(at, end):
            return None
        names, *later = (booknames.alike(" ".join(self.texts[start:end])) for start in range(at, end))
        before = self.texts[max(0, at - 3) : at]
        must_be_book = (
            self.text(end).isalpha()
            and not cardinal(self.text(end))
            and self.text(at) not in phrases("source")
            and calls_for_book(before)
        )
        least = max(
            [
                0.0 if must_be_book else PHRASE_LIKENESS if later else WORD_LIKENESS,
                *(guess[0].likeness - WHOLE_NAME * must_be_book for guess in later if guess),
            ]
        )
        no_chapter = self.text(end) in phrases("verse")
        fitting = [
            name
            for name in names
            if (name.numbered or not numbered)
            and not (no_chapter and all(book.chapters > 1 for book in name.books(2 if numbered else None)))
        ]
        return (end, fitting) if fitting and fitting[0].likeness > least else None

    def _may_be_misheard(self, start: int, end: int) -> bool:
        texts = self.texts[start:end]
        spelt_right = any(
            at + size == end and any(name.kind in ("names", "common", "short") for name in names)
            for at, (size, names) in self.listed.items()
        )
        return not (
            spelt_right
            or any(self.mark(at) == STOP for at in range(start, end - 1))
            or all(text in phrases("no_book") or text in phrases("number") for text in texts)
            or any(map(cardinal, texts))
            or any(texts[-1] in phrases(each) for each in ("other_names", "chapter", "verse"))
            or (
                len(texts[-1]) > 3
                and (texts[-1] in phrases("no_book") or texts[-1] in phrases("not_bookish"))
            )
            or texts[-1].endswith("'s")  # "at St Luke's, 9:30"
            or self.text(end) in phrases("through")  # the "to" of "skip to verse 20"
        )

    def _numbers_follow(self, at: int) -> bool:
        with self.glance():
            text = self.text(at)
            labelled = text.isalpha() and (text in phrases("chapter") or text in phrases("verse"))
            return labelled or self.run(at, loosely=True) > at

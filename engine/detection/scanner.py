"""Looking along a row of words that may not be complete yet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Row
from versecue.engine.detection.numbers import cardinal, is_round, numerals, ordinal, readings
from versecue.engine.detection.words import COMMA, STOP, Word

LONGEST_RUN = 8
LONGEST_PHRASE = 5
SMALL_COUNT = 3  # numbers up to this are mostly just words: "no one", "three things"


class Scanner:
    """`ran_out` records a look past the last word: what was read may change when more arrive."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.texts = [word.text for word in words]
        self.ran_out = False

    @contextmanager
    def glance(self) -> Iterator[None]:
        """Look ahead without counting it."""
        ran_out = self.ran_out
        yield
        self.ran_out = ran_out

    def text(self, at: int) -> str:
        self.ran_out |= at >= len(self.texts)
        return self.texts[at] if 0 <= at < len(self.texts) else ""

    def mark(self, at: int) -> str:
        return self.words[at].mark if 0 <= at < len(self.words) else ""

    def phrase(self, name: str, at: int) -> int:
        """The size of the listed phrase that starts here, or 0."""
        ahead = self.texts[at : at + LONGEST_PHRASE]
        self.ran_out |= not ahead or phrases(name).unfinished(ahead)
        return phrases(name).opening(ahead)

    def skip(self, name: str, at: int, most: int) -> int:
        for _ in range(most):
            at += self.text(at) in phrases(name)
        return at

    def counts(self, end: int) -> bool:
        """Whether the number that ends here counts something, as in "5 minutes"."""
        with self.glance():
            return not self.mark(end - 1) and bool(self.phrase("units", end))

    def ends_cleanly(self, end: int) -> bool:
        """Whether what follows a number suits a reference: "two, …" or "two says", but not "two moments"."""
        return bool(self.mark(end - 1)) or any(
            self.phrase(name, end) for name in ("saying", "through", "also")
        )

    def run(self, start: int, loosely: bool = False, across_stops: bool = True) -> int:
        """Where the number words from here end. Loosely, "for" may be 4."""
        end = start
        while end - start < LONGEST_RUN and self._in_run(start, end, loosely):
            if end > start and self.mark(end - 1) and not self._runs_on(end, across_stops):
                break
            end += 1
        return end

    def number_at(self, start: int) -> tuple[int | None, int]:
        """The longest single number from here, and its end."""
        for end in range(self.run(start, across_stops=False), start, -1):
            if not any(self.mark(at) for at in range(start, end - 1)):
                for row, _ in readings(self.words[start:end]):
                    if len(row) == 1:
                        return row[0], end
        return None, start

    def ordinal_at(self, start: int, closing: bool = False) -> tuple[list[Row], int]:
        """ "twenty-third" or "23rd", and its end. Only a closing one may have a comma after it."""
        with self.glance():
            end = self.run(start, across_stops=False)
            end += end > start and self._after_hundred(end) and self.text(end) == numerals().hundred_and
            if not ordinal(self.text(end)) or any(self.mark(at) for at in range(start, end + (not closing))):
                return [], start
        return [row for row in readings(self.words[start : end + 1]) if len(row[0]) == 1], end + 1

    def _in_run(self, start: int, at: int, loosely: bool) -> bool:
        text, words = self.text(at), numerals()
        if cardinal(text):
            return True
        if text == words.a_hundred:
            return at == start and self._after_hundred(at + 2)
        if text == words.hundred_and:
            return at > start and self._after_hundred(at) and bool(cardinal(self.text(at + 1)))
        if text in words.zeros:
            return at > start and cardinal(self.text(at - 1)) == 1 and bool(cardinal(self.text(at + 1)))
        if not loosely or text not in words.sounds_like:
            return False
        if at > start:  # "twenty for."; never "to", which makes a range
            return text not in phrases("through") and bool(self.mark(at)) and not self.mark(at - 1)
        following = self.text(at + 1)
        after_label = self.text(at - 1) in phrases("verse") or self.text(at - 1) in phrases("chapter")
        if after_label and self.mark(at):
            return True
        if following in phrases("verse") and self.mark(at - 1) == COMMA:  # "Colossians, for verse two"
            return text not in phrases("through")
        return not self.mark(at - 1) and (bool(cardinal(following)) or following in phrases("verse"))

    def _runs_on(self, at: int, across_stops: bool) -> bool:
        """Whether the number after a comma or a stop belongs with those before it."""
        if self.texts[at + 1 : at + 2] == [":"] or self.counts(at + 1) or self.phrase("other_one", at):
            return False
        if self.mark(at - 1) != STOP:
            return True
        if is_round(self.text(at - 1)) and (cardinal(self.text(at)) or 10) < 10:  # "Twenty. Eight."
            return bool(self.mark(at) or not self.text(at + 1) or self.phrase("saying", at + 1))
        return across_stops and self._stands_alone(at)

    def _after_hundred(self, at: int) -> bool:
        text = self.text(at - 1)
        return is_round(text) and cardinal(text) == 100

    def _stands_alone(self, start: int) -> bool:
        """After a full stop, "Sixteen." goes on with a reference and "Three things happen" does not."""
        end = start
        while cardinal(self.text(end)) and not self.mark(end) and end - start < LONGEST_RUN:
            end += 1
        if cardinal(self.text(end)):
            if self.mark(end) == STOP or end > start or (cardinal(self.text(end)) or 0) > SMALL_COUNT:
                return True
            return bool(self.phrase("saying", end + 1) or self.phrase("also", end + 1))  # or it opens a list
        return bool(self.phrase("saying", end) or self.phrase("through", end))

"""The shapes that a reference takes. The words themselves are data.

A reference has up to three parts, a book, a chapter and a verse, in any order, with glue between them.
"""

from collections.abc import Iterator, Sequence

from versecue.engine.detection.booknames import Name
from versecue.engine.detection.intent import introduced
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import TO_THE_END, Mention, Row, cheapest
from versecue.engine.detection.naming import LONGEST_GUESS, NameScanner
from versecue.engine.detection.numbers import cardinal, ordinal, readings
from versecue.engine.detection.plausibility import POSSIBLE, plausibility
from versecue.engine.detection.words import STOP, Word

MOST_GLUE = 9
LONGEST_LIST = 12
ANCHOR_REACH = LONGEST_GUESS + 2
NEAR_CHAPTERS = 6  # "Matthew 5-7" is chapters, and "John 3-16" a verse


def _is_anchor(text: str) -> bool:
    return bool(cardinal(text) or ordinal(text)) or text in phrases("chapter") or text in phrases("verse")


class Grammar(NameScanner):
    def __init__(self, words: Sequence[Word], typed: bool = False) -> None:
        super().__init__(words, typed)
        # Most words are nowhere near a number or a name, and need no closer look.
        self._anchors = [at in self.listed or _is_anchor(text) for at, text in enumerate(self.texts)]

    def mentions(self, start: int = 0) -> Iterator[Mention]:
        while start < len(self.words):
            mention = self.mention_at(start) if any(self._anchors[start : start + ANCHOR_REACH]) else None
            if mention:
                yield mention
            start = mention.end if mention else start + 1

    def mention_at(self, start: int) -> Mention | None:
        self.ran_out = False
        mention = Mention(start, start)
        if not any(
            part(mention, start) for part in (self._chapter, self._verse, self.book, self._unlabelled)
        ):
            return None
        while self._next_part(mention):
            pass
        mention.open = self.ran_out
        if mention.names and mention.names[0].kind in ("misheard", "alike") and not mention.open:
            name = mention.names[0]
            unlikely = (
                plausibility(self, mention, name) < POSSIBLE if mention.has_numbers else name.kind == "alike"
            )
            return None if unlikely else mention  # or a poor guess would swallow the numbers after it
        return mention

    def _next_part(self, mention: Mention) -> bool:
        at, belongs = mention.end, False
        has_verse = bool(mention.verses) or len(cheapest(mention.chapters)) > 1
        if mention.names and mention.chapters and mention.verses:
            return False
        if not mention.has_numbers and self.mark(at - 1) == STOP and not introduced(self, mention):
            return False
        for _ in range(MOST_GLUE):
            attached = belongs or at == mention.end or not mention.verses
            if not mention.chapters and attached and self._chapter(mention, at):
                return True
            if not mention.verses and self._may_take_verse(mention, has_verse) and self._verse(mention, at):
                return True
            if not mention.names and belongs and self.book(mention, at):
                return True
            if (
                not mention.chapters
                and mention.names
                and mention.name_span[1] == at
                and self._bare_chapter(mention, at)
            ):
                return True
            if self.text(at) not in phrases("glue") and not self._ends_glue_phrase(at):
                return False
            belongs |= self.text(at) in phrases("belonging") and self.mark(at - 1) != STOP
            at += 1
        return False

    def _ends_glue_phrase(self, at: int) -> bool:
        return phrases("bookish").closing(self.texts[max(0, at - 3) : at + 1]) > 1 and at < len(self.words)

    @staticmethod
    def _may_take_verse(mention: Mention, has_verse: bool) -> bool:
        """ "Psalm one nineteen, verse two" may, and "John three sixteen, verse seventeen" may not."""
        psalm = not mention.names or any(name.stem == "Ps" for name in mention.names)
        one_number = any(len(row) == 1 for row, _ in mention.chapters)
        return not has_verse or (one_number and (psalm or any(row[0] > 150 for row, _ in mention.chapters)))

    def _chapter(self, mention: Mention, start: int) -> bool:
        if self.text(start) in phrases("chapter"):
            at = self.skip("number", start + 1, 2)
            found = self._bare_chapter(mention, at, plural=self.text(start) in phrases("chapters"))
            rows, end = self._ordinal_after_label(at)
            if rows and not found:
                found, mention.chapters, mention.end, mention.number_end = True, rows, end, end
        else:
            rows, end = self.ordinal_at(start)
            psalm = self.text(end) in phrases("psalm") if rows else False
            if found := bool(rows) and (
                self.text(end) in phrases("chapter") or (psalm and not mention.names)
            ):
                mention.chapters, mention.end = rows, end + 1
                mention.number_end = mention.end
                if psalm:
                    mention.names, mention.name_span = [Name("Ps", "names")], (end, end + 1)
        mention.chapter_labelled |= found
        return found

    def _ordinal_after_label(self, at: int) -> tuple[list[Row], int]:
        """ "Chapter the seventh"."""
        if self.text(at) not in phrases("article") or self.mark(at - 1) or not self.text(at + 1):
            return [], at
        rows, end = self.ordinal_at(at + 1, closing=True)
        describes = rows and not self.mark(end - 1) and self.text(end) not in phrases("glue")
        return ([], at) if describes and not cardinal(self.text(end + 1)) else (rows, end)

    def _bare_chapter(self, mention: Mention, start: int, plural: bool = False) -> bool:
        """A chapter's number, and the verse's when no label comes between them."""
        after_name = start == mention.name_span[1]
        at = self.skip("number", start, 2) if after_name else start
        end = self.number_at(at)[1] if plural else self.before_next_book(at, self.run(at, loosely=True))
        if end == at:
            return False
        if self.counts(end):
            mention.counting = end - at == 1 or not mention.names
            end -= not mention.counting
        mention.chapters, mention.end, mention.number_end = readings(self.words[at:end]), end, end
        mention.in_digits = self.text(at).isdigit()
        mention.broken = after_name and self.mark(start - 1) == STOP
        if self._runs_backwards(mention):
            mention.chapters = [(row, 0.0) for row, _ in mention.chapters if len(row) == 2]
        if len(cheapest(mention.chapters)) > 1:
            self._range(mention)
        else:
            self._after_chapter(mention, plural)
        return True

    def _runs_backwards(self, mention: Mention) -> bool:
        """ "Twenty one through seventeen" must begin at 20:1."""
        split = next((row for row, _ in mention.chapters if len(row) == 2), None)
        if not split or len(whole := cheapest(mention.chapters)) > 1 or self.mark(mention.end - 1):
            return False
        size = self.phrase("through", mention.end)
        last, end = self.number_at(mention.end + size) if size else (None, 0)
        return bool(last and split[1] < last < whole[0] and not self.counts(end))

    def _after_chapter(self, mention: Mention, plural: bool) -> None:
        """ "Acts two and thirty-eight" names a verse; "Romans 8 and 9" and "Genesis 1 to 3" do not."""
        joint, at = self.text(mention.end), mention.end + 1
        if self.mark(mention.end - 1) == STOP or not (
            joint in phrases("also") or joint in phrases("through")
        ):
            return
        end = self.before_next_book(at, self.run(at))
        chapters, rows = cheapest(mention.chapters), readings(self.words[at:end])
        if end == at or not chapters or not rows or self.counts(end):
            return
        chapter, number = chapters[0], cheapest(rows)[0]
        books = [book for name in mention.names[:1] for book in name.books(mention.book_number)]
        mention.end = end
        if books and books[0].chapters == 1 and not mention.chapter_labelled:
            mention.also, mention.through = (
                ([number], None) if joint in phrases("also") else ([], (None, number))
            )
            return
        near = 1 if joint in phrases("also") else NEAR_CHAPTERS if joint == "-" and not self.typed else 150
        is_chapter = 0 < number - chapter <= near and all(book.has(number) for book in books)
        if not plural and not is_chapter and (joint in phrases("also") or joint == "-"):
            mention.verses, mention.number_end = rows, end
            self._range(mention)

    def _unlabelled(self, mention: Mention, start: int) -> bool:
        """Numbers with no book: "3:22", "back to 7, and verse 3", "skip down to 18"."""
        if not cardinal(self.text(start)):
            return False
        if self.text(start + 1) == ":":
            return self._bare_chapter(mention, start)
        before = self.texts[max(0, start - 4) : start]
        if not phrases("pointing").closing(before) or self.mark(start - 1):
            return False
        number, end = self.number_at(start)
        if not number or self.counts(end):
            return False
        if self.mark(end - 1) != STOP and self.text(self.skip("also", end, 1)) in phrases("verse"):
            mention.chapter_labelled = True
            return self._bare_chapter(mention, start)
        if not phrases("onward").closing(before):
            return False
        mention.verses, mention.verse_labelled = [((number,), 0.0)], True
        mention.end = mention.number_end = end
        self._range(mention)
        return True

    def _verse(self, mention: Mention, start: int) -> bool:
        label = self.text(start)
        misheard = self.phrase("misheard_verse", start) if mention.chapters and start == mention.end else 0
        if label in phrases("verse") or misheard:
            if label == ":" and not mention.chapters:
                return False
            at = self.skip("number", start + (misheard or 1), 2)
            end = self.run(at, loosely=bool(mention.chapters), across_stops=False)
            end = max(min(end, at + 1), self.before_next_book(at, end))
            rows: list[Row] = readings(self.words[at:end]) if end > at else []
            if len(cheapest(rows)) == 2 and self.text(end) in phrases("second_thought"):  # "20, 21 rather"
                rows, end = [(cheapest(rows)[1:], 0.0)], end + 1
            mention.counting |= bool(rows) and label == ":" and self.counts(end)
        else:
            rows, end = self._verse_before_label(mention, start)
        if not rows:
            return False
        mention.verses, mention.verse_labelled = rows, True
        mention.end = mention.number_end = end
        self._range(mention)
        return True

    def _verse_before_label(self, mention: Mention, start: int) -> tuple[list[Row], int]:
        """ "The third verse", "the last verse", "the first three verses", "the 36th to the 50th verse"."""
        rows, end = self.ordinal_at(start)
        if self.text(start) in phrases("last"):
            rows, end = [((TO_THE_END,), 0.0)], start + 1
        count, after = self.number_at(end) if cheapest(rows) == (1,) else (None, end)
        if rows and not count and (joint := self.phrase("through", end) or self.phrase("also", end)):
            at = self.skip("article", end + joint, 1)
            last, after = self.ordinal_at(at) if self.text(at) else ([], at)
            count = cheapest(last)[0] if last else None
            if not count or count < cheapest(rows)[0]:
                return [], start
        if not rows or self.text(after) not in phrases("verse") or self.text(after) == ":":
            return [], start
        mention.through = (None, count) if count else None
        return rows, after + 1

    def _range(self, mention: Mention) -> None:
        while self.mark(mention.end - 1) != STOP and len(mention.also) < LONGEST_LIST:
            linked = self.skip("range_glue", mention.end, MOST_GLUE)
            through = self.phrase("through", linked)
            at = linked + through if through else mention.end + self.phrase("also", mention.end)
            if at == mention.end and not self.mark(at - 1):
                return
            if through and (size := self.phrase("the_end", at)):
                mention.through, mention.end = (None, TO_THE_END), at + size
                return
            chapter, verse, end = self._range_end(at)
            if not verse or (not through and (chapter or not self._listed_plainly(mention, at, verse))):
                return
            mention.end = end
            if through and not mention.through:
                mention.through = chapter, verse
            else:
                mention.also.append(verse)

    def _listed_plainly(self, mention: Mention, at: int, verse: int) -> bool:
        """ "And verse twenty" starts afresh, unless it is the very next."""
        rows = mention.verses or mention.chapters
        return self.text(at) not in phrases("verse") or any(row[-1] + 1 == verse for row, _ in rows)

    def _range_end(self, at: int) -> tuple[int | None, int | None, int]:
        at = self.skip("chapter", at, 1)
        if self.text(at) in phrases("verse"):
            at = self.skip("number", at + 1, 1)
        first, end = self.number_at(at)
        if not first or self.before_next_book(at, end) < end or self.counts(end):
            return None, None, at
        if self.text(end) == ":" or self.text(at - 1) in phrases("chapter"):
            verse, end = self.number_at(self.skip("verse", end, 1))
            return first, verse, end
        return None, first, end

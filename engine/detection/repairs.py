"""Speakers mending a reference with half of another: "John 3:16, sorry, 17"."""

from dataclasses import replace

from versecue.engine.detection.grammar import Grammar
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention
from versecue.engine.detection.numbers import readings


def repaired(grammar: Grammar, previous: Mention | None, start: int) -> Mention | None:
    """The previous mention with its last number, or its book, replaced."""
    if not previous or previous.end != start:
        return None
    at = start
    while size := phrases("correction").opening(grammar.texts[at : at + 5]):
        at += size
    if at == start:
        return None
    following = grammar.mention_at(at)
    if following and following.names and not following.has_numbers and previous.names:
        return replace(
            previous,
            start=start,
            end=following.end,
            number_end=len(grammar.words) + 1 if following.open else following.end,
            names=following.names,
            name_span=following.name_span,
            book_number=following.book_number,
            open=following.open,
        )
    grammar.ran_out = False
    end = grammar.run(at, across_stops=False)
    if following or end == at or grammar.counts(end):
        return None
    rows = readings(grammar.words[at:end])
    mended = Mention(start, end, number_end=end, open=grammar.ran_out)
    had_verse = previous.verses or any(len(row) > 1 for row, _ in previous.chapters)
    if had_verse and len(min(rows, key=lambda row: row[1])[0]) == 1:
        return replace(mended, verses=rows, verse_labelled=True)
    return replace(mended, chapters=rows, chapter_labelled=True)

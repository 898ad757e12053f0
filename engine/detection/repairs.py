"""Speakers mending a reference with half of another: "John 3:16, sorry, 17"."""

from dataclasses import replace

from versecue.engine.detection.grammar import Grammar
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import Mention, Row, cheapest
from versecue.engine.detection.numbers import readings
from versecue.engine.detection.scanner import SMALL_COUNT


def repaired(grammar: Grammar, previous: Mention | None, start: int) -> Mention | None:
    """What follows an apology, with the parts that it leaves out taken from the previous mention."""
    if not previous or previous.end != start:
        return None
    at = start
    while size := phrases("correction").opening(grammar.texts[at : at + 5]):
        at += size
    if phrases("no_correction").opening(grammar.texts[at - 1 : at + 1]) and not grammar.mark(at - 1):
        return None
    mention = (grammar.mention_at(at) or _bare_number(grammar, previous, at)) if at > start else None
    if not mention or (mention.names and mention.has_numbers):
        return None
    chapters, verses = _parts(previous)
    mention.mends = True
    if not mention.names:
        mention.names, mention.book_number = previous.names, previous.book_number
    if not mention.chapters:
        mention.chapters = chapters
    elif len(cheapest(mention.chapters)) > 1:
        return mention
    if not mention.verses and verses:  # the old verse stands, once it is plain that no new one is coming
        return replace(mention, verses=verses, number_end=len(grammar.words) + 1)
    return mention


def _bare_number(grammar: Grammar, previous: Mention, at: int) -> Mention | None:
    grammar.ran_out = False
    end = grammar.run(at, across_stops=False)
    rows = readings(grammar.words[at:end])
    if end == at or not rows or grammar.counts(end):
        return None
    mention = Mention(at, end, number_end=end, open=grammar.ran_out)
    if max(cheapest(rows)) <= SMALL_COUNT and len(cheapest(rows)) == 1 and not grammar.ends_cleanly(end):
        if end < len(grammar.words):
            return None
        mention.number_end = end + 1  # only the next word, or a silence, can tell
    if _parts(previous)[1] and len(cheapest(rows)) == 1:
        return replace(mention, verses=rows, verse_labelled=True)
    return replace(mention, chapters=rows, chapter_labelled=True)


def _parts(mention: Mention) -> tuple[list[Row], list[Row]]:
    """Its chapter and its verse, apart."""
    if mention.verses or len(row := cheapest(mention.chapters)) < 2:
        return mention.chapters, mention.verses
    return [(row[:1], 0.0)], [(row[1:], 0.0)]

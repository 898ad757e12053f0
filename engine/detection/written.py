"""References as people type them, alone or in a document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from versecue.engine.bible.books import Book
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection import booknames
from versecue.engine.detection.grammar import Grammar
from versecue.engine.detection.language import phrases
from versecue.engine.detection.mention import HARDLY_GLUED, Mention, Place, cheapest
from versecue.engine.detection.plausibility import PLAUSIBLE, plausibility
from versecue.engine.detection.words import STOP, Word, split
from versecue.engine.problems import Problem

EXAMPLE = 'Write it like "John 3:16" or "1 Cor 13:4-7".'
OSIS_RANGE = re.compile(r"^(\w+)\.(\d+\.\d+)-\1\.")
BRACKETED_END = re.compile(r"(?<=\d)\s*\(\w+\)$")  # "(KJV)", as a caption has it
SURE_LIKENESS = 0.75
LONGEST_LINE_WORDS = 400


@lru_cache(maxsize=256)  # buttons send the same few again and again
def parse_reference(text: str) -> Passage:
    """A chapter, or a book alone, gives all of that chapter or of the first."""
    words = [Word(word.text, "" if word.mark == STOP else word.mark) for word in _typed_words(text)]
    mention = next(Grammar(words, typed=True).mentions(), None)
    if not mention or not mention.names or mention.start > 0 or mention.end < len(words):
        raise Problem(f'"{text[:60]}" is not a reference.', EXAMPLE)
    name = mention.names[0]
    books = name.books(mention.book_number)
    if not books or name.likeness < SURE_LIKENESS:
        raise Problem(f'No book is called "{text[:60]}".', EXAMPLE)
    if not mention.has_numbers:
        mention.chapters = [((1,), 0.0)]
    places = [place for book in books for place in mention.places(book) if place.cost < HARDLY_GLUED]
    places.sort(key=lambda place: place.cost)
    if not places:
        raise Problem(f'"{text[:60]}" is not in the Bible.', _bounds(books[0], mention))
    if rivals := [place.passage.first.label for place in places if place.cost == places[0].cost][1:]:
        cause = f'"{text[:60]}" could be {places[0].passage.first.label} or {rivals[0]}.'
        raise Problem(cause, "Write the one you mean in full.")
    return places[0].passage


def find_references(text: str) -> list[Passage]:
    """In order, each once. "Rom 8:28, 31; 12:1" is three."""
    found: list[Passage] = []
    for line in text.splitlines():
        words = split(line)
        for start in range(0, len(words), LONGEST_LINE_WORDS):
            found += _in_line(words[max(0, start - 8) : start + LONGEST_LINE_WORDS + 8])
    return list(dict.fromkeys(found))


def _typed_words(text: str) -> list[Word]:
    """Completes the beginning of a name, when only one book begins so."""
    text = re.sub(r"(?i)^([12])(?=th\b)", r"\1 ", text.strip())  # 1TH is a book, and no ordinal
    words = split(OSIS_RANGE.sub(r"\1.\2-", BRACKETED_END.sub("", text[:200])))
    listed = booknames.listed_names([word.text for word in words])
    for at, word in enumerate(words[:2]):
        if at not in listed and len(word.text) > 2 and len(names := booknames.begun(word.text)) == 1:
            books = names[0].books(None)
            words[at : at + 1] = split(books[0].name.lstrip("123 "))
            break
    return words


def _in_line(words: list[Word]) -> Iterator[Passage]:
    grammar = Grammar(words, typed=True)
    book, book_end = None, 0
    for mention in grammar.mentions():
        if mention.names:
            books = mention.names[0].books(mention.book_number)
            book = books[0] if len(books) == 1 and _meant(grammar, mention) else None
        elif mention.start > book_end + 1:
            book = None
        places = mention.places(book) if book and not mention.counting else []
        if places and [place.cost for place in places].count(places[0].cost) == 1:
            book_end = mention.end
            yield from _listed(mention, places[0])


def _meant(grammar: Grammar, mention: Mention) -> bool:
    kind = mention.names[0].kind
    if kind in ("misheard", "alike"):
        return mention.verse_labelled and kind == "alike" and mention.names[0].likeness > 0.8
    if grammar.text(mention.name_span[0]) in phrases("prose"):  # "is 3:16", "am 9:30"
        return False
    heading = mention.start <= 1 and (
        mention.end == len(grammar.words) or bool(grammar.mark(mention.end - 1))
    )
    return heading or plausibility(grammar, mention, mention.names[0]) + mention.verse_labelled >= PLAUSIBLE


def _listed(mention: Mention, place: Place) -> Iterator[Passage]:
    yield place.passage
    first = place.passage.first
    rows = cheapest(mention.verses)
    for verse in (*rows[1:], *mention.also):
        if first.book.has(first.chapter, verse) and (ref := replace(first, verse=verse)) not in place.passage:
            yield Passage(ref, ref)


def _bounds(book: Book, mention: Mention) -> str:
    chapter = mention.chapters[0][0][0] if mention.chapters and book.chapters > 1 else 1
    if book.has(chapter):
        return f"That chapter ends at {Ref(book, chapter, 1).chapter_end.label}."
    return f"{book.name} has {book.chapters} chapters."

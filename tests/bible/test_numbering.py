import re
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysword.canons import canons

from tests.support.bibles import verses_of
from versecue.engine.bible.books import BOOKS, BY_OSIS
from versecue.engine.bible.importing.numbering import Renumbering
from versecue.engine.bible.reference import Ref


@pytest.fixture
def renumber(library):
    def renumber(bible):
        books = {}
        for (osis, chapter, verse), text in bible.items():
            books.setdefault(BY_OSIS[osis], {})[chapter, verse] = text
        result = Renumbering(books, library.get("KJV"))
        verses = {(book.osis, *at): text for book, each in result.books.items() for at, text in each.items()}
        return verses, result.left_out

    return renumber


def numbered(canon, *books):
    """Every verse of a SWORD versification, holding its own number."""
    return {
        (osis, c, v): f"{c}:{v}"
        for _, osis, _, lengths in canons[canon]["ot"] + canons[canon]["nt"]
        if osis in books
        for c, count in enumerate(lengths, 1)
        for v in range(1, count + 1)
    }


def test_a_whole_bible_in_hebrew_numbering_comes_home(library, renumber):
    """It is taken there by Paratext's table, which the importer does not use."""
    english = verses_of(library.get("NHEB"))
    osis_of = {book.usfm: book.osis for book in BOOKS}
    table = (files("usfmtc") / "eng.vrs").read_text("utf-8")
    away = {}
    for code, c, first, last, to_c, to_v in re.findall(
        r"(?m)^(\w+) (\d+):(\d+)-?(\d*) = \1 (\d+):(\d+)", table
    ):
        for step, v in enumerate(range(int(first), int(last or first) + 1)):
            away[osis_of.get(code), int(c), v] = (osis_of.get(code), int(to_c), int(to_v) + step)
    del away["1Sam", 20, 42], away["1Kgs", 22, 43], away["1Chr", 12, 4]  # only their second halves move
    hebrew = {to: "A title." for (osis, _, v), to in away.items() if osis and v == 0}
    hebrew |= {away.get(at, at): text for at, text in english.items()}
    last_two = f"{english['Ps', 13, 5]} {english['Ps', 13, 6]}"  # one verse in the Hebrew
    hebrew["Ps", 13, 6] = english["Ps", 13, 5] = english["Ps", 13, 6] = last_two

    verses, left_out = renumber(hebrew)

    lacking = [("Neh", 7, 68), ("Isa", 64, 1)]  # the Hebrew has no verse of their own for these
    assert len(away) > 1500 and left_out == []
    assert [at for at in english if verses.get(at) != english[at]] == lacking


@pytest.mark.parametrize(
    ("canon", "osis", "homes"),
    [
        ("synodal", "Ps", "3:1=3:2 9:20=9:21 10:1=9:22 11:1=10:1 13:5=12:6 13:6=12:6 23:1=22:1 51:1=50:3"),
        ("synodal", "Ps", "114:8=113:8 115:1=113:9 116:9=114:9 116:10=115:1 119:105=118:105 142:1=141:1"),
        ("vulg", "Ps", "23:1=22:1 91:1=90:1 147:11=146:11 147:12=147:1 150:6=150:6"),
        ("german", "Ps", "13:1=13:2 13:6=13:6 23:1=23:1 51:10=51:12 60:1=60:3"),
        ("german", "Joel", "2:27=2:27 2:28=3:1 3:1=4:1"),
        ("german", "Mal", "3:18=3:18 4:2=3:20"),
        ("german", "Isa", "9:1=8:23 9:6=9:5 64:1=63:19 64:8=64:7"),
        ("german", "2Cor", "13:13=13:12 13:14=13:13"),
        ("german", "3John", "1:14=1:14+1:15"),
        ("german", "Rev", "12:17=12:17 13:1=12:18+13:1"),
        ("synodal", "Rom", "14:23=14:23 15:1=15:1 16:25=14:24 16:27=14:26"),
        ("synodal", "Dan", "3:23=3:23 3:25=3:92 4:1=3:98 4:37=4:34"),
        ("catholic", "Dan", "4:4=4:1 5:31=6:1 6:10=6:11"),
        ("segond", "Job", "38:39=39:1 40:1=39:34 41:1=40:20 42:1=42:1"),
        ("segond", "Eccl", "5:1=4:17 11:9=12:1 12:1=12:3"),
    ],
)
def test_other_numberings_land_on_ours(renumber, canon, osis, homes):
    verses, _ = renumber(numbered(canon, osis))
    for ours, theirs in (pair.split("=") for pair in homes.split()):
        assert verses[osis, *map(int, ours.split(":"))] == theirs.replace("+", " ")


def test_a_few_verses_of_each_chapter_are_left_where_they_are(library, renumber):
    excerpts = {
        at: text for at, text in verses_of(library.get("NHEB"), "Ps", "Joel", "Mal").items() if at[2] < 9
    }
    assert renumber(excerpts) == (excerpts, [])


def test_a_verse_split_in_a_way_of_its_own_is_found_by_the_lengths(library, renumber):
    luke = verses_of(library.get("NHEB"), "Luke")
    first, second = luke["Luke", 2, 22].split(", ", 1)
    source = {(b, c, v + (c == 2 and v > 22)): text for (b, c, v), text in luke.items()}
    assert renumber(source | {("Luke", 2, 22): f"{first},", ("Luke", 2, 23): second}) == (luke, [])


def test_two_verses_joined_in_a_way_of_their_own_become_a_bridge(library, renumber):
    mark = verses_of(library.get("NHEB"), "Mark")
    both = f"{mark['Mark', 5, 10]} {mark['Mark', 5, 11]}"
    source = {(b, c, v - (c == 5 and v > 10)): text for (b, c, v), text in mark.items()}
    verses, _ = renumber(source | {("Mark", 5, 10): both})
    assert verses == mark | {("Mark", 5, 10): both, ("Mark", 5, 11): both}


def test_hebrew_chapters_squeezed_into_our_numbers_come_home(library, renumber):
    """SWORD's converter joins the verses that our chapter has no room for, as in the Reina-Valera of 1909."""
    jonah = verses_of(library.get("NHEB"), "Jonah")
    second = [jonah["Jonah", 1, 17], *(text for (_, c, _), text in jonah.items() if c == 2)]
    second[-2:] = [" ".join(second[-2:])]
    source = jonah | {("Jonah", 2, v): text for v, text in enumerate(second, 1)}
    del source["Jonah", 1, 17], jonah["Jonah", 2, 10]
    assert renumber(source) == (jonah | {("Jonah", 2, 9): second[-1]}, [])


def test_a_chapter_that_begins_late_because_the_one_before_took_its_opening(library, renumber):
    exodus = verses_of(library.get("NHEB"), "Exod")
    source = {(b, c, v - 4 * (c == 8)): text for (b, c, v), text in exodus.items() if c != 8 or v > 4}
    verses, _ = renumber(source)
    assert verses == {at: text for at, text in exodus.items() if at[1] != 8 or at[2] > 4}


def test_a_bible_that_has_our_numbers_keeps_every_one(library, renumber):
    nheb = verses_of(library.get("NHEB"))
    assert renumber(nheb) == (nheb, [])


def test_a_chapter_that_is_some_other_chapter_is_left_out(library, renumber):
    """As in the Septuagint's Jeremiah."""
    jeremiah = verses_of(library.get("NHEB"), "Jer")
    rest = {at: text for at, text in jeremiah.items() if at[1] != 38}
    verses, left_out = renumber(rest | {("Jer", 38, v): t for (_, c, v), t in jeremiah.items() if c == 31})
    assert (verses, left_out) == (rest, ["Jeremiah 38, whose verses do not match ours"])


@pytest.mark.parametrize("stray", [40, 999])
def test_a_mistyped_verse_number_moves_nothing_else(library, renumber, stray):
    psalms = {at: text for at, text in verses_of(library.get("NHEB"), "Ps").items() if at[1] <= 3}
    verses, left_out = renumber(psalms | {("Ps", 3, stray): "Mistyped."})
    assert (verses, left_out) == (psalms, [f"Psalms 3:{stray}, which the King James numbering lacks"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.tuples(st.integers(0, 6), st.integers(1, 30)), st.integers(1, 300), max_size=90))
def test_however_a_book_is_numbered_every_verse_lands_on_one_that_exists(library, lengths):
    ruth, jonah = BY_OSIS["Ruth"], BY_OSIS["Jonah"]
    refs = (Ref(ruth, c, v + 1) for c, count in enumerate(ruth.verse_counts, 1) for v in range(count))
    sound = {(ref.chapter, ref.verse): library.get("NHEB").text(ref) for ref in refs}
    result = Renumbering({ruth: sound, jonah: {at: "x" * n for at, n in lengths.items()}}, library.get("KJV"))
    assert result.books[ruth] == sound and all(jonah.has(*at) for at in result.books[jonah])

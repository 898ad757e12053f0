import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.service import Service
from versecue.engine.bible.books import BOOKS
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.detection.written import find_references, parse_reference
from versecue.engine.problems import Problem


@pytest.mark.parametrize(
    ("text", "osis"),
    [
        ("jn 3 16", "John.3.16"),
        ("1jn1:9", "1John.1.9"),
        ("1 cor 13:4-7", "1Cor.13.4-1Cor.13.7"),
        ("Rom.8.28-Rom.8.30", "Rom.8.28-Rom.8.30"),
        ("Gen 1:26–2:3", "Gen.1.26-Gen.2.3"),
        ("II Kings 2:11", "2Kgs.2.11"),
        ("Jude 20-21", "Jude.1.20-Jude.1.21"),
        ("Ps 23:1b-3", "Ps.23.1-Ps.23.3"),
        ("Ps 23", "Ps.23.1-Ps.23.6"),
        ("is 53:5", "Isa.53.5"),
        ("lament 3:22", "Lam.3.22"),
        ("philipians 4:13", "Phil.4.13"),
        ("  JOHN 3 : 16. ", "John.3.16"),
        ("John 3:16 (KJV)", "John.3.16"),
        ("1. John 4:8", "1John.4.8"),
    ],
)
def test_references_as_people_type_them(text, osis):
    assert str(parse_reference(text)) == osis


def test_every_book_by_name_by_osis_id_and_by_usfm_code():
    for book in BOOKS:
        last = Ref(book, book.chapters, book.verse_counts[-1])
        for text in (last.label, str(last), f"{book.usfm} {last.chapter}:{last.verse}"):
            assert parse_reference(text).first == last, text


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("John 3:99", "ends at John 3:36"),
        ("Romans 19:4", "Romans has 16 chapters"),
        ("Genesis 126", "Genesis 1:26 or Genesis 12:6"),
        ("Corinthians 13:4", "1 Corinthians 13:4 or 2 Corinthians 13:4"),
        ("Hezekiah 3:16", "not a reference"),
        ("Psalm 151", "Psalms has 150 chapters"),
        ("John 0:1", "not a reference"),
        ("", "not a reference"),
    ],
)
def test_a_bad_reference_says_why(text, says):
    with pytest.raises(Problem, match=says):
        parse_reference(text)


def test_a_document_gives_its_references_in_order_and_no_times_of_day():
    notes = "Service is 10:30 am\n1. Rom. 8:28, 31; 12:1-2\n- Ps 23\nMark 2 things down (Jn 3:16; Rom 8:28)"
    found = ["Rom.8.28", "Rom.8.31", "Rom.12.1-Rom.12.2", "Ps.23.1-Ps.23.6", "John.3.16"]
    assert [str(passage) for passage in find_references(notes)] == found


PIECES = """John Psalm Jude Corinthians Song of Solomon first 1st 2 3 0 00 16 119 99999999999999999999
chapter chapters
verse verses twenty one hundred and a oh to for through the end last sorry not : - , . 3:16 3: :4 1-2 ٣ ² next
root Malakai in turn"""
JUMBLES = st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=5), max_size=16).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(JUMBLES)
def test_no_jumble_breaks_the_parser_or_names_a_missing_verse(library, text):
    found = find_references(text)
    try:
        found.append(parse_reference(text))
    except Problem as problem:
        assert problem.cure
    service = Service(library, None)
    service.say("Psalm 119:1.", text)
    service.finish()
    for ref in [*(passage.last for passage in found), *(each.ref for each in service.detections)]:
        assert library.get("KJV").text(ref)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, VERSE_COUNT - 1).map(Ref.at), st.sampled_from(["{} chapter {} verse {}", "{} {}, {}"]))
def test_any_verse_spoken_in_words_shows_and_nothing_before_it(library, ref, form):
    service = Service(library, None)
    service.say(f"Now look at {form.format(ref.book.name, spelt(ref.chapter), spelt(ref.verse))} with me.")
    assert service.shown == [str(ref)]


def spelt(number):
    ones = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
    tens = "twenty thirty forty fifty sixty seventy eighty ninety".split()
    if number >= 100:
        return "one hundred" + (f" and {spelt(number - 100)}" if number > 100 else "")
    if number >= 20:
        return tens[number // 10 - 2] + (f" {ones[number % 10]}" if number % 10 else "")
    return ones[number]

from dataclasses import replace

from tests.outputs.fakes import AWKWARD
from tests.support.link import slide
from versecue.engine.state import Wording
from versecue.integrations.common.names import is_listed
from versecue.integrations.common.templates import NAMES, fill, fill_each, places


def test_every_place_has_a_value_with_or_without_a_verse():
    assert set(places(slide())) == set(places(None)) == set(NAMES)


def test_a_verse_is_never_read_as_a_template():
    assert fill("{text} {ref} {}", places(slide(text=AWKWARD))) == f"{AWKWARD} John.11.35 {{}}"


def test_an_empty_screen_drops_the_fixed_words_too():
    assert fill_each({"line": "“{text}”"}, None) == {"line": ""}


def test_the_second_translation_turns_its_pages_with_the_first():
    verse = slide(text="aa bb cc", pages=("aa", "bb", "cc"), second=Wording("1 2 3 4 5 6", "NHEB"))
    texts = [places(replace(verse, page=page))["text"] for page in range(3)]
    assert texts == ["aa\n1 2", "bb\n3 4", "cc\n5 6"]


def test_the_caption_carries_each_copyright():
    verse = slide(
        wording=Wording("a", "ONE", copyright="© One"), second=Wording("b", "TWO", copyright="© Two")
    )
    assert places(verse)["caption"] == "John 11:35 (ONE / TWO)\n© One / © Two"


def test_names_match_in_any_case_and_only_a_star_is_special():
    assert is_listed("Song [live]", ["song [LIVE]"])
    assert is_listed("Hymn 12", ["Sermon", "hymn*"])
    assert not is_listed("Hymnal notes", ["Hymn"])

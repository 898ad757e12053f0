from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from versecue.engine.bible.pages import paginate
from versecue.engine.bible.reference import Ref


def test_a_verse_that_fits_is_one_page():
    assert paginate("Jesus wept.", 11) == ("Jesus wept.",)
    assert paginate("", 40) == ("",)


@pytest.mark.parametrize("page_chars", [120, 160, 200, 240, 400])
def test_the_longest_verse_turns_at_pauses_into_pages_of_like_length(library, page_chars):
    pages = paginate(library.get("KJV").text(Ref.from_osis("Esth.8.9")), page_chars)
    # Its longest stretch without a comma divides only before "which".
    assert all(page[-1] in ",;" or following.startswith("which ") for page, following in pairwise(pages))
    assert min(map(len, pages)) > max(map(len, pages)) / 2


def test_a_sentence_end_beats_a_nearer_comma():
    text = "He said, “Follow me and leave the nets.” They rose, left their father, and went after him."
    assert paginate(text, 60)[0].endswith("nets.”")


def test_one_word_too_many_does_not_get_a_page_to_itself():
    assert [len(page.split()) for page in paginate(" ".join(["word"] * 10), 45)] == [5, 5]


def test_chinese_turns_after_its_own_punctuation():
    text = "神爱世人，甚至将他的独生子赐给他们，叫一切信他的，不至灭亡，反得永生。"
    assert paginate(text, 20) == (text[:18], text[18:])


def test_french_punctuation_never_opens_a_page():
    assert paginate("Dieu dit à Moïse ceci : Je suis celui qui suis", 30)[0].endswith(":")


def test_long_verses_lose_nothing(library):
    for text in library.get("KJV").texts:
        if len(text) > 330:
            pages = paginate(text, 100)
            assert " ".join(pages) == text and max(map(len, pages)) <= 100


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab .,”神\u0301\u00a0", max_size=120), st.integers(1, 60))
def test_any_text_fits_and_keeps_its_letters(text, page_chars):
    pages = paginate(text, page_chars)
    assert max(map(len, pages)) <= page_chars
    assert "".join(pages).replace(" ", "") == text.replace(" ", "")

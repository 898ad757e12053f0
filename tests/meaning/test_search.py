import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from versecue.daemon.finder import Finder
from versecue.daemon.places import Places
from versecue.engine.bible.reference import Ref
from versecue.engine.meaning.descriptions import gists, topics
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.search import Query, Search


@pytest.fixture(scope="module")
def finder(library):
    return Finder(library, "KJV", SemanticSettings(enabled=False), Places.find().cache)


def refs(hits):
    return [str(hit.ref) for hit in hits]


@pytest.mark.parametrize(
    ("query", "ref", "match"),
    [
        ("jn 3 16", "John.3.16", "reference"),
        ("Romans 12:2 (NIV) Do not conform", "Rom.12.2", "reference"),
        ("John 3:", "John.3.1", "reference"),
        ("John 3:16-", "John.3.16", "reference"),
        ("JESUS WEPT", "John.11.35", "wording"),
        ("your word is a lamp to my feet", "Ps.119.105", "wording"),
        ("Ephraim is a cake not turned", "Hos.7.8", "wording"),
        ("salem melchizedek wine", "Gen.14.18", "wording"),
        ("do not get tired in well doing, we will harvest", "Gal.6.9", "meaning"),
        ("blessed are the peacem", "Matt.5.9", "wording"),
        ("the lord is my sheperd", "Ps.23.1", "wording"),
        ("What does the Bible say about anxiety?", "Phil.4.6", "meaning"),
        ("Jehovah Jireh will provide", "Gen.22.14", "meaning"),
        ("the prodigal son", "Luke.15.11", "meaning"),
    ],
)
def test_the_verse_comes_first(finder, query, ref, match):
    best = finder.find(query, 5)[0]
    assert (str(best.ref), best.match) == (ref, match)


def test_a_passage_is_listed_in_order(finder):
    assert refs(finder.find("Rom 8:38-39", 5)) == ["Rom.8.38", "Rom.8.39"]
    assert refs(finder.find("psalm 23", 3)) == ["Ps.23.1", "Ps.23.2", "Ps.23.3"]


@pytest.mark.parametrize("query", ["", "  ", "?!", "zzqqxxjj", "John 3:99"])
def test_nothing_is_found_for_nothing(finder, query):
    assert finder.find(query, 5) == []


def test_a_word_that_is_also_a_book_is_searched_for(finder):
    book, *others = finder.find("mark", 3)
    assert str(book.ref) == "Mark.1.1"
    assert ["mark" in hit.text.lower() for hit in others] == [True, True]


def test_asking_is_not_part_of_the_subject():
    for asked in ("Show me some Bible verses about hope", "hope bible verses", "hope scriptures"):
        assert Query.of(asked) == Query("hope")
    for quoted in ("what does the Lord require", "search the scriptures", "believe in Jesus"):
        assert Query.of(quoted) == Query(quoted)


@pytest.mark.parametrize(
    ("query", "book"),
    [
        ("love in 1 Corinthians", "1Cor"),
        ("psalms about fear", "Ps"),
        ("light in the gospel of John?", "John"),
    ],
)
def test_only_the_named_book_is_searched(finder, query, book):
    assert {hit.ref.book.osis for hit in finder.find(query, 10)} == {book}


def test_every_description_is_of_verses_that_exist_and_is_said_once():
    texts = [text for text, verses in (*gists(), *topics()) if text and verses]
    assert len(set(texts)) == len(gists()) + len(topics())


def test_meaning_finds_what_shares_no_word(small_library, tmp_path):
    finder = Finder(small_library(), "KJV", SemanticSettings(), tmp_path)
    (hit,) = finder.find("Christ sobbing", 1)
    assert (str(hit.ref), hit.match) == ("John.11.35", "meaning")


@pytest.mark.parametrize(("query", "ref"), [("briefest sentence", "John.11.35"), ("nervousness", "1Pet.5.7")])
def test_meaning_reaches_a_verse_through_its_gist_or_its_topic(small_library, tmp_path, query, ref):
    library = small_library({ref: "Lorem ipsum."})
    assert refs(Finder(library, "KJV", SemanticSettings(), tmp_path).find(query, 1)) == [ref]


def test_wording_still_works_when_the_model_does_not(small_library, tmp_path, capsys):
    finder = Finder(small_library(), "KJV", SemanticSettings(model=str(tmp_path)), tmp_path)
    assert refs(finder.find("my shepherd", 1)) == ["Ps.23.1"]
    assert "wording only" in capsys.readouterr().err


def test_a_verse_that_the_translation_lacks_comes_from_another(library):
    lacking = next(Ref.at(index) for index, text in enumerate(library.get("NHEB").texts) if not text)
    (hit,) = Search(library, None, "NHEB").by_reference(lacking.label, 1)
    assert (hit.translation, hit.text) == ("KJV", library.get("KJV").text(lacking))


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["the", "um", "don't", "John", "3", "verses about"])))
def test_any_text_gives_a_ranked_list(finder, words):
    scores = [hit.score for hit in finder.find(" ".join(words), 4)]
    assert len(scores) <= 4
    assert scores == sorted(scores, reverse=True)


def test_the_command_answers_each_line_with_one_line(tmp_path):
    (tmp_path / "config.toml").write_text('[semantic]\nenabled = false\n[display]\ntranslation = "NHEB"')
    done = subprocess.run(
        [Path(sys.executable).with_name("versecue"), "search", "-", "--top", "1", "--json"],
        input=b"\xef\xbb\xbfJohn 11:35\r\n\r\n\xff\x0c\x00\nthe Lord is my shepherd",
        env={**os.environ, "VERSECUE_HOME": str(tmp_path)},
        capture_output=True,
        check=True,
    )
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [[hit["ref"] for hit in hits] for hits in answers] == [["John.11.35"], [], [], ["Ps.23.1"]]
    assert answers[0][0] == {
        "ref": "John.11.35",
        "label": "John 11:35",
        "text": "Jesus wept.",
        "translation": "NHEB",
        "match": "reference",
        "score": 1,
    }


def test_a_list_of_queries_may_be_utf_16(tmp_path):
    done = subprocess.run(
        [Path(sys.executable).with_name("versecue"), "search", "-", "--json"],
        input="John 3:16\r\nPsalm 23:4\r\n".encode("utf-16"),
        env={**os.environ, "VERSECUE_HOME": str(tmp_path)},
        capture_output=True,
        check=True,
    )
    assert [json.loads(line)[0]["ref"] for line in done.stdout.splitlines()] == ["John.3.16", "Ps.23.4"]

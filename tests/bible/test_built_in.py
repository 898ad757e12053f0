import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import pytest

from versecue.engine.bible import built_in, store
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.problems import Problem

FAULTS = {
    "markup, a bracket or a digit": r"[^A-Za-zæÆ ,.;:!?()'\"’—-]",
    "stray space": r"^ | $|  | [,.;:!?)’—]|[(—] |- | -",
    "a word glued to punctuation": r"[,.;:!?)][\"']*[A-Za-z(]|[A-Za-z]\(|[a-z]\"[A-Za-z]",
    "two words glued": r"[a-z][A-Z]|[A-Z]{2}[a-z]",
    "a loose quotation mark": r"(?:^| )[\"']+(?: |$)",
    "doubled punctuation": r"[,;:][,.;:!?]|[!?][,;:]|(?<!\.)\.\.(?!\.)",
    "a psalm's title or book": r"^(?:For|To) the [Cc]hief Musician|^A (?:Psalm|Song) |^By David|BOOK [IV]",
    "a subscription": r"[Ww]ritten (?:to|unto|from) .* by [A-Z]\w+(?: and \w+)?\.$",
    "a speaker": r"[^\w ] ?(?:Beloved|Lover|Friends)(?:$| [A-Z])",
}


@pytest.fixture(params=built_in.BUILT_IN)
def translation(request, library):
    return library.get(request.param)


@pytest.mark.parametrize("fault", FAULTS)
def test_no_verse_has(fault, translation):
    pattern = re.compile(FAULTS[fault])
    assert [(Ref.at(at), text) for at, text in enumerate(translation.texts) if pattern.search(text)] == []


def test_capitals_are_inscriptions_and_never_acrostic_letters(library):
    books = {ref.book.osis for ref, text in library.get("NHEB").verses() if re.search("[A-Z]{2}", text)}
    assert books == {"Exod", "Dan", "Zech", "Matt", "Mark", "Luke", "John", "Acts", "Rev"}


def test_only_known_verses_are_missing(library):
    missing = {
        each.name: " ".join(str(Ref.at(at)) for at in range(VERSE_COUNT) if not each.texts[at])
        for each in library.translations
    }
    assert missing == {"KJV": "", "NHEB": "Mark.11.26 Luke.17.36 Luke.23.17 Acts.15.34 Acts.24.7 Rev.12.17"}


def test_no_run_of_modern_verses_is_shifted_against_the_king_james(library):
    old, new = (
        [set(re.findall("[a-z]{4,}", t.lower())) for t in each.texts] for each in library.translations
    )

    def likeness(a, b):
        return len(a & b) / max(len(a | b), 1)

    astray = [
        at
        for at in range(1, VERSE_COUNT - 1)
        if max(likeness(new[at], old[at + step]) for step in (-1, 1)) > likeness(new[at], old[at]) + 0.2
    ]
    # Modern translations follow the manuscripts that have these two the other way round.
    assert {str(Ref.at(at)) for at, following in pairwise(astray) if following == at + 1} <= {"Phil.1.16"}


def test_no_rare_word_is_two_common_ones_glued_together(library):
    counts = Counter(re.findall("[a-z]+", " ".join(" ".join(t.texts) for t in library.translations).lower()))
    links = ("and", "is", "that", "than", "will", "who", "with", "for", "by", "to", "they", "shall", "are")
    glued = {
        word
        for word in counts
        for link in links
        if counts[word] < 3 and word.endswith(link) and len(word) > len(link) + 2
        if counts[word.removesuffix(link)] > 50
    }
    assert glued == {"baalis", "nearby", "thereinto"}


def test_every_correction_still_finds_its_fault(translation):
    texts = built_in.cleaned_by_rule(translation.name)
    for ref, wrong, right in built_in.corrections(translation.name):
        assert wrong in texts[ref.index], ref
        texts[ref.index] = texts[ref.index].replace(wrong, right, 1)
    assert texts == list(translation.texts)


@pytest.mark.parametrize(
    ("name", "osis", "text"),
    [
        ("KJV", "Ps.23.1", "The LORD is my shepherd; I shall not want."),
        ("KJV", "John.3.3", "Except a man be born again, he cannot see the kingdom of God."),
        ("KJV", "Heb.4.16", "Let us therefore come boldly unto"),
        ("KJV", "Col.3.23", "And whatsoever ye do"),
        ("NHEB", "Ps.23.1", "The Lord is my shepherd: I shall lack nothing."),
        ("NHEB", "Ps.3.2", 'of my soul, "There is no help for him in God." Selah.'),
        ("NHEB", "Ps.91.1", "of the Most High will rest"),
        ("NHEB", "Ps.137.1", "By the rivers of Babylon, there we sat down. Yes,"),
        ("NHEB", "Mark.15.28", "He was numbered with transgressors."),
    ],
)
def test_a_mended_verse_reads_rightly(library, name, osis, text):
    assert text in library.get(name).text(Ref.from_osis(osis))


def test_the_edition_changes_with_the_text(library):
    digests = [each.digest[:8] for each in library.translations]
    assert (built_in.EDITION, digests) == (2, ["4952fae4", "76dc2fbb"])


def test_a_damaged_cache_is_made_again(library, tmp_path):
    path = tmp_path / "bibles" / f"KJV-{built_in.EDITION}.bible"
    store.save(library.get("KJV"), path)
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b"shepherd", b"shepherb"))
    assert built_in.built_in("KJV", tmp_path) == library.get("KJV")
    assert path.read_bytes() == whole


def test_with_no_place_for_a_cache_it_still_loads_and_leaves_the_packages_unimported(tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    script = (
        "import sys, pathlib; from versecue.engine.bible.built_in import built_in;"
        "first = built_in('KJV', pathlib.Path('cache')).texts[0];"
        "print(first, [name for name in sys.modules if 'pythonbible' in name])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "In the beginning God created the heaven and the earth. []\n"
    assert "Cannot write" in done.stderr


def test_a_translation_is_found_by_name_or_title(library):
    assert library.get(" kjv") is library.get("king james version")
    with pytest.raises(Problem, match="KJV, NHEB"):
        library.get("NIV")

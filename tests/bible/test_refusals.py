import re
import zipfile

import pytest

from tests.support import bibles
from versecue.engine.bible.importing.files import LIMIT_MB
from versecue.engine.problems import Problem

JOHN = '<bible><b n="John"><c n="11"><v n="35">{}</v></c></b></bible>'
JUDE = "\\id JUD\n\\c 1\n\\p\n" + "".join(f"\\v {verse} Some words.\n" for verse in range(1, 5))


@pytest.fixture(scope="module")
def sample(library):
    return bibles.verses_of(library.get("NHEB"), "Jonah")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "no Bible"),
        ("<!DOCTYPE html><html>Not found", "no Bible"),
        ("<songs/>", "no Bible"),
        ("<bible/>", "no verse"),
        (JOHN.replace("John", "Tobit").format("Text."), "only Tobit"),
        (JOHN.format("Salt & light"), "damaged XML.*line 1"),
        (JOHN.format("Jesús lloró, y todos lo vieron").encode("cp1252"), "wrong encoding: line 1"),
        ("\\id JHN\n\\c 11\n\\v 35 Иисус прослезился.\n".encode("cp1251"), "wrong encoding: line 3"),
        (JOHN.format("Jesús lloró".encode().decode("cp1252")), "garbled"),
        (JOHN.format("The Lord’s tears".encode().decode("latin-1")), "garbled"),
        (JUDE + "\\v 5 Now I desire to rem", "cut short, at Jude 1:5"),
        (JUDE + "\\v 5 Now I desire to rem" + "\0" * 512, "cut short"),
        (JUDE + '\\v 5 \\w Now|strong="G1161"\\', "cut short"),
        ('<!DOCTYPE bible [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + JOHN.format("&b;"), "entities"),
        ('<!DOCTYPE bible [<!ENTITY a SYSTEM "other.txt">]>' + JOHN.format("&a;"), "entities"),
        ("\\id JHN\n\\c 11\n\\p \\v 35 Jesus wept.\\f + \\ft Or cri", "cut short"),
        (
            "\\id JHN\n\\c 11\n\\p \\v 35 He wept.\\f + \\ft Or cried \\v 36 They said.\n",
            "never closed.*Or cried",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(Problem, match=cause):
        read(content)


@pytest.mark.parametrize("share", [0.4, 0.63, 0.9])
@pytest.mark.parametrize("format", [*bibles.WRITERS, "zip"])
def test_a_file_that_is_cut_short_is_refused(format, share, sample, read, tmp_path):
    source = bibles.WRITERS.get(format, bibles.osis)(sample, tmp_path / "source")
    if format == "zip":
        source = bibles.zipped(source, tmp_path / "packed")
    path = (
        source if source.is_file() else next(each for each in source.rglob("*") if each.stem in ("JON", "ot"))
    )
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(Problem, match="cut short"):
        read(source)


def test_usfm_cut_at_the_end_of_any_line_is_refused_or_reported(sample, read, tmp_path):
    lines = (bibles.usfm(sample, tmp_path / "usfm") / "JON.usfm").read_text().splitlines(keepends=True)
    reported = []
    for count in range(1, len(lines)):
        try:
            (stop,) = read("".join(lines[:count])).stops
            reported.append(stop)
        except Problem as problem:
            assert re.search("cut short|no verse", problem.cause)
    assert {"Jonah 1:1", "Jonah 1:17", "Jonah 3:10", "Jonah 4:10"} <= set(reported)
    assert not {"Jonah 2:1", "Jonah 3:5", "Jonah 4:5"} & set(reported)
    assert read("".join(lines)).stops == ()


def test_a_book_that_is_meant_to_stop_early_comes_in(sample, library, read, tmp_path):
    begun = {at: text for at, text in sample.items() if at[1:] <= (3, 4)}
    folder = bibles.usfm(begun, tmp_path / "begun")
    with pytest.raises(Problem, match=r"cut short, at Jonah 3:4.*in a zip"):
        read(folder)
    assert read(bibles.zipped(folder, tmp_path / "begun.zip")).stops == ("Jonah 3:4",)
    skeleton = read(bibles.usfm(dict.fromkeys(sample, "") | begun, tmp_path / "skeleton"))
    assert (bibles.verses_of(skeleton.translation), skeleton.stops) == (begun, ())
    mark = {
        at: text for at, text in bibles.verses_of(library.get("NHEB"), "Mark").items() if at[1:] <= (16, 8)
    }
    assert read(bibles.usfm(mark, tmp_path / "mark")).stops == ()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("CipherKey=\n", "encrypted"),
        ("Versification=Martian\n", "unknown versification"),
        ("CompressType=RAR\n", "packed with RAR"),
        ("DataPath=../elsewhere/\n", "not in the folder"),
    ],
)
def test_a_sword_module_that_cannot_be_read_says_why(settings, cause, sample, read, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    with pytest.raises(Problem, match=cause):
        read(bibles.sword(sample, tmp_path / "sword", settings))


@pytest.mark.parametrize("name", ["../escaped.xml", "..\\escaped.xml", "{tmp}/escaped.xml"])
def test_a_zip_that_leads_outside_its_folder_is_refused(name, read, tmp_path):
    with zipfile.ZipFile(tmp_path / "bible.zip", "w") as archive:
        archive.writestr(name.format(tmp=tmp_path), JOHN.format("Jesus wept."))
    with pytest.raises(Problem, match="outside its folder"):
        read(tmp_path / "bible.zip")
    assert not (tmp_path / "escaped.xml").exists()


def test_a_zip_that_unpacks_to_too_much_is_refused(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "bible.zip", "w") as archive:
        archive.writestr("bible.xml", JOHN.format("Jesus wept."))
        archive.getinfo("bible.xml").file_size = LIMIT_MB * 2**20 + 1
    with pytest.raises(Problem, match="too large"):
        read(tmp_path / "bible.zip")


def test_two_bibles_in_one_folder_are_not_mixed(read, tmp_path):
    (tmp_path / "a.xml").write_text(JOHN.format("Jesus wept."))
    (tmp_path / "b.xml").write_text(JOHN.format("Jesus cried."))
    with pytest.raises(Problem, match=r"a\.xml and b\.xml are different texts of John"):
        read(tmp_path)


def test_a_missing_file_is_named(read, tmp_path):
    with pytest.raises(Problem, match=r"Cannot read .*nowhere\.xml"):
        read(tmp_path / "nowhere.xml")

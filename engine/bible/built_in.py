"""The two translations that come with VerseCue: the pythonbible packages, cleaned for a screen."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from versecue.engine.bible import store
from versecue.engine.bible.books import BOOKS
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.bible.translation import Translation
from versecue.engine.problems import Problem

log = logging.getLogger(__name__)

BUILT_IN = {"KJV": "King James Version", "NHEB": "New Heart English Bible"}
EDITION = 2  # part of the cached file's name: raise it whenever the cleaned text changes

# The NHEB package joins its lines with nothing between them, headings included.
_PSALM_TITLE = re.compile(r'^(?:For the Chief Musician|A |By David|By Solomon).*?[.,?]"?(?=[A-Z])')
_PSALTER_BOOK = re.compile(r"BOOK [IV]+$")
_ACROSTIC_LETTER = re.compile(
    "ALEPH|BET|GIMEL|DALET|HEY|VAV|ZAYIN|HET|TET|YOD|KAPH|KAF|LAMED|MEM|NUN|SAMEKH|AYIN|PEY|TZADE|QOPH|RESH"
    "|SIN and SHIN|SHIN|TAV"
)
_SPEAKER = re.compile(r"(?<=[^\w\s])(?:Beloved|Lover|Friends)(?=[A-Z]|$)")
_JOINED_LINES = re.compile(r"""(?<=[,.;:!?)])(["']*)(?=[A-Za-z(])""")
_SAYS_THE_LORD = re.compile(r"says the Lord[ ,A-Za-z]{0,20}.$")
_DASH = re.compile(r" ?-- ?|-$|(?<![A-Za-z])-")


def built_in(name: str, cache: Path) -> Translation:
    path = cache / "bibles" / f"{name}-{EDITION}{store.SUFFIX}"
    with suppress(Problem):  # missing or damaged, so make it again
        return store.load(path)
    texts = store.Lines.of(_cleaned(name))
    translation = Translation(name, BUILT_IN[name], "en", "Public domain", texts.digest, texts)
    try:
        store.save(translation, path)
    except OSError as error:
        log.warning("Cannot write %s (%s), so each start takes a second longer.", path, error.strerror)
    return translation


def packaged_verses(name: str) -> Iterator[tuple[Ref, str]]:
    """The package is generated Python, which is slow and heavy to import, so read it as data."""
    package = find_spec(f"pythonbible_{name.lower()}")
    if package is None or package.origin is None:
        raise Problem(f"The package that holds the {name} is missing.", "Install VerseCue again.")
    source = Path(package.origin).with_name("plain_text_readers_bible.py").read_text("utf-8")
    _, text, tables = source.split('"""')
    starts, ends = (re.finditer(r"(\d+): (\d+)", table) for table in tables.split("}")[:2])
    for start, end in zip(starts, ends, strict=True):
        key = int(start[1])
        ref = Ref(BOOKS[key // 10**6 - 1], key // 1000 % 1000, key % 1000)
        yield ref, text[int(start[2]) : int(end[2])]


def corrections(name: str) -> Iterator[tuple[Ref, str, str]]:
    """Faults that no rule finds: the verse, what it has, and what it should have."""
    for line in (files(__package__) / "corrections.tsv").read_text("utf-8").splitlines()[1:]:
        translation, osis, wrong, right = line.split("\t")
        if translation == name:
            yield Ref.from_osis(osis), wrong, right


def cleaned_by_rule(name: str) -> list[str]:
    texts = [""] * VERSE_COUNT
    for ref, raw in packaged_verses(name):
        text = raw.replace("[", "").replace("]", "").strip()
        text = _clean_kjv(text) if name == "KJV" else _clean_nheb(ref, text)
        texts[ref.index] = " ".join(text.split())
    return texts


def _cleaned(name: str) -> list[str]:
    texts = cleaned_by_rule(name)
    for ref, wrong, right in corrections(name):
        texts[ref.index] = texts[ref.index].replace(wrong, right, 1)
    return texts


def _clean_kjv(text: str) -> str:
    return re.sub(r"\(\s*", " (", text)


def _clean_nheb(ref: Ref, text: str) -> str:
    book = ref.book.osis
    if book == "Ps":
        text = _PSALTER_BOOK.sub("", _PSALM_TITLE.sub("", text) if ref.verse == 1 else text)
    if book in ("Ps", "Prov", "Lam"):
        text = _ACROSTIC_LETTER.sub(" ", text)
    if book == "Song":
        text = _SPEAKER.sub(" ", text)
    return _DASH.sub("—", _JOINED_LINES.sub(_part_lines, text))


def _part_lines(join: re.Match[str]) -> str:
    """Put the lost space back, before quotation marks that open or after ones that close."""
    marks, before, after = join[1], join.string[: join.start()], join.string[join.end() :]
    if '""' in marks:  # one speaker stops and the next begins
        return marks.replace('""', '" "')
    introduced = before[-1] in ",:" and after[0].isupper()
    return f" {marks}" if introduced or _SAYS_THE_LORD.search(before) else f"{marks} "

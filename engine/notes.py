"""The references in a preacher's notes: text, Markdown or Word."""

import html
import io
import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from versecue.engine.bible.reference import Passage
from versecue.engine.detection.written import find_references
from versecue.engine.problems import Problem
from versecue.engine.textfile import read_bytes, read_text

TEXT_LIMIT_MB = 1
DOCX_LIMIT_MB = 50  # mostly pictures, which are never unpacked
DOCX_XML_LIMIT_MB = 8
MOST_PASSAGES = 500

_TEXT = {".txt", ".text", ".md", ".markdown"}
_UNREADABLE = {".doc", ".odt", ".pages", ".pdf", ".rtf", ".ppt", ".pptx", ".key", ".gdoc"}
_HIDDEN = re.compile(
    r"\]\([^()\s]{0,2000}\)|https?://\S+|<!--[^>]{0,2000}-->|</?[a-z][^<>]{0,200}>|~~[^~\n]+~~"
)
_EMPHASIS = re.compile(r"[*_`\\]")
# "Romans / 8:28", "8:28- / 30", and "as in 1 / John 1:9" at the end of a full line.
# "Point 1 / John 3:16" is two things.
_WRAP_IN_REFERENCE = re.compile(
    r"(?<=[A-Za-z])\n(?=\d+:\d)|(?<=\d[-–])\n(?=\d)"
    r"|(?<=.{50} [123])(?<=(?: in| to| at| of|ead|see|and|rom|..[.,;]) .)\n(?=[A-Z])"
)
# "1. John 3:16" is not 1 John, nor is a numbered row of a table; and a raised number is a footnote's.
_OTHER_NUMBER = re.compile(r"^[ \t#>(|]*\d+(?:[.)][ \t]| *[|\t])|[⁰¹²³⁴-⁹]+", re.MULTILINE)
_WORD_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "p": "\n", "noBreakHyphen": "-"}
_WORD_UNSEEN = {"del", "moveFrom", "Fallback", "pPr"}


def is_notes(path: Path) -> bool:
    """Any document but an editor's scratch file; even one that cannot be read, so that its owner is told."""
    return path.suffix.lower() in {*_TEXT, *_UNREADABLE, ".docx"} and not path.name.startswith((".", "~"))


def read_notes(path: Path) -> list[Passage]:
    """In the order written, each once."""
    if path.suffix.lower() in _UNREADABLE:
        raise Problem(f"{path.name} is a kind of file that cannot be read.", "Save it as .docx or .txt.")
    if path.suffix.lower() == ".docx":
        text = _word_text(path)
    else:
        text = html.unescape(_EMPHASIS.sub("", _HIDDEN.sub(" ", read_text(path, TEXT_LIMIT_MB))))
        text = _WRAP_IN_REFERENCE.sub(" ", text)
    passages = find_references(_OTHER_NUMBER.sub(" ", text))
    if len(passages) > MOST_PASSAGES:
        raise Problem(f"{path.name} has more than {MOST_PASSAGES} references.", "Keep one sermon in a file.")
    return passages


def _word_text(path: Path) -> str:
    """Read from the XML, since python-docx leaves out text boxes and tracked insertions."""
    data, limit = read_bytes(path, DOCX_LIMIT_MB), DOCX_XML_LIMIT_MB * 2**20
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Word for the web calls it document2.xml.
            name = min(name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))
            with archive.open(name) as part:
                xml = part.read(limit + 1)  # whatever size the archive claims
        text = _visible_text(fromstring(xml)) if len(xml) <= limit else None
    except Exception as error:  # a damaged archive fails in a dozen unrelated ways
        raise Problem(
            f"{path.name} is damaged, locked with a password, or not a Word document.",
            "Open it and save it again as .docx, without a password.",
        ) from error
    if text is None or len(text) > TEXT_LIMIT_MB * 2**20:
        raise Problem(f"{path.name} holds too much text.", "Keep one sermon in a file.")
    return text


def _visible_text(element: Element) -> str:
    tag = element.tag.rpartition("}")[2]
    if tag == "t":
        return element.text or ""
    if tag in _WORD_UNSEEN:
        return ""
    text = "".join(map(_visible_text, element)) + _WORD_CHARACTERS.get(tag, "")
    # A raised number is a pasted verse's own, or a footnote's: it must not run into the reference before it.
    raised = tag == "r" and text.strip().isdigit() and element.find("{*}rPr/{*}vertAlign") is not None
    return " " if raised else text

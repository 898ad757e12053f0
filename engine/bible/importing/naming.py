"""A translation's name, language and copyright, from whatever its source tells."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring

from versecue.engine.bible.importing.draft import About
from versecue.engine.bible.shelf import LONGEST_NAME
from versecue.engine.textfile import read_bytes

_LONGEST_LINE = 300
# The two-letter code, then the three-letter codes and the name by which sources know the language.
_LANGUAGES = """
    af afr afrikaans, am amh amharic, ar ara arb arabic, bg bul bulgarian, bn ben bengali, cs ces cze czech,
    cy cym wel welsh, da dan danish, de deu ger german, el ell gre greek, en eng english, es spa esp spanish,
    fa fas per pes persian farsi, fi fin finnish, fr fra fre french, gd gla, ha hau hausa, he heb hebrew,
    hi hin hindi, hr hrv croatian, hu hun hungarian, id ind indonesian, ig ibo igbo, it ita italian,
    ja jpn japanese, ko kor korean, la lat latin, ml mal malayalam, nl nld dut dutch, no nor nob norwegian,
    pl pol polish, pt por portuguese, ro ron rum romanian, ru rus russian, sk slk slovak, sr srp serbian,
    sv swe swedish, sw swa swh swahili, ta tam tamil, te tel telugu, th tha thai, tl tgl tagalog,
    tr tur turkish, uk ukr ukrainian, ur urd urdu, vi vie vietnamese, yo yor yoruba, zh zho chi cmn chinese,
    zu zul zulu
"""
_CODES = {name: names.split()[0] for names in _LANGUAGES.split(",") for name in names.split()}
_NOT_NAMES = {"NT", "OT", "USFM", "USX", "SFM", "UTF", "XML", "OSIS", "BIBLE", "THE", "HOLY", "UNKNOWN"}
_EBIBLE_FILE = re.compile(r"([a-z]{3})[-_]?(\w*?)_(?:usfm|usx|osis)")
_FILE_NAME = re.compile(r"\S+\.u?sfm\b|^\W+", re.IGNORECASE)
_RIGHTS = re.compile(r"©|copyright\W+(?:c\W+)?\d|public domain", re.IGNORECASE)


def read_companions(files: Sequence[Path]) -> About:
    """What eBible.org and the Digital Bible Library put beside the books."""
    about = About()
    for path in files:
        if path.name == "copr.htm":
            page = read_bytes(path, 4).decode("utf-8", "replace")
            title = re.search(r"<title>([^<]*)", page) or re.search(r"<h1[^>]*>(?:<[^>]*>)*([^<]*)", page)
            lines = re.split(r"</?(?:br|p|div|h\d|li|title)\b[^>]*>", page)
            words = (html.unescape(re.sub(r"<[^>]*>", "", line)) for line in lines)
            about.fill(
                title=title and html.unescape(title[1]), copyright=next(filter(_RIGHTS.search, words), "")
            )
        elif path.name == "metadata.xml":
            with suppress(ParseError, ValueError):  # the books can do without it
                root = fromstring(read_bytes(path, 16))
                rights = root.find("copyright")
                about.fill(
                    name=root.findtext("identification/abbreviationLocal"),
                    title=root.findtext("identification/name"),
                    language=root.findtext("language/iso"),
                    copyright="" if rights is None else " ".join(rights.itertext()),
                )
    return about


def complete(about: About, source: Path, texts: Sequence[str]) -> About:
    """With every field as a screen should have it."""
    title = _FILE_NAME.sub("", about.title).strip()
    ebible = _EBIBLE_FILE.fullmatch(source.stem)
    stated = about.name if about.name.upper() not in _NOT_NAMES else ""
    usual = _acronym(title) or (ebible and ebible[2].upper()) or _initials(title)
    name = (stated or usual or title or source.stem)[:LONGEST_NAME].strip()
    title = re.sub(rf"\s*\({re.escape(name)}\)", "", title)
    language = _language(about.language or (ebible[1] if ebible else ""), title, texts)
    return About(name, _one_line(title) or name, language, _one_line(about.copyright))


def is_right_to_left(texts: Sequence[str]) -> bool:
    directions = Counter(map(unicodedata.bidirectional, _sample(texts)))
    return directions["R"] + directions["AL"] > directions["L"]


def _acronym(title: str) -> str:
    found = re.findall(r"\(([A-Z][\w+-]{1,11})\)", title) + re.findall(r"\b[A-Z]{2,6}\d{0,4}\b", title)
    shouted = title.isupper() and " " in title
    names = (each for each in found if each.isupper() and each not in _NOT_NAMES)
    return "" if shouted else next(names, "")


def _initials(title: str) -> str:
    """BSB of "Berean Standard Bible", and RV1858 of "Spanish Reina Valera NT 1858"."""
    words = [word for word in re.findall(r"\w+", title) if word.upper() not in ("THE", "HOLY", "NT", "OT")]
    # "English Standard Version" keeps its language, and Beblia's "English King James" does not.
    if len(words) > 2 and words[0].lower() in _CODES and words[1] not in ("Standard", "Revised"):
        words = words[1:]
    letters = "".join(word[0] for word in words if word[0].isupper())
    year = next((word for word in words if re.fullmatch(r"\d{4}", word)), "")
    return letters + year if 2 <= len(letters) <= 6 else ""


def _language(stated: str, title: str, texts: Sequence[str]) -> str:
    words = Counter(_sample(texts).lower().split())
    if words["the"] + words["and"] + words["of"] > 0.06 * words.total():
        return "en"
    code = re.split(r"[-_]", stated.lower())[0]
    if code in _CODES or re.fullmatch(r"(?!und)[a-z]{2,3}", code):
        return _CODES.get(code, code)
    return next((_CODES[word] for word in title.lower().split() if len(word) > 3 and word in _CODES), "")


def _sample(texts: Sequence[str]) -> str:
    verses = [text for text in texts if text]
    return " ".join(verses[:: len(verses) // 200 + 1])


def _one_line(text: str) -> str:
    """Whole sentences, as many as fit."""
    if len(text) <= _LONGEST_LINE:
        return text
    sentences = re.match(r".{40,}[.。](?= [A-Z“\"])", text[:_LONGEST_LINE])
    return sentences[0] if sentences else text[:_LONGEST_LINE].rstrip() + "…"

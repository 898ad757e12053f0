"""Writes verses in each format that can be imported. A Bible here is {(osis, chapter, verse): text}."""

import re
import sqlite3
import struct
import zipfile
import zlib
from contextlib import closing
from itertools import groupby
from xml.sax.saxutils import escape

from pysword.books import BibleStructure

from versecue.engine.bible.books import BY_OSIS


def verses_of(translation, *books):
    verses = ((ref.book.osis, ref.chapter, ref.verse, text) for ref, text in translation.verses())
    return {(osis, c, v): text for osis, c, v, text in verses if not books or osis in books}


def _books(bible):
    for osis, items in groupby(bible.items(), lambda item: item[0][0]):
        chapters = groupby(items, lambda item: item[0][1])
        yield BY_OSIS[osis], [(c, [(key[2], text) for key, text in verses]) for c, verses in chapters]


def _tagged(text, template):
    """Every word with a Strong's number, as in the largest real files."""
    return re.sub(r"(?<![&\w])\w+", template, text)


def _xml(bible, head, book_tag, chapter_tag, verse, tail):
    parts = ['<?xml version="1.0" encoding="UTF-8"?>\n', head]
    for book, chapters in _books(bible):
        parts.append(f"<{book_tag.format(b=book)}>")
        for c, verses in chapters:
            parts.append(f"<{chapter_tag.format(b=book, c=c)}>\n")
            parts += [verse(book, c, v, escape(text)) + "\n" for v, text in verses]
            parts.append(f"</{chapter_tag.split()[0]}>")
        parts.append(f"</{book_tag.split()[0]}>")
    return "".join([*parts, tail])


def _write(path, text):
    path.write_text(text, "utf-8")
    return path


def zefania(bible, path):
    def verse(book, c, v, text):
        words = _tagged(text, r'<gr str="1">\g<0></gr>')
        return f'<VERS vnumber="{v}">{words}<NOTE>Or otherwise</NOTE></VERS>'

    tags = ('BIBLEBOOK bnumber="{b.number}"', 'CHAPTER cnumber="{c}"')
    return _write(
        path, _xml(bible, '<XMLBIBLE biblename="Sample Parish Bible">', *tags, verse, "</XMLBIBLE>")
    )


def beblia(bible, path):
    def verse(book, c, v, text):
        return f'<verse number="{v}">{text}</verse>'

    head, tags = (
        '<bible translation="Sample Parish Bible">',
        ('book number="{b.number}"', 'chapter number="{c}"'),
    )
    return _write(path, _xml(bible, head, *tags, verse, "</bible>"))


def opensong(bible, path, book_tag='b n="{b.name}"'):
    def verse(book, c, v, text):
        return f'<v n="{v}">{text}</v>'

    return _write(path, _xml(bible, "<bible>", book_tag, 'c n="{c}"', verse, "</bible>"))


def osis(bible, path):
    def verse(book, c, v, text):
        id, words = f"{book.osis}.{c}.{v}", _tagged(text, r'<w lemma="strong:H1">\g<0></w>')
        return f'<verse osisID="{id}" sID="{id}"/>{words}<note>Or otherwise</note><verse eID="{id}"/>'

    head = '<osis xmlns="http://www.bibletechnologies.net/2003/OSIS/namespace"><osisText osisIDWork="SPB">'
    tags = ('div type="book" osisID="{b.osis}"', 'chapter osisID="{b.osis}.{c}"')
    return _write(path, _xml(bible, head, *tags, verse, "</osisText></osis>"))


def usfm(bible, folder):
    folder.mkdir()
    for book, chapters in _books(bible):
        lines = [rf"\id {book.usfm} - Sample Parish Bible", rf"\h {book.name}"]
        for c, verses in chapters:
            lines += [rf"\c {c}", r"\s1 A heading"]
            for v, text in verses:
                words = _tagged(text, r'\\w \g<0>|strong="H1"\\w*')
                note = r"\f + \fr 1:1 \ft Or otherwise\f*" if v % 5 == 0 else ""
                lines.append(rf"\q1 \v {v} {words}{note}")
        _write(folder / f"{book.usfm}.usfm", "\n".join([*lines, ""]))
    return folder


def usx(bible, folder):
    folder.mkdir()
    for book, chapters in _books(bible):
        parts = [f'<usx version="3.0"><book code="{book.usfm}" style="id">Sample Parish Bible</book>']
        for c, verses in chapters:
            parts.append(f'<chapter number="{c}" style="c"/><para style="s1">A heading</para>')
            for v, text in verses:
                words = _tagged(escape(text), r'<char style="w" strong="H1">\g<0></char>')
                parts.append(f'<para style="p"><verse number="{v}"/>{words}<verse eid="x"/></para>')
        _write(folder / f"{book.usfm}.usx", "\n".join([*parts, "</usx>"]))
    return folder


def openlp(bible, path):
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("""
            CREATE TABLE metadata(key PRIMARY KEY, value);
            CREATE TABLE book(id INTEGER PRIMARY KEY, book_reference_id, testament_reference_id, name);
            CREATE TABLE verse(id INTEGER PRIMARY KEY, book_id, chapter, verse, text);
            INSERT INTO metadata VALUES ('name', 'Sample Parish Bible'), ('copyright', '© The Parish');
        """)
        for id, (book, chapters) in enumerate(_books(bible), 1):
            database.execute("INSERT INTO book VALUES (?, ?, 1, 'Un livre')", (id, book.number))
            rows = [(id, c, v, text) for c, verses in chapters for v, text in verses]
            database.executemany("INSERT INTO verse VALUES (NULL, ?, ?, ?, ?)", rows)
    return path


def sword(bible, folder, settings="", raw=False, markup=escape):
    data = folder / "modules" / "spb"
    data.mkdir(parents=True)
    (folder / "mods.d").mkdir()
    conf = (
        f"[SPB]\nDataPath=./modules/spb/\nModDrv={'RawText' if raw else 'zText'}\nEncoding=UTF-8\n{settings}"
    )
    _write(folder / "mods.d" / "spb.conf", conf)
    for part, books in BibleStructure("kjv", ["ot", "nt"]).get_books().items():
        verses = [
            b""
        ] * 2  # a record for the heading of the module, the testament, each book and each chapter
        for book in books:
            verses.append(b"")
            for c, count in enumerate(book.chapter_lengths, 1):
                texts = (bible.get((book.osis_name, c, v), "") for v in range(count + 1))
                verses += [markup(text).encode() for text in texts]
        index, text = bytearray(), bytearray()
        for verse in verses:
            index += bytes(0 if raw else 4) + struct.pack("<IH", len(text), len(verse))
            text += verse
        packed = zlib.compress(text)
        blocks = struct.pack("<III", 0, len(packed), len(text))
        files = {"": text, ".vss": index} if raw else {".bzz": packed, ".bzv": index, ".bzs": blocks}
        for suffix, content in files.items():
            (data / f"{part}{suffix}").write_bytes(content)
    return folder


def zipped(source, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
            archive.write(file, file.relative_to(source.parent))
    return path


WRITERS = {
    "Zefania": zefania,
    "OSIS": osis,
    "OpenSong": opensong,
    "Beblia": beblia,
    "USFM": usfm,
    "USX": usx,
    "SWORD": sword,
    "OpenLP": openlp,
}

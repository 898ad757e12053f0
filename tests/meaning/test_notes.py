import asyncio
import os
import time
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.support.link import eventually
from versecue.daemon import notes
from versecue.daemon.hub import Hub
from versecue.daemon.notes.folder import Note, NotesFolder
from versecue.daemon.notes.preached import Preached
from versecue.engine.detection.written import find_references
from versecue.engine.notes import DOCX_XML_LIMIT_MB, read_notes
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Problem, Unavailable

HOUR = 3600
DAY = 24 * HOUR
MARKDOWN = """# Hope that holds
Read **Romans** 8:28–30, then [John 3:16](https://example.org/?search=Mark+1:1).
<!-- Acts 2:38 next week -->
1. *1 Peter 5:7*, and 1 Peter 5:7 again; not ~~Luke 2:1~~
2. Back to Romans&nbsp;8:28-30
"""


def read(path):
    return [str(passage) for passage in read_notes(path)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_markdown_gives_the_references_a_reader_sees_in_order(tmp_path, encoding):
    (tmp_path / "a.md").write_text(MARKDOWN, encoding, newline="\r\n")
    assert read(tmp_path / "a.md") == ["Rom.8.28-Rom.8.30", "John.3.16", "1Pet.5.7"]


def test_a_reference_survives_the_wrapping_of_its_line(tmp_path):
    line = "There is forgiveness for everyone who asks, as we read in"
    (tmp_path / "a.txt").write_text(f"{line} 1\nJohn 1:9 and Romans\n8:1-\n2.\nPoint 1\nJohn 3:16")
    assert read(tmp_path / "a.txt") == ["1John.1.9", "Rom.8.1-Rom.8.2", "John.3.16"]


def test_the_number_of_a_point_is_not_the_number_of_a_book(tmp_path):
    (tmp_path / "a.md").write_text("1. John 3:16\n## 2) John 1:1\n3. 1 John 1:9")
    assert read(tmp_path / "a.md") == ["John.3.16", "John.1.1", "1John.1.9"]


@pytest.mark.parametrize(
    "text", ["1\tJohn 3:16", "| 1 | John 3:16 | love |", "John 3:16¹", "John 3:16 ²For God"]
)
def test_the_number_of_a_row_or_a_footnote_is_no_part_of_a_reference(tmp_path, text):
    (tmp_path / "a.md").write_text(text, "utf-8")
    assert read(tmp_path / "a.md") == ["John.3.16"]


def test_a_word_document_is_read_through_runs_tables_and_tracked_changes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Open with Jo")
    paragraph.add_run("hn 3:1").bold = True
    paragraph.add_run("16").font.superscript = True
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Psalm 23:1", "2 Timothy 1:7"
    closing = document.add_paragraph("Close with ")._p
    closing.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Mark 1:1</w:delText></w:r></w:del>"))
    closing.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>Micah 6:8</w:t></w:r></w:ins>"))
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == ["John.3.1", "Ps.23.1", "2Tim.1.7", "Mic.6.8"]


@pytest.mark.parametrize(
    ("size", "xml", "cause"),
    [
        (DOCX_XML_LIMIT_MB * 2**20, "<a/>", "too much text"),
        (0, '<!DOCTYPE a [<!ENTITY b "John 3:16">]><t>&b;</t>', "damaged"),
        (0, "<a>", "damaged"),
    ],
)
def test_a_bomb_or_a_broken_document_is_refused(tmp_path, size, xml, cause):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", xml + " " * size)
    with pytest.raises(Problem, match=cause):
        read_notes(tmp_path / "a.docx")


def test_notes_age_from_when_they_were_dropped_not_written(tmp_path):
    (tmp_path / "a.txt").write_text("John 3:16")
    os.utime(tmp_path / "a.txt", (0, 0))
    assert len(NotesFolder(tmp_path, 6 * DAY, create=False).look(time.time() + 5 * DAY)) == 1
    assert NotesFolder(tmp_path, 6 * DAY, create=False).look(time.time() + 7 * DAY) == []


def test_a_file_that_is_gone_for_a_moment_while_saving_stays(tmp_path):
    (tmp_path / "a.txt").write_text("John 3:16")
    folder = NotesFolder(tmp_path, DAY, create=False)
    before = folder.look(time.time())
    (tmp_path / "a.txt").unlink()
    assert folder.look(time.time()) == before != []
    assert folder.look(time.time()) == []


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Unavailable, match=r"notes\.folder"):
        NotesFolder(tmp_path / "usb", DAY, create=False).look(0)


def test_the_evening_does_not_inherit_notes_preached_in_the_morning(tmp_path):
    passages = find_references("John 3:16, Romans 8:28, Psalm 23:1, Micah 6:8")
    note = Note("a.txt", (1, 1), tuple(passages))
    preached = Preached(tmp_path / "preached.json", 5 * HOUR)

    def show(passage, at, seconds):
        preached.notice(None, [note], at)
        preached.notice(passage.first, [note], at)
        return preached.notice(passage.first, [note], at + seconds)

    assert not show(passages[0], 0, 60)  # by chance, the day before
    assert not any(
        show(passage, DAY + 2 * n, 1) for n, passage in enumerate(passages)
    )  # the operator's check
    assert not show(passages[1], DAY + 600, 60)
    assert show(passages[2], DAY + 900, 60)
    preached.save()

    restarted = Preached(tmp_path / "preached.json", 5 * HOUR)
    assert not restarted.is_over(note, DAY + 3 * HOUR)  # the second morning service
    assert restarted.is_over(note, DAY + 8 * HOUR)
    assert not restarted.is_over(Note("a.txt", (2, 1), note.passages), DAY + 8 * HOUR)  # saved again


async def test_the_playlist_follows_the_folder(library, tmp_path, monkeypatch):
    monkeypatch.setattr(notes, "LOOK_EVERY_S", 0.02)
    hub, folder = Hub(Pipeline(library)), tmp_path / "notes"
    task = asyncio.create_task(notes.run(notes.NotesSettings(), hub, folder))
    await eventually(folder.exists)
    for scratch in ("~$sermon.docx", ".sermon.txt.swp", "._sermon.txt", "sermon.txt~", "sermon.tmp"):
        (folder / scratch).write_text("Mark 1:1")
    document = docx.Document()
    document.add_paragraph("Romans 8:28, then John 3:16")
    document.save(folder / "sermon.docx")
    (folder / "Call to worship.txt").write_text("Psalm 100:1")
    await eventually(lambda: hub.status()["playlist"] == ["Ps.100.1", "Rom.8.28", "John.3.16"])
    assert hub.healths["notes"].state == "ready"

    (folder / "sermon.docx").write_bytes(b"PK half a copy")
    await eventually(lambda: "sermon.docx is damaged" in hub.healths["notes"].cause)
    assert hub.status()["playlist"] == ["Ps.100.1", "Rom.8.28", "John.3.16"]

    (folder / "sermon.docx").rename(folder / "sermon.pdf")
    await eventually(lambda: hub.status()["playlist"] == ["Ps.100.1"])
    assert ".docx" in hub.healths["notes"].cure
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)

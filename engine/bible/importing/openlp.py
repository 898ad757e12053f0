"""OpenLP's Bibles, which are SQLite files."""

import sqlite3
from contextlib import closing
from pathlib import Path

from versecue.engine.bible.importing.draft import Draft, numbered_book
from versecue.engine.bible.importing.files import GET_IT_AGAIN, LIMIT_MB
from versecue.engine.problems import Problem

_VERSES = """
    SELECT book.book_reference_id, book.name, verse.chapter, verse.verse, verse.text
    FROM verse JOIN book ON book.id = verse.book_id ORDER BY verse.id
"""


def read_openlp(path: Path) -> list[Draft]:
    """Nothing, if it is some other database."""
    if path.stat().st_size > LIMIT_MB * 2**20:
        raise Problem(f"{path} is larger than {LIMIT_MB} MB.", "Check that it is the right file.")
    draft = Draft("OpenLP")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            tables = {
                name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type='table'")
            }
            if not tables >= {"metadata", "book", "verse"}:
                return []
            if path.stat().st_size % database.execute("PRAGMA page_size").fetchone()[0]:
                raise sqlite3.DatabaseError("its last page is incomplete")
            facts = {
                key: str(value or "") for key, value in database.execute("SELECT key, value FROM metadata")
            }
            for number, name, chapter, verse, text in database.execute(_VERSES):
                book = numbered_book(str(number))
                if isinstance(book, str) and name:
                    book = str(name)
                draft.add(book, str(chapter), str(verse), str(text or ""))
    except sqlite3.Error as error:
        raise Problem(f"{path.name} is cut short or damaged: {error}.", GET_IT_AGAIN) from error
    if facts.get("download_source"):
        cause = f"{path.name} is one of OpenLP's web Bibles, which hold only the verses looked up so far."
        raise Problem(cause, "Import a file that has the whole text.")
    rights = facts.get("copyright") or facts.get("permissions")
    draft.about.fill(title=facts.get("name") or facts.get("Version"), copyright=rights)
    return [draft]

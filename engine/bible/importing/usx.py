"""USX, which is also the tree that USFM parses into."""

import re

from usfmtc.usfmparser import Grammar

from versecue.engine.bible.books import BOOKS
from versecue.engine.bible.importing.markup import Attributes, Reader, Role

_BY_CODE = {book.usfm: book for book in BOOKS}
_PSALM_TITLE = "d"
_SCRIPTURE = {style for style, kind in Grammar.marker_categories.items() if kind in ("versepara", "list")} - {
    _PSALM_TITLE,
    "qd",
}
_ASIDES = {"rq", "va", "vp", "ca", "fm", "xt", "cat", "ndx", "pro", "wg", "wh"}
_RIGHTS = re.compile(r"©|copyright|public domain", re.IGNORECASE)


class UsxReader(Reader):
    def __init__(self, format: str = "USX") -> None:
        super().__init__(format)
        self._style = ""
        self._paragraph_has_words = False

    def enter(self, tag: str, attributes: Attributes) -> Role | str:
        style = attributes.get("style", "")
        match tag:
            case "char":
                return Role.NOTE if style in _ASIDES else Role.CAPITALS if style == "nd" else Role.INLINE
            case "book":
                self.end_verse()
                code = attributes.get("code", "").upper()
                self.book, self.chapter = _BY_CODE.get(code, code), "1"
                return "title"
            case "chapter":
                self.end_verse()
                self.chapter = attributes.get("number", self.chapter)
            case "verse":
                self.begin_verse(attributes.get("number", ""))
                if "number" in attributes and self.open[-1].role is Role.HEADING and not self._opens_title():
                    self.open[-1].role, self.open[-1].hidden = Role.BLOCK, self.open[-2].hidden
            case "para":
                self._style, self._paragraph_has_words = style, False
                return Role.BLOCK if style in _SCRIPTURE else Role.HEADING
            case "note" | "figure":
                return Role.NOTE
            case "sidebar":
                return Role.HEADING
            case "cell" | "optbreak":
                return Role.BLOCK
        return Role.INLINE

    def data(self, text: str) -> None:
        if text.strip():
            self._paragraph_has_words = True
            if self._style == "rem" and _RIGHTS.search(text):
                self.draft.about.fill(copyright=text)
        super().data(text)

    def _opens_title(self) -> bool:
        """A verse that starts in a heading is scripture all the same, unless it numbers a psalm's title."""
        return self._style == _PSALM_TITLE and self.book == _BY_CODE["PSA"] and not self._paragraph_has_words

"""Zefania, OpenSong and Beblia: books that hold chapters that hold verses, under different tags."""

from versecue.engine.bible.importing.draft import numbered_book
from versecue.engine.bible.importing.markup import Attributes, Reader, Role

_FACTS = {"title": "title", "identifier": "name", "language": "language", "rights": "copyright"}
_NOTES = {"note", "n", "div", "xref", "remark", "media", "sup"}
_HEADINGS = {"caption", "prolog", "title"}


class NestedReader(Reader):
    def __init__(self) -> None:
        super().__init__("Zefania")

    def enter(self, tag: str, attributes: Attributes) -> Role | str:
        get = attributes.get
        in_verse = any(each.role is Role.VERSE for each in self.open[-8:])
        match tag:
            case "xmlbible" | "bible":
                title = get("biblename") or get("translation") or get("name") or get("language")
                rights = (get("status") or get("info")) if tag == "bible" else ""
                self.draft.about.fill(title=title, copyright=get("copyright") or rights)
            case "biblebook":
                self.book = numbered_book(get("bnumber", ""))
                if isinstance(self.book, str):
                    self.book = get("bname") or self.book
            case "book":
                self.draft.format, self.book = "Beblia", numbered_book(get("number", ""))
            case "b" if not in_verse:  # inside a verse it is bold type
                self.draft.format, self.book = "OpenSong", get("n", "")
            case "chapter" | "c":
                self.chapter = get("cnumber") or get("number") or get("n", "")
            case "vers" | "verse" | "v":
                first, last = get("vnumber") or get("number") or get("n") or "?", get("enumber") or get("t")
                self.begin_verse(f"{first}-{last}" if last else first)
                return Role.VERSE
            case "br":
                return Role.BLOCK
            case _ if tag in _FACTS and not self.book:
                return _FACTS[tag]
            case _ if tag in _HEADINGS:
                return Role.HEADING
            case _ if tag in _NOTES and in_verse:
                return Role.NOTE
        return Role.CAPITALS if get("fs") == "divineName" else Role.INLINE

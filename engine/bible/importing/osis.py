"""OSIS, whose verses are either containers or pairs of milestones."""

from versecue.engine.bible.books import BY_OSIS
from versecue.engine.bible.importing.markup import Attributes, Reader, Role

NOTES = ("note", "figure", "index")
HEADINGS = ("title", "head", "speaker")
BLOCKS = ("div", "p", "l", "lg", "lb", "list", "item", "row", "cell", "closer", "salute", "signed")
_FACTS = {"title": "title", "rights": "copyright", "language": "language"}
_NOT_SCRIPTURE = ("colophon", "introduction", "x-introduction", "glossary", "acrostic")


class OsisReader(Reader):
    def __init__(self) -> None:
        super().__init__("OSIS")
        self._works = 0

    def enter(self, tag: str, attributes: Attributes) -> Role | str:
        get = attributes.get
        match tag:
            case "w":
                pass
            case "osistext":
                language = get("{http://www.w3.org/XML/1998/namespace}lang")
                self.draft.about.fill(name=get("osisIDWork", "").rpartition(".")[2], language=language)
            case "work":  # the first describes this text, and the others what it cites
                self._works += 1
                return Role.INLINE if self._works == 1 else Role.HEADING
            case _ if tag in _FACTS and self._works == 1 and not self.book and self._in_header():
                return _FACTS[tag]
            case "header":
                return Role.HEADING
            case "verse":
                return self._enter_verse(attributes)
            case "chapter":
                self.end_verse()
            case "q" | "milestone" if "sID" in attributes or "eID" in attributes or get("type") == "cQuote":
                self.data(get("marker", ""))
            case "milestone" if get("type") in ("line", "x-p", "x-extra-p"):
                return Role.BLOCK
            case "divinename":
                return Role.CAPITALS
            case _ if tag in NOTES:
                return Role.NOTE
            case _ if tag in HEADINGS or (tag in BLOCKS and get("type") in _NOT_SCRIPTURE):
                return Role.HEADING
            case _ if tag in BLOCKS:
                return Role.BLOCK
        return Role.INLINE

    def _in_header(self) -> bool:
        return self.open[-1].hidden

    def _enter_verse(self, attributes: Attributes) -> Role:
        self.end_verse()
        if "eID" in attributes:
            return Role.INLINE
        # A bridge is "Gen.1.1 Gen.1.2" or "Gen.1.1-Gen.1.2"; an id may also be "KJV:Gen.1.1!a".
        ids = (attributes.get("osisID") or attributes.get("sID", "")).replace("-", " ").split() or ["?"]
        places = [[*each.rpartition(":")[2].partition("!")[0].split("."), "?", "?"][:3] for each in ids]
        book, self.chapter, first = places[0]
        last = [verse for *where, verse in places if where == [book, self.chapter]][-1]
        self.book = BY_OSIS.get(book, book)
        self.begin_verse(first if first == last else f"{first}-{last}")
        return Role.INLINE if "sID" in attributes else Role.VERSE

"""What the XML formats share: a stream of tags from which the words of each verse are gathered."""

from dataclasses import dataclass
from enum import Enum, auto
from xml.etree.ElementTree import Element

from versecue.engine.bible.books import Book
from versecue.engine.bible.importing.draft import GAP, Draft, capitals

Attributes = dict[str, str]


class Role(Enum):
    """What an element means for the words inside it."""

    INLINE = auto()
    BLOCK = auto()  # a line or paragraph: parted from its neighbours by a space
    VERSE = auto()  # the verse ends with it
    NOTE = auto()  # left out, from the middle of a sentence
    HEADING = auto()  # left out, from between lines
    CAPITALS = auto()  # the divine name


@dataclass(slots=True)
class Open:
    role: Role
    hidden: bool
    fact: str = ""  # the field of About that its words give


class Reader:
    """A target for ElementTree's parser. Each format says what its elements mean, in `enter`."""

    def __init__(self, format: str) -> None:
        self.draft = Draft(format)
        self.book: Book | str = ""
        self.chapter = ""
        self.open = [Open(Role.BLOCK, hidden=False)]
        self._verses = ""
        self._words: list[str] = []
        self._fact_words: list[str] = []

    def enter(self, tag: str, attributes: Attributes) -> Role | str:
        """The element's role, or the field of About that it holds. `tag` is in lower case."""
        raise NotImplementedError

    def begin_verse(self, verses: str) -> None:
        self.end_verse()
        self._verses = verses

    def end_verse(self) -> None:
        if self._verses:
            self.draft.add(self.book, self.chapter, self._verses, "".join(self._words))
        self._verses, self._words = "", []

    def start(self, tag: str, attributes: Attributes) -> None:
        meaning = self.enter(tag.rpartition("}")[2].lower(), attributes)
        role, fact = (meaning, "") if isinstance(meaning, Role) else (Role.HEADING, meaning)
        if role is not Role.INLINE and role is not Role.CAPITALS:
            self._write(GAP if role is Role.NOTE else " ")
        outer = self.open[-1]
        if role is Role.INLINE and outer.role is Role.CAPITALS:
            role = Role.CAPITALS
        self.open.append(Open(role, outer.hidden or role in (Role.NOTE, Role.HEADING), fact or outer.fact))

    def data(self, text: str) -> None:
        if self.open[-1].fact:
            self._fact_words.append(text)
        self._write(capitals(text) if self.open[-1].role is Role.CAPITALS else text)

    def end(self, tag: str) -> None:
        closed = self.open.pop()
        if closed.role is Role.VERSE:
            self.end_verse()
        elif closed.role is Role.BLOCK:
            self._write(" ")
        if closed.fact and not self.open[-1].fact:
            self.draft.about.fill(**{closed.fact: "".join(self._fact_words)})
            self._fact_words = []

    def close(self) -> Draft:
        self.end_verse()
        return self.draft

    def walk(self, element: Element) -> None:
        """Read a tree that is already parsed."""
        self.start(element.tag, element.attrib)
        self.data(element.text or "")
        for child in element:
            self.walk(child)
            self.data(child.tail or "")
        self.end(element.tag)

    def _write(self, text: str) -> None:
        if self._verses and not self.open[-1].hidden:
            self._words.append(text)

"""What a query asks for, apart from the asking."""

import re
from dataclasses import dataclass

from versecue.engine.bible.books import BOOKS, Book

LONGEST_QUERY = 1000

_BOOKS = {book.name.lower(): book for book in BOOKS}
_BOOK = "|".join(map(re.escape, _BOOKS))
_ASKING = re.compile(
    r"""^\s* (?: (?:find|show|give)\ (?:me\ )? )? (?: (?:a|the|some|that)\ )?
    (?: (?:bible\ )? (?:verses?|passages?) \ (?:about|on|for|regarding|concerning|where|that\ says?)
      | (?:scriptures?|story|stories) \ (?:about|on|for|regarding)
      | (?P<book>psalms|proverbs) \ (?:about|on|for)
      | what\ (?:does\ )? (?:the\ bible|scripture|god|jesus)\ (?:says?|teach(?:es)?)\ (?:about|on)
    ) \s+ (?=\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"""(?<=\S) \ (?: (?:bible\ )? verses? | (?<!the\ )(?<!holy\ ) scriptures
      | (?:in|from) \ (?:the\ (?:(?:book|gospel)\ of\ )?)? (?P<book>{_BOOK})
    ) [\s?.]* $""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Query:
    words: str
    book: Book | None = None

    @classmethod
    def of(cls, text: str) -> "Query":
        """A search for "verses about hope in Romans" is a search for "hope", in Romans."""
        words, book = text[:LONGEST_QUERY], None
        for pattern in (_ASKING, _CLOSING):
            if found := pattern.search(words):
                words = words[: found.start()] + words[found.end() :]
                book = _BOOKS.get((found["book"] or "").lower(), book)
        return cls(words, book)

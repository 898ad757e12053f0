"""What Whisper is told came before the window."""

import re
from collections.abc import Sequence

from versecue.engine.speech.heard import Expectation

# It shows numbers spelt out, and holds no reference, so that an echo of it can put no verse on the screen.
STYLE = "Hymn one twenty one, page four three. Now find the chapter and verse."
# None of these is near another book: a prompted Habakkuk makes one of Haggai.
HARD_NAMES = ("Ecclesiastes", "First Thessalonians")
MOST_NAMES = 3  # every word of a prompt is paid for on every pass
EARLIER_WORDS = 6
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{4,}")


def prompt_for(expectation: Expectation, earlier: Sequence[str]) -> str:
    """Of the passage it gives only the names: given its sentences, Whisper runs ahead of the reader."""
    books = [book.lstrip("123 ") for book in expectation.books]
    names = list(dict.fromkeys([*books[:2], *_NAME.findall(expectation.passage), *books, *HARD_NAMES]))
    return " ".join([", ".join(names[:MOST_NAMES]) + ".", STYLE, *earlier[-EARLIER_WORDS:]])

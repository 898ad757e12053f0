"""The forms of a report. Apart from the rest, so that a command can name them and still start at once."""

from enum import StrEnum


class Format(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    CSV = "csv"
    SRT = "srt"
    YOUTUBE = "youtube"

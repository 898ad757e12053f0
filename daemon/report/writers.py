"""A service as text, in each format."""

import csv
import re
import textwrap
from collections.abc import Callable
from datetime import timedelta
from io import StringIO

from versecue.daemon.report.chapters import chapters
from versecue.daemon.report.formats import Format
from versecue.daemon.report.service import Service, Showing

TABLE_TEXT_CHARS = 48
SUBTITLE_LINE_CHARS = 60


def _table(service: Service) -> str:
    rows = [("Time", "Verse", "Translation", "By", "Text")]
    for each in service.showings:
        opening = textwrap.shorten(each.text, TABLE_TEXT_CHARS, placeholder="…")
        rows.append((_when(service, each), each.ref.label, each.translation, each.by, opening))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([service.title, "", *lines, ""])


def _markdown(service: Service) -> str:
    lines = [f"# {_as_plain(service.title)}", "", "| Time | Verse | Translation | Text |", "| --- " * 4 + "|"]
    for each in service.showings:
        cells = (_when(service, each), each.ref.label, each.translation, each.text)
        lines.append(f"| {' | '.join(map(_as_plain, cells))} |")
    return "\n".join([*lines, ""])


def _csv(service: Service) -> str:
    out = StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(("time", "start_s", "end_s", "ref", "verse", "translation", "by", "text"))
    for each in service.showings:
        times = (_when(service, each), f"{each.start_s:.1f}", f"{each.end_s:.1f}")
        words = (str(each.ref), each.ref.label, each.translation, each.by, each.text)
        writer.writerow((*times, *map(_no_formula, words)))
    return out.getvalue()


def _srt(service: Service) -> str:
    cues = []
    seen = [each for each in service.showings if round(each.end_s, 3) > round(each.start_s, 3)]
    for number, each in enumerate(seen, 1):
        lines = [f"{each.ref.label} ({each.translation})", *textwrap.wrap(each.text, SUBTITLE_LINE_CHARS)]
        # SRT has no escapes. An invisible word joiner stops a tag or an arrow from being read as one.
        words = re.sub(r"[<{]|--(?=>)", "\\g<0>\u2060", "\n".join(lines))
        cues.append(f"{number}\n{_srt_time(each.start_s)} --> {_srt_time(each.end_s)}\n{words}\n\n")
    return "".join(cues)


def _youtube(service: Service) -> str:
    return "".join(
        f"{_clock(chapter.start_s).removeprefix('0:')} {chapter.title}\n" for chapter in chapters(service)
    )


WRITERS: dict[Format, Callable[[Service], str]] = {
    Format.TABLE: _table,
    Format.MARKDOWN: _markdown,
    Format.CSV: _csv,
    Format.SRT: _srt,
    Format.YOUTUBE: _youtube,
}


def _when(service: Service, showing: Showing) -> str:
    if service.began:
        return f"{service.began + timedelta(seconds=showing.start_s):%H:%M:%S}"
    return _clock(int(showing.start_s))


def _clock(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _srt_time(seconds: float) -> str:
    whole, ms = divmod(round(seconds * 1000), 1000)
    return f"{_clock(whole):0>8},{ms:03}"


def _as_plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", " ".join(text.split()))


def _no_formula(cell: str) -> str:
    """Where the list separator is a semicolon, a spreadsheet starts a new cell after each one."""
    return re.sub(r"(^|;)(?=\s*[=+@-])", r"\1'", cell)

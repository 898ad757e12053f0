"""A report goes to standard output or a file, and any advice about it to standard error."""

import sys
from collections.abc import Iterable
from pathlib import Path

from versecue.daemon.report.chapters import FEWEST, chapters
from versecue.daemon.report.formats import Format
from versecue.daemon.report.service import Service, recorded_service
from versecue.daemon.report.writers import WRITERS
from versecue.engine.events import Event
from versecue.engine.problems import Problem


def print_recording(name: str, events: Iterable[Event], length_s: float, format: Format) -> None:
    print_service(recorded_service(name, events, length_s), format)


def print_service(service: Service, format: Format, output: Path | None = None) -> None:
    report = WRITERS[format](service)
    if output is None:
        print(report, end="")
    else:
        try:
            # Excel takes a CSV file for UTF-8 only if it has the byte order mark.
            output.write_text(report, "utf-8-sig" if format is Format.CSV else "utf-8")
        except OSError as error:
            raise Problem(f"Cannot write {output}: {error.strerror}.", "Choose another place.") from error
    if not service.showings:
        print(f"No verse was shown in {service.title}.", file=sys.stderr)
    elif format is Format.YOUTUBE and len(chapters(service)) < FEWEST:
        print(f"YouTube shows chapters only when there are {FEWEST} or more: add your own.", file=sys.stderr)

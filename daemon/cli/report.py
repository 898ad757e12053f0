"""`versecue report`: the verses of a service, with their times."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from versecue.daemon.places import Places
from versecue.daemon.report.formats import Format
from versecue.engine.problems import Problem

app = typer.Typer()


@app.command()
def report(
    format: Annotated[Format, typer.Option("--format", "-f", case_sensitive=False)] = Format.TABLE,
    service: Annotated[str, typer.Option(help="Its date, or its number in --list; 1 is the latest.")] = "1",
    list_services: Annotated[bool, typer.Option("--list", help="List the services instead.")] = False,
    start: Annotated[
        datetime | None,
        typer.Option(formats=["%H:%M:%S", "%H:%M"], help="The time of day at which the video began."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")] = None,
) -> None:
    """List a service's verses with their times: as a table, Markdown, CSV, subtitles or YouTube chapters."""
    from versecue.daemon.journal import read_journal
    from versecue.daemon.report.printing import print_service
    from versecue.daemon.report.service import choose, journal_services

    services = journal_services(read_journal(Places.find().journal))
    if not services:
        cure = "Ask again after a service, or for a recording use: versecue replay FILE --report table"
        raise Problem("No verse has been shown yet.", cure)
    if list_services:
        for number, each in enumerate(services, 1):
            print(f"{number:>3}  {each.began:%Y-%m-%d %a %H:%M}  {len(each.showings):>3} shown", end="")
            print(f", from {each.showings[0].ref.label}")
        return
    chosen = choose(services, service)
    if start:
        chosen = chosen.counted_from(start.time())
    elif format in (Format.SRT, Format.YOUTUBE):
        advice = "If the video began at another time, give that with --start."
        print(f"Times count from {chosen.began:%H:%M:%S}. {advice}", file=sys.stderr)
    print_service(chosen, format, output)

"""`versecue replay`"""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from versecue.daemon.report.formats import Format
from versecue.engine.problems import Problem

if TYPE_CHECKING:
    from versecue.engine.events import Event

app = typer.Typer()


@app.command()
def replay(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Audio, or a transcript: text, SRT, VTT or Whisper's JSON."),
    ],
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Play on the wall clock, so that times include all computing.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print each event as a line of JSON.")] = False,
    report: Annotated[
        Format | None, typer.Option(help="Print what `versecue report` would, in this format.")
    ] = None,
) -> None:
    """Say what would have been shown for a recording. No screen is touched."""
    import asyncio

    from versecue.daemon.places import Places
    from versecue.daemon.replay import Replayer
    from versecue.daemon.replay.realtime import replay_realtime
    from versecue.daemon.report.printing import print_recording
    from versecue.daemon.settings import load_settings

    if report and (realtime or as_json):
        raise Problem("--report does not go with --realtime or --json.", "Leave one out.")
    places = Places.find()
    replayer = Replayer(load_settings(places.settings_file), places)
    failures: set[str] = set()
    for name in files:
        emit = partial(_print_json if as_json else _print_line, name)
        if len(files) > 1 and not (as_json or report):
            print(f"{name}:")
        try:
            if report:
                events = list(replayer.events(Path(name)))
                print_recording(name, events, replayer.length_s, report)
            elif realtime:
                asyncio.run(replay_realtime(replayer, Path(name), emit))
            else:
                for event in replayer.events(Path(name)):
                    emit(event)
        except Problem as problem:  # one bad file does not cost the others
            if str(problem) not in failures:
                print(problem, file=sys.stderr)
            failures.add(str(problem))
    raise typer.Exit(1 if failures else 0)


def _print_json(file: str, event: "Event") -> None:
    from versecue.engine.events import event_json

    print(json.dumps({**event_json(event), "file": file}), flush=True)


def _print_line(file: str, event: "Event") -> None:
    from versecue.engine.events import Clear, Live

    minutes, seconds = divmod(round(event.t, 1), 60)
    if isinstance(event, Live):
        verse = f"{event.ref.label} ({event.translation})"
        print(f"{minutes:3.0f}:{seconds:04.1f}  {verse:<30} {event.by:<10} {event.text}", flush=True)
    elif isinstance(event, Clear):
        print(f"{minutes:3.0f}:{seconds:04.1f}  (cleared)", flush=True)

"""`versecue ctl` and `versecue status`: the running daemon, from a shell."""

import json
from typing import Annotated, Any

import typer

from versecue.daemon.places import Places
from versecue.daemon.socket_client import call
from versecue.engine.commands import COMMANDS, command_from_text

app = typer.Typer()

AsJson = Annotated[bool, typer.Option("--json", help="Print the status as one line of JSON.")]
COMMAND_TABLE = "\n".join(f"{name:<16} {spec.effect}" for name, spec in COMMANDS.items())


# An unknown option is a value: the -0.05 of `confidence_step -0.05`.
@app.command(context_settings={"ignore_unknown_options": True}, epilog=COMMAND_TABLE)
def ctl(
    command: Annotated[str, typer.Argument(help="One of the commands below.")],
    value: Annotated[list[str] | None, typer.Argument(help="Its value. Quotes are not needed.")] = None,
    as_json: AsJson = False,
) -> None:
    """Send a command to the running daemon, as in: versecue ctl goto John 3:16"""
    checked = command_from_text(command, " ".join(value) if value else None)
    after = call(Places.find().socket, "command", command=checked.name, value=checked.value)
    print(json.dumps(after) if as_json else f"{_screen(after)}; {_manner(after)}")


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say what is on the screen, and how each part is doing."""
    now = call(Places.find().socket, "status")
    if as_json:
        print(json.dumps(now))
        return
    rows = {
        "Screen": _screen(now),
        "Mode": _manner(now),
        "Preview": now["preview_ref"],
        "Queue": ", ".join(now["queue"]),
        "Playlist": ", ".join(now["playlist"]),
    }
    parts = {
        name: f"{health['state']:<9}{health['cause']} {health['cure']}".rstrip()
        for name, health in sorted(now["integrations"].items())
    }
    for table in rows, parts:
        for name, text in table.items():
            print(f"{name:<14}{text or '-'}")
        print()


def _screen(status: dict[str, Any]) -> str:
    verse = f"{status['live_verse']} ({status['translation']})" if status["live_verse"] else "nothing shown"
    return verse if status["on_air"] else f"{verse}, off air"


def _manner(status: dict[str, Any]) -> str:
    notes = [status["mode"], f"threshold {status['confidence_threshold']:.2f}"]
    if status["hold"]:
        notes.append("held")
    if not status["listening"]:
        notes.append("not listening")
    return ", ".join(notes + status["restraints"])

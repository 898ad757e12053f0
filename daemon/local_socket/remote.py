"""What `versecue ctl` and `versecue status` do."""

import json
from collections.abc import Sequence
from typing import Any

from versecue.daemon.local_socket.client import call
from versecue.daemon.places import Places
from versecue.engine.commands import command_from_text


def shortcut(arguments: Sequence[str]) -> bool:
    """Carry out a plain `ctl` or `status`, and say so. Anything else, such as --help, is left to typer.

    Buttons run these, and building the whole command line takes longer than all the rest.
    """
    words, as_json = [word for word in arguments if word != "--json"], "--json" in arguments[1:]
    if arguments[:1] != words[:1] or any(word.startswith("--") for word in words):
        return False
    match words:
        case ["ctl", command, *value]:
            send(command, value, as_json)
        case ["status"]:
            print_status(as_json)
        case _:
            return False
    return True


def send(command: str, value: Sequence[str], as_json: bool) -> None:
    checked = command_from_text(command, " ".join(value) if value else None)
    after = call(Places.find().socket, "command", command=checked.name, value=checked.value)
    print(json.dumps(after) if as_json else f"{_screen(after)}; {_manner(after)}")


def print_status(as_json: bool) -> None:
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

"""`versecue ctl` and `versecue status`: the running daemon, from a shell."""

from typing import Annotated

import typer

from versecue.daemon.local_socket import remote
from versecue.engine.commands import COMMANDS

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
    remote.send(command, value or [], as_json)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say what is on the screen, and how each part is doing."""
    remote.print_status(as_json)

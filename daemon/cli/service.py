"""`versecue service`: start the daemon with the computer."""

import os
import shlex
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from versecue.daemon.local_socket.client import NotRunning, call
from versecue.daemon.places import Places
from versecue.engine.problems import Problem

if TYPE_CHECKING:
    from versecue.daemon.service.kinds import Service

app = typer.Typer()
commands = typer.Typer(help="Start VerseCue with the computer, and keep it running.", no_args_is_help=True)
app.add_typer(commands, name="service")

User = Annotated[bool, typer.Option("--user", help="A systemd user unit: the default on Linux.")]
System = Annotated[bool, typer.Option("--system", help="A systemd system unit, for a box with no desktop.")]
Launchd = Annotated[bool, typer.Option("--launchd", help="A launchd agent: the default on macOS.")]
OnlyPrint = Annotated[bool, typer.Option("--print", help="Show what would be done, and change nothing.")]


@commands.command()
def install(
    user: User = False, system: System = False, launchd: Launchd = False, only_print: OnlyPrint = False
) -> None:
    """Install the service and start it. Run it again after moving VerseCue or its folders."""
    from versecue.daemon.home_lock import is_claimed
    from versecue.daemon.service import kinds, manage
    from versecue.daemon.settings import load_settings

    service, places = _chosen(user, system, launchd), Places.find()
    settings = load_settings(places.settings_file)  # with bad settings it would only restart for ever
    text = kinds.file_text(service.kind, places, settings)
    if only_print:
        print(text, end="", flush=True)
        steps = [shlex.join(step.command) for step in service.start]
        print(f"\nThis would go in {service.path}, followed by:", *steps, sep="\n  ", file=sys.stderr)
        return
    if os.geteuid() == 0 and os.environ.get("SUDO_USER", "root") != "root":
        raise Problem(
            "Under sudo, the service would use root's settings and not yours.",
            "Run it without sudo; it asks for your password where it must.",
        )
    if (other := kinds.describe(manage.usual_kind())).kind is not service.kind and other.path.exists():
        raise Problem(f"A {other.kind.value} is installed.", "Run `versecue service uninstall` first.")
    if not manage.is_active(service) and is_claimed(places):
        raise Problem("VerseCue is already running, and not as this service.", "Stop that one first.")
    for note in manage.install(service, text, kinds.folders(service.kind, places, settings)):
        print(note, file=sys.stderr)
    print(f"Installed and started {service.path}. Its log: {service.log_command}")
    if service.advice:
        print(service.advice)


@commands.command()
def uninstall(
    user: User = False, system: System = False, launchd: Launchd = False, only_print: OnlyPrint = False
) -> None:
    """Stop the service and remove it. Settings, Bibles and the journal stay."""
    from versecue.daemon.service import manage

    service = _chosen(user, system, launchd)
    if only_print:
        remove = (*service.sudo, "rm", "-f", str(service.path))
        for command in (service.stop.command, remove, *(step.command for step in service.forget)):
            print(shlex.join(command))
    elif not service.path.exists():
        print(f"No {service.kind.value} is installed.")
    else:
        for note in manage.uninstall(service):
            print(note, file=sys.stderr)
        print(f"Removed {service.path}. Settings, Bibles and the journal stay.")


@commands.command()
def status(user: User = False, system: System = False, launchd: Launchd = False) -> None:
    """Say whether the service is installed and running. It exits with 0 only if it is both."""
    from versecue.daemon.service import manage

    service = _chosen(user, system, launchd)
    if not service.path.exists():
        raise Problem(f"No {service.kind.value} is installed.", "Run `versecue service install`.")
    cure = f"See why with `{service.log_command}`, and start it with `versecue service install`."
    if not manage.is_active(service):
        raise Problem(f"{service.path} is installed, but not running.", cure)
    try:
        healths = call(Places.find().socket, "status")["integrations"]
    except NotRunning:
        raise Problem(f"{service.path} is started, but VerseCue does not answer.", cure) from None
    print(f"{service.path} is installed and running. Its log: {service.log_command}")
    for name, health in healths.items():
        if health["cure"]:
            print(f"{name}: {health['cause']} {health['cure']}")


def _chosen(user: bool, system: bool, launchd: bool) -> "Service":
    from versecue.daemon.service.kinds import Kind, describe
    from versecue.daemon.service.manage import usual_kind

    asked = [kind for kind, flag in zip(Kind, (user, system, launchd), strict=True) if flag]
    if len(asked) > 1:
        raise Problem("--user, --system and --launchd are different services.", "Give only one of them.")
    return describe(asked[0] if asked else usual_kind())

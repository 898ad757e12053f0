"""The three kinds of service, each as a file and the commands that manage it."""

import os
import pwd
import shutil
import sys
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from platformdirs.unix import Unix

from versecue.daemon.places import Places
from versecue.daemon.service import units
from versecue.daemon.settings import Settings
from versecue.integrations import text_files
from versecue.integrations.propresenter import settings as propresenter

UNIT = "versecue.service"
SYSTEM_UNITS = Path("/etc/systemd/system")
# A service manager passes on none of the shell's variables, and these say where our files are.
FOLDER_VARIABLES = ("VERSECUE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")


class Kind(Enum):
    USER = "systemd user unit"
    SYSTEM = "systemd system unit"
    LAUNCHD = "launchd agent"


@dataclass(frozen=True)
class Step:
    command: tuple[str, ...]
    if_it_fails: str | None = None  # a note, where the work can go on without it


@dataclass(frozen=True)
class Service:
    kind: Kind
    path: Path
    start: tuple[Step, ...]  # once the file is written
    stop: Step  # before it is removed
    forget: tuple[Step, ...]  # after that
    is_active: tuple[str, ...]
    log_command: str
    advice: str = ""
    sudo: tuple[str, ...] = ()  # what must come before a command that changes the file


def describe(kind: Kind) -> Service:
    match kind:
        case Kind.USER:
            linger = Step(
                ("loginctl", "enable-linger"),
                f"It starts only once you log in. To start it at boot: sudo loginctl enable-linger {_user()}",
            )
            path = Unix().user_config_path / "systemd" / "user" / UNIT
            return _systemd(kind, path, ("--user",), (), linger)
        case Kind.SYSTEM:
            return _systemd(kind, SYSTEM_UNITS / UNIT, (), ("sudo",) if os.geteuid() else ())
        case Kind.LAUNCHD:
            return _launchd()


def file_text(kind: Kind, places: Places, settings: Settings) -> str:
    executable = Path(shutil.which(sys.argv[0]) or sys.argv[0]).absolute()
    environment = {
        name: os.path.abspath(os.path.expanduser(folder))
        for name in FOLDER_VARIABLES
        if (folder := os.environ.get(name))
    }
    match kind:
        case Kind.USER:
            return units.user_unit(executable, environment)
        case Kind.SYSTEM:
            return units.system_unit(executable, environment, _user(), folders(kind, places, settings))
        case Kind.LAUNCHD:
            return units.launch_agent(executable, environment, _launchd_log())


def folders(kind: Kind, places: Places, settings: Settings) -> list[Path]:
    """What the service writes to. A sandbox can open only those that exist as it starts."""
    found = {places.config, places.data, places.state, places.cache}
    for output in settings.integrations.values():
        if isinstance(output, text_files.Config):
            found.add(output.folder)
        elif isinstance(output, propresenter.Config) and output.slide:
            found.add(output.slide.folder)
    if kind is Kind.LAUNCHD:
        found.add(_launchd_log().parent)
    return sorted(found)


def _systemd(kind: Kind, path: Path, scope: tuple[str, ...], sudo: tuple[str, ...], *more: Step) -> Service:
    systemctl = (*sudo, "systemctl", *scope)
    reload = Step((*systemctl, "daemon-reload"))
    as_root = kind is Kind.SYSTEM and not sudo
    return Service(
        kind,
        path,
        start=(reload, Step((*systemctl, "enable", UNIT)), *more, Step((*systemctl, "restart", UNIT))),
        stop=Step((*systemctl, "disable", "--now", UNIT), "It could not be stopped."),
        forget=(Step(reload.command, "systemd was not told."),),
        is_active=("systemctl", *scope, "is-active", UNIT),
        log_command=" ".join(["journalctl", *scope, "-u", "versecue"]),
        advice="It runs as root. Install it from an ordinary account to run it as that user." * as_root,
        sudo=sudo,
    )


def _launchd() -> Service:
    path = Path.home() / "Library" / "LaunchAgents" / f"{units.LABEL}.plist"
    domain = f"gui/{os.getuid()}"
    target = f"{domain}/{units.LABEL}"
    unload = Step(("launchctl", "bootout", target), "")  # it fails when nothing was loaded
    load = Step(("launchctl", "bootstrap", domain, str(path)))
    return Service(
        Kind.LAUNCHD,
        path,
        start=(unload, Step(("launchctl", "enable", target)), load),
        stop=unload,
        forget=(),
        is_active=("launchctl", "print", target),
        log_command=f"tail {_launchd_log()}",
        advice="Allow the microphone and the local network when macOS asks, and turn on automatic login.",
    )


def _launchd_log() -> Path:
    return Path.home() / "Library" / "Logs" / "versecue.log"


def _user() -> str:
    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return str(os.geteuid())

"""Installing and removing a service."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile

from versecue.daemon.service.kinds import Kind, Service, Step, describe
from versecue.engine.problems import Problem

PATIENCE_S = 240  # `systemctl restart` waits for the daemon to be ready


def usual_kind() -> Kind:
    """The kind that is installed, or else the one that suits this computer."""
    if sys.platform == "darwin":
        return Kind.LAUNCHD
    only_system = describe(Kind.SYSTEM).path.exists() and not describe(Kind.USER).path.exists()
    return Kind.SYSTEM if only_system else Kind.USER


def install(service: Service, text: str, folders: Iterable[Path]) -> Iterator[str]:
    """Write the file and start the service, or restart it. Gives notes for the user."""
    _require_manager(service)
    try:
        for folder in (*folders, service.path.parent):
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Problem(f"Cannot make {error.filename}: {error.strerror}.", "Check its permissions.") from error
    # Through a command, so that VerseCue itself never runs under sudo.
    with NamedTemporaryFile("w", encoding="utf-8") as draft:
        draft.write(text)
        draft.flush()
        _change_file(service, "install", "-m", "644", draft.name)
    yield from _follow(service, service.start)


def uninstall(service: Service) -> Iterator[str]:
    yield from _follow(service, [service.stop])
    _change_file(service, "rm", "-f")
    yield from _follow(service, service.forget)


def is_active(service: Service) -> bool:
    return _failure(service.is_active) is None


def _require_manager(service: Service) -> None:
    if not shutil.which(program := service.is_active[0]):
        raise Problem(
            f"This computer has no {program}, so it cannot run a {service.kind.value}.",
            "Have its own service manager start `versecue run`.",
        )


def _change_file(service: Service, *command: str) -> None:
    if failure := _failure((*service.sudo, *command, str(service.path))):
        raise Problem(failure, "Check the permissions and the free space.")


def _follow(service: Service, steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        if (failure := _failure(step.command)) is None:
            continue
        if step.if_it_fails is None:
            cure = f"See why with `{service.log_command}` and `versecue doctor`."
            if service.kind is Kind.USER:
                cure += " A user unit needs a login session; without one, uninstall it and use --system."
            raise Problem(failure, cure)
        if step.if_it_fails:
            yield f"{failure} {step.if_it_fails}"


def _failure(command: tuple[str, ...]) -> str | None:
    """Run it, and say what went wrong if anything did."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=PATIENCE_S)
    except OSError as error:
        why = error.strerror
    except subprocess.TimeoutExpired:
        why = f"it took more than {PATIENCE_S} s"
    else:
        if done.returncode == 0:
            return None
        why = " ".join(done.stderr.split()).rstrip(".") or f"exit status {done.returncode}"
    return f"`{shlex.join(command)}` failed: {why}."

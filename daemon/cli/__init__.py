"""The `versecue` command. Each module here adds the commands of its `app`.

They import what is heavy inside the command, so that the others start quickly.
"""

import importlib
import io
import sys

from versecue.daemon.local_socket import remote
from versecue.engine.problems import Problem


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal can print every Bible
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        if not remote.shortcut(sys.argv[1:]):
            _run_with_typer()
    except Problem as problem:
        sys.exit(str(problem))
    except BrokenPipeError:  # the reader has had enough
        sys.exit(1)
    except OSError as error:
        what = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        sys.exit(f"{what}. Check that the disk has space, and that this user may read and write there.")


def _run_with_typer() -> None:
    import pkgutil

    import typer

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    def print_version(asked: bool) -> None:
        if asked:
            from importlib.metadata import version

            print(f"versecue {version('versecue')}")
            raise typer.Exit

    @app.callback()
    def versecue(
        version: bool = typer.Option(
            False, "--version", callback=print_version, is_eager=True, help="Print the version."
        ),
    ) -> None:
        """Hears the sound desk, finds the Bible verse, and puts it on the church's screens."""

    for module in pkgutil.iter_modules(__path__):
        app.add_typer(importlib.import_module(f"{__name__}.{module.name}").app)
    app()

"""The `versecue` command. Each module here adds the commands of its `app`.

They import what is heavy inside the command, so that `versecue ctl` starts at once.
"""

import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

from versecue.engine.problems import Problem


def main() -> None:
    app = typer.Typer(
        help="Hears the sound desk, finds the Bible verse, and puts it on the church's screens.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    for module in pkgutil.iter_modules(__path__):
        app.add_typer(importlib.import_module(f"{__name__}.{module.name}").app)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print every Bible
    try:
        app()
    except Problem as problem:
        sys.exit(str(problem))
    except OSError as error:
        what = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        sys.exit(f"{what}. Check that the disk has space, and that this user may read and write there.")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"versecue {version('versecue')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass

"""`versecue setup`"""

import sys
from typing import Annotated

import typer

from versecue.daemon.places import Places
from versecue.engine.problems import Problem

app = typer.Typer()

NEXT = """Next:
  versecue prepare          fetch the models
  versecue run              try it
  versecue service install  start it with the computer"""


@app.command()
def setup(
    device: Annotated[str | None, typer.Option(help="The sound input's name, or part of it.")] = None,
    channel: Annotated[list[int] | None, typer.Option(help="A channel to hear. Repeat it for more.")] = None,
    output: Annotated[list[str] | None, typer.Option(help="An output to switch on, such as obs.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="SECTION.KEY=VALUE", help="Any other setting.")
    ] = None,
    test: Annotated[bool, typer.Option(help="Try the sound and the outputs that the flags name.")] = True,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing. Any other flag means this too.")] = False,
) -> None:
    """Choose the sound input and the screens, test them, and write a commented config.toml."""
    from versecue.daemon.setup import flags
    from versecue.daemon.setup.draft import Draft
    from versecue.daemon.setup.guide import guide

    places = Places.find()
    draft = Draft.open(places.settings_file)
    worked = True
    if yes or device is not None or channel or output or settings or not test or not sys.stdin.isatty():
        asked = flags.Flags(device, channel or [], output or [], settings or [])
        draft = asked.apply(draft)
        worked = not test or asked.try_out(draft.settings(), places)
    else:
        draft = guide(draft, places)
    draft.save()
    print(f"\nSaved {draft.path}.")
    if not worked:
        raise Problem("Not everything passed its test.", "Mend it as shown above, and run `versecue doctor`.")
    print(NEXT)

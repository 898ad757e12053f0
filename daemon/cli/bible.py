"""`versecue bible`: add, list, remove and read translations."""

import json
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from versecue.daemon.places import Places
from versecue.engine.problems import Problem

if TYPE_CHECKING:
    from versecue.engine.bible.library import Library

app = typer.Typer()
bible = typer.Typer(help="Add, list, remove and read translations.", no_args_is_help=True)
app.add_typer(bible, name="bible")

PICK_UP_PATIENCE_S = 30

AsJson = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")]


@bible.command()
def add(
    source: Annotated[
        str, typer.Argument(help="A file, folder, zip or URL; or ebible:ID, as in ebible:engbsb.")
    ],
    name: Annotated[str | None, typer.Option(help="The short name for the screen. Default: its own.")] = None,
    overwrite: Annotated[bool, typer.Option("--replace", help="Overwrite a Bible of that name.")] = False,
) -> None:
    """Import Zefania, OSIS, OpenSong, Beblia, USFM, USX, a SWORD module or an OpenLP Bible."""
    from dataclasses import replace

    from versecue.daemon.bible_download import local_copy
    from versecue.daemon.bible_summary import import_summary
    from versecue.daemon.progress_bars import progress_on_stderr
    from versecue.engine.bible import shelf
    from versecue.engine.bible.importing import read_bibles

    if name is not None:
        shelf.check_name(name)
    places = Places.find()
    with progress_on_stderr() as progress, local_copy(source, progress) as path:
        found = read_bibles(path, _library().get("KJV"), name or "", progress)
    for imported in found:
        new = replace(imported.translation, name=name or imported.translation.name)
        with shelf.locked(places.bibles):
            shelved = shelf.shelve(new, _library(), places.bibles, named=bool(name), overwrite=overwrite)
        print(import_summary(imported, shelved), flush=True)
    _wait_for_daemon(shelved.translation.name, places)


@bible.command("list")
def list_installed(as_json: AsJson = False) -> None:
    """Say which translations are installed, and how complete each is."""
    from versecue.daemon.bible_summary import extent, facts

    library = _library()
    width = max(len(translation.name) for translation in library.translations)
    for each in library.translations:
        if as_json:
            print(json.dumps(facts(each)))
        else:
            details = filter(None, (each.language, extent(each), each.copyright))
            print(f"{each.name:<{width}}  {each.title}\n{'':<{width}}  {'; '.join(details)}")
    for problem in library.problems:
        print(problem, file=sys.stderr)


@bible.command()
def remove(name: str) -> None:
    """Delete an imported translation."""
    from versecue.engine.bible import shelf

    print(f"Removed {shelf.remove(name, _library(), Places.find().bibles)}.")


@bible.command()
def show(
    reference: Annotated[list[str], typer.Argument(help="A verse or a range, such as John 3:16-18.")],
    translation: Annotated[str, typer.Option("--translation", "-t", help="Its name.")] = "KJV",
    as_json: AsJson = False,
) -> None:
    """Print a verse or a range of verses."""
    from versecue.engine.bible.reference import Ref
    from versecue.engine.detection.written import parse_reference
    from versecue.engine.director.slides import wording_of

    passage = parse_reference(" ".join(reference))
    library = _library()
    try:
        chosen = library.get(translation)
    except Problem:
        for problem in library.problems:  # one of them may be the one that is wanted
            print(problem, file=sys.stderr)
        raise
    for ref in map(Ref.at, range(passage.first.index, passage.last.index + 1)):
        wording = wording_of(library, ref, chosen.name)
        if as_json:
            fields = {"ref": str(ref), "text": wording.text, "translation": wording.translation}
            print(json.dumps(fields | ({"instead_of": wording.instead_of} if wording.instead_of else {})))
        else:
            lacking = f"; not in {wording.instead_of}" if wording.instead_of else ""
            print(f"{ref.label} ({wording.translation}{lacking})  {wording.text}")


def _wait_for_daemon(name: str, places: Places) -> None:
    """If one is running; so that the very next command can use the new Bible."""
    from versecue.daemon.local_socket.client import call

    deadline = time.monotonic() + PICK_UP_PATIENCE_S
    with suppress(Problem):
        while name not in call(places.socket, "status")["translations"] and time.monotonic() < deadline:
            time.sleep(0.2)


def _library() -> "Library":
    from versecue.engine.bible.library import Library

    places = Places.find()
    return Library.load(places.cache, places.bibles)

"""`versecue prepare`"""

import sys
from collections.abc import Callable
from functools import partial

import typer

from versecue.engine.problems import Problem
from versecue.engine.progress import Progress

app = typer.Typer()


@app.command()
def prepare() -> None:
    """Download the models and build the indexes. After this, nothing needs the internet."""
    from versecue.daemon.places import Places
    from versecue.daemon.progress_bars import progress_on_stderr
    from versecue.daemon.settings import load_settings
    from versecue.engine.bible.library import Library
    from versecue.engine.detection.concordance import Concordance
    from versecue.engine.meaning.index import prepare_index
    from versecue.engine.speech.models import prepare_model

    say = partial(print, file=sys.stderr)
    places = Places.find()
    settings = load_settings(places.settings_file)
    say("Indexing the words of the Bibles.")
    library = Library.load(places.cache, places.bibles)
    Concordance.load(library, places.cache)
    for problem in library.problems:
        say(problem)

    models: dict[str, Callable[[Progress], object]] = {}
    models["speech"] = partial(prepare_model, settings.speech, places.cache)
    if settings.semantic.enabled:
        models["meaning"] = partial(prepare_index, settings.semantic, library, places.cache)
    failed = False
    for name, make in models.items():
        say(f"Preparing the {name} model.")
        try:
            with progress_on_stderr() as progress:
                make(progress)
        except Problem as problem:  # the other may still be had
            say(problem)
            failed = True
    if failed:
        raise typer.Exit(1)
    print(f"Ready. Models and indexes are in {places.cache}")

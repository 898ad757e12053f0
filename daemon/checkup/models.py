"""Whether the models are here, and whether this computer keeps up. Nothing is downloaded."""

from pathlib import Path

from versecue.daemon.checkup.findings import failure
from versecue.daemon.listening import demo_file
from versecue.engine.bible.library import Library
from versecue.engine.meaning.index import prepare_index
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.problems import Problem, Unavailable
from versecue.engine.speech.models import prepare_model
from versecue.engine.speech.pace import Pace, measure_pace
from versecue.engine.speech.settings import SpeechSettings
from versecue.integrations.link import Health

PREPARE = "Connect to the internet and run `versecue prepare`."
BUSY_LOAD = 0.8  # beyond this, anything else that the computer does makes verses late


class _Unfinished(Exception):
    """Stops an index from being built."""


def check_speech_model(settings: SpeechSettings, cache: Path) -> Health:
    try:
        return Health("ready", f"The model is in {prepare_model(settings, cache)}.")
    except Unavailable:
        return Health("blocked", f'The speech model "{settings.model}" is not on this computer.', PREPARE)
    except Problem as problem:
        return failure(problem)


def check_pace(settings: SpeechSettings, cache: Path) -> Health:
    try:
        return judge_pace(measure_pace(demo_file(), settings, cache))
    except Problem as problem:
        return failure(problem)


def judge_pace(pace: Pace) -> Health:
    figure = f"Ten seconds of speech take {pace.load * 10:.1f} s to recognise"
    if pace.load <= BUSY_LOAD:
        return Health("ready", f"{figure}, so this computer keeps up.")
    verdict = "verses will come late" if pace.load >= 1 else "there is little to spare"
    cure = "Close other programs, set speech.model to a smaller model, or use a faster computer."
    return Health("warning", f"{figure}, so {verdict}.", cure)


def check_meaning(settings: SemanticSettings, library: Library, cache: Path) -> Health:
    def stop_if_unfinished(what: str, done: int, total: int) -> None:
        if done < total:
            raise _Unfinished

    if not settings.enabled:
        return Health("off", "Switched off.")
    try:
        prepare_index(settings, library, cache, stop_if_unfinished)
    except (_Unfinished, Unavailable):
        return Health("warning", "Paraphrases are not found until their model and index are ready.", PREPARE)
    except Problem as problem:
        return failure(problem)
    return Health("ready", "The model and its index are ready.")

"""config.toml, checked."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from versecue.daemon import registry
from versecue.daemon.journal.settings import JournalSettings
from versecue.daemon.local_socket.settings import TerraSettings
from versecue.daemon.notes import NotesSettings
from versecue.daemon.schedule import ScheduleSettings
from versecue.daemon.settings.errors import Fault, Key, explain, explain_syntax, faults_of
from versecue.daemon.settings.fields import anchored, respelt
from versecue.daemon.settings.pasted import as_plain_toml
from versecue.daemon.web.settings import HttpSettings
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.problems import Problem
from versecue.engine.section import Section
from versecue.engine.settings import DetectionSettings, DisplaySettings
from versecue.engine.speech.settings import SpeechSettings
from versecue.engine.textfile import read_text
from versecue.integrations import audio as audio_input

FORMAT = 1
LIMIT_MB = 1
MAX_OF_A_KIND = 32

S = TypeVar("S", bound=Section)


class Sections(Section):
    """The tables that always apply, in the order of the manual."""

    audio: audio_input.Config = Field(audio_input.Config(), description="Where the sound comes from")
    speech: SpeechSettings = Field(SpeechSettings(), description="Speech recognition")
    detection: DetectionSettings = Field(DetectionSettings(), description="What puts a verse on the screen")
    semantic: SemanticSettings = Field(SemanticSettings(), description="Finding paraphrases")
    display: DisplaySettings = Field(DisplaySettings(), description="What the screens show")
    notes: NotesSettings = Field(NotesSettings(), description="Sermon notes")
    schedule: ScheduleSettings = Field(ScheduleSettings(), description="When services begin and end")
    journal: JournalSettings = Field(JournalSettings(), description="The record of what was shown")
    http: HttpSettings = Field(HttpSettings(), description="The pages and the HTTP API")
    terra: TerraSettings = Field(TerraSettings(), description="Similarity queries on the local socket")


class Settings(Sections):
    integrations: Mapping[str, Section]  # those that are switched on: "obs", "webhook", "webhook.2"


def load_settings(path: Path) -> Settings:
    """The defaults if there is no such file."""
    return parse_settings(read_settings(path), path)


def read_settings(path: Path) -> str:
    try:
        return as_plain_toml(read_text(path, LIMIT_MB))
    except Problem as problem:
        if isinstance(problem.__cause__, FileNotFoundError):
            return ""
        raise


def parse_settings(text: str, path: Path) -> Settings:
    tables = _tables(text, path)
    faults: list[Fault] = []

    def checked(model: type[S], values: object, key: Key = ()) -> S | None:
        try:
            return anchored(model.model_validate(respelt(values, model)), path.parent)
        except ValidationError as error:
            faults.extend(faults_of(error, model, values, key, Sections))
            return None

    integrations = {}
    for name, key, table in _take_integrations(tables, path):
        enabled = table.pop("enabled", True) if isinstance(table, dict) else True
        if not isinstance(enabled, bool):
            faults.append(Fault(f"{key[0]}.enabled should be true or false.", "Write it without quotes."))
        elif enabled and (config := checked(registry.load(name).Config, table, key)):
            integrations[name] = config
    sections = checked(Sections, tables)
    if faults or sections is None:
        raise explain(faults, path)
    return Settings(**dict(sections), integrations=integrations)


def _tables(text: str, path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise explain_syntax(error, text, path) from None
    except (RecursionError, ValueError):
        raise Problem(f"{path}: a value is too long or too deeply nested.", "Simplify it.") from None
    if tables.pop("version", FORMAT) not in (FORMAT, str(FORMAT)):
        raise Problem(
            f"{path}: version is not {FORMAT}, the only settings format that this VerseCue reads.",
            f"Upgrade VerseCue, or set version = {FORMAT}.",
        )
    return tables


def _take_integrations(tables: dict[str, Any], path: Path) -> Iterator[tuple[str, Key, object]]:
    """Each one's name, key and table. An output may be there several times, as [[name]]."""
    for name in registry.NAMES:
        table = tables.pop(name, {} if name in registry.ON_BY_DEFAULT else None)
        if isinstance(table, list) and name in registry.OUTPUTS:
            if len(table) > MAX_OF_A_KIND:
                raise Problem(f"{path}: there are over {MAX_OF_A_KIND} [[{name}]] tables.", "Remove some.")
            for place, each in enumerate(table):
                yield f"{name}.{place + 1}" if place else name, (name, place), each
        elif table is not None:
            yield name, (name,), table

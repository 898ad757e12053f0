"""The one stream of events."""

from dataclasses import dataclass, fields
from typing import Any

from versecue.engine.bible.reference import Ref
from versecue.engine.state import Strategy


@dataclass(frozen=True, slots=True)
class Transcript:
    """The current sentence so far. Each replaces the one before, until one is final."""

    t: float
    text: str
    final: bool


@dataclass(frozen=True, slots=True)
class Detection:
    t: float
    ref: Ref
    strategy: Strategy
    confidence: float
    snippet: str
    why: str


@dataclass(frozen=True, slots=True)
class Queue:
    t: float
    refs: tuple[Ref, ...]


@dataclass(frozen=True, slots=True)
class Live:
    t: float
    ref: Ref
    text: str
    translation: str
    by: str
    why: str


@dataclass(frozen=True, slots=True)
class Clear:
    t: float
    why: str


Event = Transcript | Detection | Queue | Live | Clear


def event_json(event: Event) -> dict[str, Any]:
    values = {field.name: _plain(getattr(event, field.name)) for field in fields(event)}
    return {"event": type(event).__name__.lower(), **values}


def _plain(value: object) -> object:
    match value:
        case Ref():
            return str(value)
        case tuple():
            return [_plain(item) for item in value]
        case float():
            return round(value, 3)
    return value

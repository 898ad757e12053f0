"""Looking inside the fields of a section."""

import os
from pathlib import Path
from typing import Literal, TypeVar, get_args, get_origin

from pydantic.fields import FieldInfo

from versecue.engine.section import Section
from versecue.engine.terra import plain

S = TypeVar("S", bound=Section)


def nested_section(field: FieldInfo) -> type[Section] | None:
    """The section that a field holds: alone, in a list, or by name."""
    kinds: list[object] = [field.annotation]
    while kinds:
        kind = kinds.pop(0)
        if isinstance(kind, type) and issubclass(kind, Section):
            return kind
        kinds.extend(get_args(kind))
    return None


def respelt(table: object, model: type[Section]) -> object:
    """With each keyword as the model spells it: "Assist" is "assist", and "post" is "POST"."""
    if not isinstance(table, dict):
        return table
    changes = {}
    for name, field in model.model_fields.items():
        value = table.get(name)
        if isinstance(value, str) and get_origin(field.annotation) is Literal:
            keywords = {plain(str(keyword)): keyword for keyword in get_args(field.annotation)}
            changes[name] = keywords.get(plain(value), value)
        elif isinstance(value, dict) and (section := nested_section(field)):
            changes[name] = respelt(value, section)
    return table | changes


def anchored(section: S, folder: Path) -> S:
    """With its paths counted from `folder`: a service has no current folder to speak of."""

    def resolve(value: object) -> object:
        match value:
            case Path():
                return folder / os.path.expanduser(value)
            case Section():
                return anchored(value, folder)
            case tuple() if any(isinstance(item, Path | Section) for item in value):
                return tuple(map(resolve, value))
            case dict():
                return {key: resolve(item) for key, item in value.items()}
        return value

    changes = {name: new for name, old in section if (new := resolve(old)) != old}
    return section.model_copy(update=changes)

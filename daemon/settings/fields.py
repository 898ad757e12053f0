"""Looking inside the fields of a section."""

import os
from pathlib import Path
from typing import TypeVar, get_args

from pydantic.fields import FieldInfo

from versecue.engine.section import Section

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

"""The commented config.toml and the settings reference, both made from the settings themselves.

After changing a setting, run `python -m versecue.daemon.settings.manual` in the repository.
"""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_origin

import tomlkit
from pydantic import SecretStr
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from versecue.daemon import registry
from versecue.daemon.settings import FORMAT, Sections
from versecue.daemon.settings.fields import nested_section
from versecue.engine.section import Section

TEMPLATE = Path("config/default.toml")
REFERENCE = Path("docs/settings.md")
REFERENCE_MARK = "<!-- From here on, written by `python -m versecue.daemon.settings.manual`. -->\n"
PREFACE = f"""\
## VerseCue's settings. Every one is optional, and a saved change applies at once.
## To change one, remove the # before it. To use an integration, remove the # before its [name] too.
## Relative paths count from this file's folder.

version = {FORMAT}
"""
LIMITS = {"ge": "from", "gt": "over", "le": "to", "lt": "under"}


@dataclass(frozen=True)
class Table:
    header: str
    about: str
    fields: dict[str, FieldInfo]
    optional: bool  # writing its header switches something on


def default_toml() -> str:
    lines = [PREFACE.rstrip()]
    for table in _tables():
        lines += ["", *_comment(table.about), f"# {table.header}" if table.optional else table.header]
        for name, field in table.fields.items():
            value = _default(field)
            note = ". Required" if field.is_required() else ""
            if field.examples and value in (None, "[]", "{}"):
                value, note = _toml(field.examples[0]), note or ". For example:"
            elif value is None:
                value, note = "...", ". Unset by default."
            lines += [*_comment(_about(field) + note), f"# {name} = {value}"]
    return "\n".join(lines) + "\n"


def reference(page: str) -> str:
    """The page with everything after its mark written afresh."""
    lines = [page.partition(REFERENCE_MARK)[0] + REFERENCE_MARK.rstrip()]
    for table in _tables():
        lines += ["", f"### `{table.header}`", "", f"{table.about}.", ""]
        lines += ["| Setting | Default | Meaning |", "| --- | --- | --- |"]
        for name, field in table.fields.items():
            default = f"`{value}`" if (value := _default(field)) else "unset"
            meaning = _about(field).replace("<", "\\<").replace("*", "\\*")
            if field.examples:
                meaning += f". For example `{_toml(field.examples[0])}`"
            cells = [f"`{name}`", "required" if field.is_required() else default, meaning]
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def _tables() -> Iterator[Table]:
    for name, field in Sections.model_fields.items():
        yield from _table_of(name, field, optional=False)
    for name in registry.NAMES:
        module = registry.load(name)
        about = (module.__doc__ or name).split("\n\n")[0].replace("\n", " ").rstrip(".")
        always = name in registry.ON_BY_DEFAULT
        about += ". On unless it has `enabled = false`" if always else ""
        yield from _with_inner_tables(name, f"[{name}]", about, module.Config, optional=not always)


def _table_of(key: str, field: FieldInfo, optional: bool) -> Iterator[Table]:
    if section := nested_section(field):
        holder = get_origin(field.annotation)
        header = (
            f"[[{key}]]" if holder in (tuple, list) else f"[{key}.NAME]" if holder is dict else f"[{key}]"
        )
        yield from _with_inner_tables(key, header, _about(field), section, optional)


def _with_inner_tables(
    key: str, header: str, about: str, section: type[Section], optional: bool
) -> Iterator[Table]:
    fields = {field.alias or name: field for name, field in section.model_fields.items()}
    plain = {name: field for name, field in fields.items() if not nested_section(field)}
    yield Table(header, about, plain, optional)
    for name, field in fields.items():
        yield from _table_of(f"{key}.{name}", field, optional=True)


def _about(field: FieldInfo) -> str:
    limits = [
        f"{word} {getattr(rule, bound)}"
        for bound, word in LIMITS.items()
        for rule in field.metadata
        if hasattr(rule, bound)
    ]
    about = (field.description or "").rstrip(".")
    return f"{about} ({' '.join(limits)})" if len(limits) == 2 else about


def _default(field: FieldInfo) -> str | None:
    value = None if field.is_required() else field.get_default(call_default_factory=True)
    return None if value is None else _toml(value)


def _toml(value: Any) -> str:
    value = to_jsonable_python(value.get_secret_value() if isinstance(value, SecretStr) else value)
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(key).as_string()} = {_toml(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="## ", subsequent_indent="## ", break_on_hyphens=False)


if __name__ == "__main__":
    TEMPLATE.write_text(default_toml(), encoding="utf-8")
    REFERENCE.write_text(reference(REFERENCE.read_text(encoding="utf-8")), encoding="utf-8")

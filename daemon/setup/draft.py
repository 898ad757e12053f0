"""config.toml as it is being changed. Whatever is not changed stays as it was, comments included."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import tomlkit
from pydantic import SecretStr
from pydantic.fields import FieldInfo

from versecue.daemon import registry
from versecue.daemon.settings import Sections, Settings, parse_settings, read_settings
from versecue.daemon.settings.fields import nested_section
from versecue.daemon.settings.manual import default_toml
from versecue.engine.atomic import replacing
from versecue.engine.problems import Problem


@dataclass(frozen=True)
class Draft:
    path: Path
    text: str

    @classmethod
    def open(cls, path: Path) -> "Draft":
        """The user's file, or else the commented template. One that is not valid is left for them to mend."""
        draft = cls(path, read_settings(path) or default_toml())
        draft.settings()
        return draft

    def settings(self) -> Settings:
        return parse_settings(self.text, self.path)

    def value(self, section: str, key: str) -> object:
        return tomllib.loads(self.text).get(section, {}).get(key)

    def with_value(self, section: str, key: str, value: object) -> "Draft":
        document = tomlkit.parse(self.text)
        document.setdefault(section, {})[key] = value
        appended = tomlkit.dumps(document)
        # In the template, a setting belongs in the place of its commented line, under its explanation.
        in_place = _uncommented(self.text, section, key, value)
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(in_place) == tomllib.loads(appended):
                return replace(self, text=in_place)
        return replace(self, text=appended)

    def with_text(self, section: str, key: str, typed: str) -> "Draft":
        """From what a person typed. A text setting takes it as it is: a password of 1234 is no number."""
        field = fields_of(section).get(key)
        if not (field and field.annotation in (str, SecretStr, Path)):
            with suppress(tomllib.TOMLDecodeError, RecursionError):
                return self.with_value(section, key, tomllib.loads(f"value = {typed}")["value"])
        return self.with_value(section, key, typed)

    def save(self) -> None:
        """Whole or not at all, and for its owner only, since it may hold passwords."""
        self.settings()
        path = self.path.resolve()
        try:
            with replacing(path, private=True) as file:
                file.write(self.text.encode())
        except OSError as error:
            raise Problem(
                f"Cannot write {path}: {error.strerror}.", "Check the disk and permissions."
            ) from error
        except UnicodeEncodeError:
            raise Problem("A value is not valid text.", "Type it again in UTF-8.") from None


def fields_of(section: str) -> dict[str, FieldInfo]:
    if section in registry.NAMES:
        return registry.load(section).Config.model_fields
    model = nested_section(Sections.model_fields[section]) if section in Sections.model_fields else None
    return model.model_fields if model else {}


def _uncommented(text: str, section: str, key: str, value: object) -> str:
    """A guess, line by line, which the caller checks."""
    lines = text.splitlines()
    headers = [at for at, line in enumerate(lines) if re.match(r"(# )?\[", line)]
    for start, end in zip(headers, [*headers[1:], len(lines)], strict=False):
        if lines[start].removeprefix("# ") == f"[{section}]":
            lines[start] = f"[{section}]"
            setting = tomlkit.dumps({key: value}).rstrip()
            if places := [at for at in range(start, end) if lines[at].startswith(f"# {key} = ")]:
                lines[places[0]] = setting
            else:
                lines.insert(start + 1, setting)
            break
    return "\n".join(lines) + "\n"

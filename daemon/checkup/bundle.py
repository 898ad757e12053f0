"""A file for a bug report. It holds only what is known to be safe, and can be read before it is sent."""

import json
import os
import platform
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import SecretStr

from versecue.daemon.checkup.findings import Finding
from versecue.daemon.places import Places
from versecue.daemon.settings import Sections, load_settings
from versecue.engine.problems import Problem
from versecue.engine.section import Section

FORMAT = 1
REDACTED = "<redacted>"
# Any other text may hold a password, an address or a name, whether or not it is marked as a secret.
SHAREABLE = {"device", "channels", "model", "mode", "translation", "second_translation", "transport"}


def write_bundle(path: Path, findings: Iterable[Finding], places: Places) -> None:
    redactor = _Redactor()
    try:
        settings = load_settings(places.settings_file)
    except Problem:  # its message may quote a line of the file, and so a password
        tables, told = {}, [{"name": name, "state": health.state} for name, health in findings]
    else:
        sections = {name: getattr(settings, name) for name in Sections.model_fields} | {
            **settings.integrations
        }
        tables = {name: redactor.changes(section) for name, section in sections.items()}
        told = [
            {"name": name, "state": health.state, "says": redactor.scrub(f"{health.cause} {health.cure}")}
            for name, health in findings
        ]
    bundle = {
        "format": FORMAT,
        "system": f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores",
        "findings": told,
        "changed_settings": tables,
        "versions": dict(_versions()),
    }
    try:
        path.write_text(json.dumps(bundle, indent=2) + "\n", "utf-8")
    except OSError as error:
        raise Problem(f"Cannot write {path}: {error.strerror}.", "Give --bundle another name.") from error


class _Redactor:
    """What it hides in the settings, it also hides in the messages that mention it."""

    def __init__(self) -> None:
        self._stand_ins = {str(Path.home()): "~"}

    def changes(self, section: Section) -> dict[str, object]:
        return {name: self._shown(name, value) for name, value in section if name in section.model_fields_set}

    def scrub(self, text: str) -> str:
        for private in sorted(filter(None, self._stand_ins), key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(private)}(?!\w)", self._stand_ins[private], text, flags=re.I)
        return text.strip()

    def _shown(self, name: str, value: object) -> object:
        if isinstance(value, Section):
            return self.changes(value)
        if name in SHAREABLE or isinstance(value, bool | int | float):
            return self.scrub(value) if isinstance(value, str) else value
        text = value.get_secret_value() if isinstance(value, SecretStr) else str(value)
        self._stand_ins[text] = REDACTED
        with suppress(ValueError):
            self._stand_ins[urlsplit(text).hostname or ""] = REDACTED
        return REDACTED


def _versions() -> Iterator[tuple[str, str]]:
    needed = (re.split(r"[^\w.-]", line)[0] for line in metadata.requires("versecue") or ())
    for name in ("versecue", *needed):
        with suppress(metadata.PackageNotFoundError):  # one that only another system needs
            yield name, metadata.version(name)

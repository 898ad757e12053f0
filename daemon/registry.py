"""The integrations, by the name of their section in config.toml. Only those in use are imported."""

import importlib
from typing import Any, Protocol, cast

from versecue.engine.section import Section
from versecue.integrations.link import Link

CONTROLS = ("osc", "midi", "eos", "x32", "companion")
OUTPUTS = ("obs", "propresenter", "osc_out", "openlp", "freeshow", "vmix", "text_files", "webhook")
NAMES = CONTROLS + OUTPUTS
ON_BY_DEFAULT = ("osc", "midi")


class Integration(Protocol):
    Config: type[Section]

    async def run(self, config: Any, link: Link) -> None: ...


def load(name: str) -> Integration:
    """The second of several [[webhook]] tables is "webhook.2"."""
    return cast(Integration, importlib.import_module(f"versecue.integrations.{name.partition('.')[0]}"))

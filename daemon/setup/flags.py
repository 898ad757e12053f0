"""Setting up with no questions, for scripts."""

import asyncio
import re
from dataclasses import dataclass

from versecue.daemon import registry
from versecue.daemon.checkup.findings import as_text, has_failed
from versecue.daemon.checkup.sound import check_sound
from versecue.daemon.places import Places
from versecue.daemon.settings import Settings
from versecue.daemon.setup.draft import Draft
from versecue.daemon.setup.samples import show_sample
from versecue.engine.problems import Problem


@dataclass(frozen=True)
class Flags:
    device: str | None
    channels: list[int]
    outputs: list[str]
    assignments: list[str]  # each "section.key=value"

    def apply(self, draft: Draft) -> Draft:
        if self.device is not None:
            draft = draft.with_value("audio", "device", self.device)
        if self.channels:
            draft = draft.with_value("audio", "channels", self.channels)
        for name in self.outputs:
            if name not in registry.OUTPUTS:
                raise Problem(f"{name!r} is not an output.", f"Choose from {', '.join(registry.OUTPUTS)}.")
            draft = draft.with_value(name, "enabled", True)
        for assignment in self.assignments:
            draft = draft.with_text(*_parts(assignment))
        return draft

    def try_out(self, settings: Settings, places: Places) -> bool:
        """Only what the flags name is tried. False if any of it failed."""
        named = {*self.outputs, *(_parts(assignment)[0] for assignment in self.assignments)}
        worked = True
        if self.device is not None or self.channels or "audio" in named:
            sound = asyncio.run(check_sound(settings.audio))
            print(as_text("audio", sound))
            worked = not has_failed(sound)
        if outputs := [name for name in registry.OUTPUTS if name in named and name in settings.integrations]:
            worked &= show_sample(outputs, settings, places, wait_for_enter=False)
        return worked


def _parts(assignment: str) -> tuple[str, str, str]:
    found = re.fullmatch(r"(\w+)\.(\w+)=(.*)", assignment, re.S)
    if not found or found[1] == "version":  # the only key that is not in a section
        # It is not repeated here, as it may be a password.
        raise Problem("--set takes SECTION.KEY=VALUE.", "Write it as in --set obs.port=4455.")
    return found[1], found[2], found[3]

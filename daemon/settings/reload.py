"""The settings in force: config.toml while it is good, and otherwise the last that were."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import suppress

from versecue.daemon.places import Places
from versecue.daemon.settings import LIMIT_MB, Settings, parse_settings, read_settings
from versecue.engine.atomic import replacing
from versecue.engine.bible.library import Library
from versecue.engine.problems import Problem
from versecue.engine.textfile import read_text
from versecue.integrations.common.watching import changes
from versecue.integrations.link import Health

log = logging.getLogger(__name__)


class SettingsFile:
    settings: Settings

    def __init__(self, places: Places) -> None:
        """Raises `Problem` if the file is bad and there has never been a good one."""
        self._path = places.settings_file
        self._last_good = places.state / "last-good-settings"
        self._text = ""
        self._due = asyncio.Event()
        self._health = Health("ready")
        if os.path.exists(self._path):  # a file that was deleted while we were stopped asks for the defaults
            with suppress(Problem):
                self._text = read_settings(self._last_good)
        try:
            self._take(read_settings(self._path))
        except Problem as problem:
            try:
                self.settings = parse_settings(read_text(self._last_good, LIMIT_MB), self._path)
            except Problem:
                raise problem from None
            self._refuse(problem)

    def health(self, library: Library) -> Health:
        """A translation may be installed later, so one that is missing does not make the file bad."""
        for key in ("translation", "second_translation"):
            try:
                if (name := getattr(self.settings.display, key)) and not self._health.faulty:
                    library.get(name)
            except Problem as problem:
                return Health("warning", f"display.{key}: {problem.cause}", problem.cure)
        return self._health

    def request_reload(self) -> None:
        self._due.set()

    async def watch(self) -> None:
        async for _ in changes(self._path):
            self.request_reload()

    async def reloads(self) -> AsyncIterator[Settings]:
        """The settings after each reading of the file, whether they have changed or not."""
        while True:
            await self._due.wait()
            self._due.clear()
            await asyncio.to_thread(self._reload)
            yield self.settings

    def _reload(self) -> None:
        before = self.settings
        try:
            self._take(read_settings(self._path))
        except Problem as problem:
            self._refuse(problem)
        if self.settings != before:
            log.info("Settings reloaded.")

    def _take(self, text: str) -> None:
        if self._text.strip() and not text.strip():  # a full disk, or a save that was cut short
            raise Problem(
                f"{self._path} is empty or gone.", "Put it back, or write version = 1 in it for the defaults."
            )
        self.settings = parse_settings(text, self._path)
        self._health = Health("ready")
        if text != self._text or not text:
            self._keep(text)
        self._text = text

    def _refuse(self, problem: Problem) -> None:
        self._health = Health(
            "warning", problem.cause, f"{problem.cure} Running with the last good settings."
        )

    def _keep(self, text: str) -> None:
        # It holds passwords. A bad disk is for the journal to report.
        with suppress(OSError), replacing(self._last_good, private=True) as file:
            file.write(text.encode())

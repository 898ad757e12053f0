"""The mappings on offer, and which one a port gets."""

from importlib.resources import files
from pathlib import Path

from versecue.engine.problems import Problem
from versecue.integrations.midi.mapping import Mapping, names, read_mapping

LEAVE_ALONE = "off"
MAPPING_FILES = "[!.]*.[tT][oO][mM][lL]"


class Shelf:
    """A user's file outranks a built-in one. One that is spoilt while in use keeps its last good form."""

    def __init__(self, folder: Path, chosen: dict[str, str]) -> None:
        self.mappings: dict[str, Mapping] = {}  # by the file's name without .toml, highest rank first
        self.paths: dict[str, Path] = {}
        self.problems: list[Problem] = []
        self.folder = folder  # the user's
        self._chosen = chosen
        self.refresh()

    def refresh(self) -> None:
        built_in = Path(str(files("versecue") / "config" / "midi"))
        last_good = {self.paths[name]: mapping for name, mapping in self.mappings.items()}
        self.mappings, self.paths, self.problems = {}, {}, []
        for path in (*sorted(self.folder.glob(MAPPING_FILES)), *sorted(built_in.glob(MAPPING_FILES))):
            try:
                last_good[path] = read_mapping(path)
            except Problem as problem:
                self.problems.append(problem)
            if path in last_good and path.stem not in self.mappings:
                self.mappings[path.stem], self.paths[path.stem] = last_good[path], path
        self.problems += [
            Problem(f"midi.ports asks for a mapping called {name}.", f"There are {', '.join(self.mappings)}.")
            for name in self._chosen.values()
            if name not in (LEAVE_ALONE, *self.mappings)
        ]

    def name_for(self, port: str) -> str | None:
        for part, name in self._chosen.items():
            if names(part, port):
                return name if name in self.mappings else None
        return next((name for name, mapping in self.mappings.items() if mapping.fits(port)), None)

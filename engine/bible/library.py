"""The installed translations."""

from dataclasses import dataclass
from pathlib import Path

from versecue.engine.bible import store
from versecue.engine.bible.built_in import BUILT_IN, built_in
from versecue.engine.bible.translation import Translation
from versecue.engine.problems import Problem


@dataclass(frozen=True)
class Library:
    """KJV first, then the modern text, then imports. It never changes: load it again after an import."""

    translations: tuple[Translation, ...]
    problems: tuple[Problem, ...] = ()  # one for each import that could not be read

    @classmethod
    def load(cls, cache: Path, imports: Path | None = None) -> "Library":
        found = {name.casefold(): built_in(name, cache) for name in BUILT_IN}
        problems = []
        for path in store.files_in(imports) if imports else []:
            try:
                translation = store.load(path)
            except Problem as problem:
                problems.append(problem)
                continue
            if found.setdefault(translation.name.casefold(), translation) is not translation:
                cause = f'{path} is not in use, since another translation is called "{translation.name}".'
                problems.append(Problem(cause, "Delete the file, and import it under another name."))
        return cls(tuple(found.values()), tuple(problems))

    def get(self, name: str) -> Translation:
        """By its short name, or else its title."""
        by_title = {each.title.casefold(): each for each in reversed(self.translations)}
        by_name = {each.name.casefold(): each for each in self.translations}
        if translation := (by_title | by_name).get(name.strip().casefold()):
            return translation
        names = ", ".join(translation.name for translation in self.translations)
        raise Problem(f'No translation is called "{name}".', f"Choose one of {names}.")

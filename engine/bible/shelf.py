"""The folder of imported Bibles: one file each. Nothing in it is overwritten unless the user says so."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from filelock import FileLock

from versecue.engine.bible import store
from versecue.engine.bible.built_in import BUILT_IN
from versecue.engine.bible.library import Library
from versecue.engine.bible.translation import Translation
from versecue.engine.problems import Problem

LONGEST_NAME = 40


@dataclass(frozen=True)
class Shelved:
    translation: Translation
    outcome: Literal["added", "renamed", "extended", "replaced", "unchanged"]


def check_name(name: str) -> None:
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable() and name == name.strip()):
        cure = f'Use a short one such as "BSB": up to {LONGEST_NAME} characters, with no space at either end.'
        raise Problem(f"{name[:60]!r} cannot be a translation's name.", cure)
    if name.upper() in BUILT_IN:
        raise Problem(f"{name.upper()} is built in, and cannot be replaced.", "Choose another --name.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """For reading the folder and then shelving in it, so that two imports at once cannot take one name."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            yield
    except OSError as error:
        cause = f"Cannot write in {folder}: {error.strerror}. Nothing was changed."
        raise Problem(cause, "Free some space, or make the folder writable.") from error


def shelve(new: Translation, library: Library, folder: Path, *, named: bool, overwrite: bool) -> Shelved:
    """`named` says that the user chose the name, so that no other will do."""
    installed = {each.name.casefold(): each for each in library.translations}
    for number in count(1):
        name = new.name if number == 1 else f"{new.name[: LONGEST_NAME - 3]}-{number}"
        old = installed.get(name.casefold())
        if old is None:
            shelved = Shelved(replace(new, name=name), "added" if number == 1 else "renamed")
        elif old.name in BUILT_IN:
            continue
        elif overwrite:
            shelved = Shelved(replace(new, name=name), "replaced")
        elif (both := _together(old, new)) and (named or both.digest == old.digest or old.title == new.title):
            shelved = Shelved(both, "unchanged" if both.digest == old.digest else "extended")
        elif named:
            cause = f'A different text is already installed as "{old.name}".'
            raise Problem(cause, "Choose another --name, or add --replace to overwrite it.")
        else:
            continue
        break
    if shelved.outcome != "unchanged":
        store.save(shelved.translation, _file_of(name, folder))
    return shelved


def remove(name: str, library: Library, folder: Path) -> str:
    """Returns the name of what went. A damaged Bible goes by the name of its file."""
    try:
        name = library.get(name).name
        path = _file_of(name, folder)
    except Problem:
        if not (
            paths := [each for each in store.files_in(folder) if each.stem.casefold() == name.casefold()]
        ):
            raise
        path = paths[0]
    if name in BUILT_IN:
        raise Problem(f"{name} is built in, and cannot be removed.", "Only an imported Bible can be.")
    try:
        path.unlink()
    except OSError as error:
        raise Problem(f"Cannot remove {path}: {error.strerror}.", "Check the folder.") from error
    return name


def _file_of(name: str, folder: Path) -> Path:
    """The file that holds this name, whatever it is called; else a name that is safe on any disk."""
    taken = set()
    for path in store.files_in(folder):
        try:
            if store.load(path).name.casefold() == name.casefold():
                return path
            taken.add(path.stem.casefold())
        except Problem:
            continue  # importing it again is how a damaged one is mended
    stem = re.sub(r"[^\w-]", "_", name.casefold())
    stems = (stem + "_" * extra for extra in count())
    return folder / (next(each for each in stems if each not in taken) + store.SUFFIX)


def _together(old: Translation, new: Translation) -> Translation | None:
    """One Bible from both, if they can be parts of one: say, books that were imported one at a time."""
    pairs = list(zip(old.texts, new.texts, strict=True))
    if any(a and b and a != b for a, b in pairs) or len({old.language, new.language} - {""}) > 1:
        return None
    texts = store.Lines.of(a or b for a, b in pairs)
    return replace(old, texts=texts, digest=texts.digest, copyright=old.copyright or new.copyright)

"""SWORD modules. pysword knows their settings and versifications."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pysword.books import BibleStructure
from pysword.canons import canons
from pysword.modules import SwordModules

from versecue.engine.bible.books import BY_OSIS
from versecue.engine.bible.importing import osis
from versecue.engine.bible.importing.draft import GAP, Draft, capitals
from versecue.engine.bible.importing.files import GET_IT_AGAIN
from versecue.engine.bible.importing.sword_files import DAMAGE, DRIVERS, UNPACKERS, open_testament
from versecue.engine.problems import Problem

# A verse is a fragment of OSIS, ThML or GBF, cut wherever the verse ends, so no XML parser would take it.
_WORD_TAG = re.compile(r"</?w\b[^>]*>")
_AFTER_THE_BOOK = re.compile(r'<div\b[^>]*\btype="(?:book|colophon|glossary)".*', re.DOTALL)
_NOTE = re.compile(rf"<({'|'.join(osis.NOTES)}|scripRef)\b[^>]*(?<!/)>.*?</\1>|<RF>.*?<Rf>", re.DOTALL)
_HEADING = re.compile(
    rf"<({'|'.join(osis.HEADINGS)}|h\d)\b[^>]*(?<!/)>.*?</\1>|<TS>.*?<Ts>|<TB>.*?<Tb>"
    r'|<div class="(?:sechead|title)">.*?</div>|<div\b[^>]*x-preverse[^>]*>.*?<div\b[^>]*x-preverse[^>]*>',
    re.DOTALL,
)
_BLOCK = re.compile(rf"</?(?:{'|'.join(osis.BLOCKS)}|br|CM|CL|milestone type=\"line\")(?![A-Za-z])[^>]*>")
_QUOTATION_MARK = re.compile(r'<q\b[^>]*\bmarker="([^"]*)"[^>]*/>')
_DIVINE_NAME = re.compile(r"<divineName>(.*?)</divineName>")
_TAG = re.compile(r"<[^<>]*>")


@dataclass(frozen=True)
class Module:
    root: Path  # the folder that holds mods.d
    id: str
    settings: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.settings.get("abbreviation") or self.id

    @property
    def folder(self) -> Path:
        return (self.root / self.settings.get("datapath", "").replace("\0", "")).resolve()


def find_modules(source: Path, files: list[Path]) -> list[Module]:
    """The Bibles that `source` means: it may be a library, a module's .conf, or a module's own data."""
    if source.suffix == ".conf" and source.parent.name == "mods.d":
        ids = re.findall(r"^\W*\[(.+)\]\s*$", source.read_text("utf-8", "replace"), re.MULTILINE)
        return [module for module in _modules_in(source.parent.parent) if module.id in ids]
    if roots := sorted({path.parent.parent for path in files if path.parent.name == "mods.d"}):
        return [module for root in roots for module in _modules_in(root)]
    if not any(path.name.startswith(("ot.", "nt.")) and path.suffix[-1] in "szv" for path in files):
        return []
    folder = (source if source.is_dir() else source.parent).resolve()
    roots = [parent for parent in folder.parents if (parent / "mods.d").is_dir()]
    return [each for root in roots[:1] for each in _modules_in(root) if each.folder.is_relative_to(folder)]


def read_module(module: Module) -> Draft:
    settings = module.settings
    versification = settings.get("versification", "kjv").lower()
    _refuse_unreadable(module, versification)
    draft = Draft("SWORD")
    rights = (
        settings.get("shortcopyright") or settings.get("copyright") or settings.get("distributionlicense")
    )
    draft.about.fill(
        name=module.name, title=settings.get("description"), language=settings.get("lang"), copyright=rights
    )
    structure = BibleStructure(versification, {"ot": None, "nt": None})
    try:
        for part, books in structure.get_books().items():
            if not (testament := open_testament(module.folder, part, settings)):
                continue
            for book in books:
                ours = BY_OSIS.get(book.osis_name, book.name)
                places = [
                    (c, v) for c, count in enumerate(book.chapter_lengths, 1) for v in range(1, count + 1)
                ]
                indexes = structure.ref_to_indicies(books=book.name)[part]
                for (chapter, verse), index in zip(places, indexes, strict=True):
                    if text := testament.verse(index):
                        draft.add(ours, str(chapter), str(verse), _words(text))
    except UnicodeDecodeError as error:
        cause = f"The module {module.id} has the wrong encoding: it is not what its .conf states."
        raise Problem(cause, "Correct the Encoding line of the .conf.") from error
    except DAMAGE as error:
        raise Problem(f"The module {module.id} is cut short or damaged.", GET_IT_AGAIN) from error
    return draft


def _modules_in(root: Path) -> list[Module]:
    try:
        found = SwordModules(str(root)).parse_modules()
    except (NameError, KeyError) as error:  # how pysword fails on a .conf that it cannot read
        raise Problem(f"A file in {root / 'mods.d'} is damaged.", GET_IT_AGAIN) from error
    modules = [
        Module(root, id, {key.strip(): value.strip() for key, value in settings.items()})
        for id, settings in sorted(found.items())
    ]
    return [module for module in modules if module.settings.get("moddrv", "").lower() in DRIVERS]


def _refuse_unreadable(module: Module, versification: str) -> None:
    another = "Import the same Bible in another format."
    packing = module.settings.get("compresstype", "ZIP").upper()
    if "cipherkey" in module.settings:
        raise Problem(f"The module {module.id} is encrypted.", "Ask its publisher for an unlocked copy.")
    if versification not in canons:
        raise Problem(f'The module {module.id} has the unknown versification "{versification}".', another)
    if packing not in UNPACKERS:
        raise Problem(
            f"The module {module.id} is packed with {packing}, which VerseCue cannot read.", another
        )
    if not module.folder.is_relative_to(module.root.resolve()) or not module.folder.is_dir():
        cause = f"The text of the module {module.id} is not in the folder that holds its mods.d."
        raise Problem(cause, "Add the whole module, with both mods.d and modules.")


def _words(fragment: str) -> str:
    text = _AFTER_THE_BOOK.sub("", _WORD_TAG.sub("", fragment))
    text = _BLOCK.sub(" ", _HEADING.sub(" ", _NOTE.sub(GAP, text)))
    text = _DIVINE_NAME.sub(lambda name: capitals(_TAG.sub("", name[1])), _QUOTATION_MARK.sub(r"\1", text))
    return html.unescape(_TAG.sub("", text))

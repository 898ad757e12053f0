"""A reference and the settings, made into what an output shows."""

from versecue.engine.bible.library import Library
from versecue.engine.bible.pages import paginate
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.bible.translation import Translation
from versecue.engine.problems import Problem
from versecue.engine.settings import DisplaySettings
from versecue.engine.state import Slide, Wording


def wording_of(library: Library, ref: Ref, name: str, with_copyright: bool = False) -> Wording:
    """In the named translation, or else in the first that has the verse, labelled."""
    chosen = library.get(name)
    source = next((each for each in (chosen, *library.translations) if each.text(ref)), chosen)
    return Wording(
        text=source.text(ref) or "",
        translation=source.name,
        language=source.language,
        copyright=source.copyright if with_copyright else "",
        rtl=source.rtl,
        instead_of="" if source is chosen else chosen.name,
    )


def installed(library: Library, name: str) -> Translation | None:
    try:
        return library.get(name) if name else None
    except Problem:
        return None


def make_slide(
    library: Library, display: DisplaySettings, translation: str, ref: Ref, passage: Passage | None = None
) -> Slide:
    wording = wording_of(library, ref, translation, display.show_copyright)
    other = installed(library, display.second_translation)
    second = None
    if other and other.name != wording.translation and other.text(ref):
        second = wording_of(library, ref, other.name, display.show_copyright)
    label = passage.label_at(ref) if passage else ref.label
    return Slide(ref, label, wording, paginate(wording.text, display.page_chars), second=second)

"""Text with places in it, such as "{text} ({caption})". What fills a place is never read as a template."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import AfterValidator

from versecue.engine.state import Slide

NAMES = (
    *("event", "text", "caption", "first", "second", "full_text", "copyright"),
    *("reference", "ref", "book", "chapter", "verse", "translation", "page", "pages"),
)
PLACE = re.compile(r"\{(\w+)\}")


def check_places(template: str) -> str:
    for name in PLACE.findall(template):
        if name not in NAMES:
            raise ValueError(f"{{{name}}} is not a place in a template; the places are {', '.join(NAMES)}")
    return template


Template = Annotated[str, AfterValidator(check_places)]


def places(slide: Slide | None) -> dict[str, str]:
    """The value of every place. With no slide, all but `event` are empty."""
    if slide is None:
        return dict.fromkeys(NAMES, "") | {"event": "clear"}
    second = _second_page(slide)
    wordings = filter(None, (slide.wording, slide.second))
    copyright = " / ".join(dict.fromkeys(wording.copyright for wording in wordings if wording.copyright))
    return {
        "event": "live",
        "text": _lines(slide.page_text, second),
        "caption": _lines(slide.caption, copyright),
        "first": slide.page_text,
        "second": second,
        "full_text": slide.wording.text,
        "copyright": copyright,
        "reference": slide.label,
        "ref": str(slide.ref),
        "book": slide.ref.book.name,
        "chapter": str(slide.ref.chapter),
        "verse": str(slide.ref.verse),
        "translation": slide.wording.translation,
        "page": str(slide.page + 1),
        "pages": str(len(slide.pages)),
    }


def fill(template: str, values: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    return PLACE.sub(lambda place: escape(values[place[1]]), template)


def fill_each(templates: Mapping[str, str], slide: Slide | None) -> dict[str, str]:
    """With no slide each is empty, fixed words and punctuation too."""
    values = places(slide)
    return {name: fill(template, values) if slide else "" for name, template in templates.items()}


def _second_page(slide: Slide) -> str:
    """The share of the second translation that goes with this page of the first."""
    if slide.second is None:
        return ""
    words = slide.second.text.split()
    whole = sum(map(len, slide.pages)) or 1
    start, end = (
        round(len(words) * sum(map(len, slide.pages[:page])) / whole) for page in (slide.page, slide.page + 1)
    )
    return " ".join(words[start:end])


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))

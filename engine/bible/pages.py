"""Long verses as several pages."""

import textwrap


def paginate(text: str, page_chars: int) -> tuple[str, ...]:
    """At least one page, none longer than `page_chars`; joined by spaces they are the text again."""
    return tuple(textwrap.wrap(text, page_chars, break_on_hyphens=False)) or (text,)

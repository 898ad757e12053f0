"""TOML as it comes out of a web page, a chat or an editor with smart quotes."""

import re

_PIECE = re.compile(
    r'''
    (?P<verbatim>
        """(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z) | '{3}[\s\S]*?(?:'{3,5}|\Z)
        | "(?:\\.|[^"\\\n])*"? | '[^'\n]*'? | \#.*
    )
    | [“”](?P<quoted>[^“”"\n]*)[“”"]
    | ^```\w*[ \t]*$
    | [\u00a0\u202f\u200b\ufeff]
    ''',
    re.VERBOSE | re.MULTILINE,
)


def as_plain_toml(text: str) -> str:
    """Without curly quotes, no-break spaces and code fences. Valid TOML and line numbers do not change."""
    return _PIECE.sub(_mended, text)


def _mended(piece: re.Match[str]) -> str:
    if piece["quoted"] is not None:
        return f'"{piece["quoted"]}"'
    return piece["verbatim"] or " "

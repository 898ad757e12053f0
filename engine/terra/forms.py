"""The two forms in which texts are compared."""

import re
import unicodedata

from versecue.engine.terra.errors import TerraError

_SEPARATORS = re.compile(r"[\W_]+")  # exactly what str.isalnum rejects


def utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise TerraError(f"{text[:40]!a} is not valid Unicode text.", "Give it in UTF-8.") from None


def canonical(text: str) -> str:
    """Without accents, capitals or spare white space. Punctuation stays."""
    if not text.isascii():
        utf8(text)
        decomposed = unicodedata.normalize("NFKD", text)
        text = "".join([char for char in decomposed if unicodedata.category(char)[0] != "M"])
    return " ".join(text.lower().split())


def plain(text: str) -> str:
    """The canonical form, with only letters, digits and single spaces."""
    return without_punctuation(canonical(text))


def without_punctuation(canonical_text: str) -> str:
    return _SEPARATORS.sub(" ", canonical_text).strip()

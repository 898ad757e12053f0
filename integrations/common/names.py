"""Names of scenes and presentations as people list them in the settings."""

import re
from collections.abc import Iterable


def is_listed(name: str, patterns: Iterable[str]) -> bool:
    """Case is ignored and * stands for anything. Brackets are plain: "Song [live]" is a name."""
    return any(
        re.fullmatch(".*".join(map(re.escape, pattern.strip().split("*"))), name.strip(), re.I | re.S)
        for pattern in patterns
    )

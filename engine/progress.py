"""How slow work says where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what, done, total


def silent(what: str, done: int, total: int) -> None:
    """For callers with nobody to tell."""

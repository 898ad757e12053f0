"""Failures that a volunteer can act on."""


class Problem(Exception):
    """What went wrong and what to do about it, each a full sentence."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(cause, cure)
        self.cause = cause
        self.cure = cure

    def __str__(self) -> str:
        return f"{self.cause} {self.cure}"


class Unavailable(Problem):
    """It may mend by itself, so try again."""


class Misconfigured(Problem):
    """Waiting will not help; a change of settings will."""

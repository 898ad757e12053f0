"""Terra's one failure. It has its own because it imports nothing else of VerseCue."""


class TerraError(ValueError):
    """What went wrong and what to do about it, each a full sentence."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(cause, cure)
        self.cause = cause
        self.cure = cure

    def __str__(self) -> str:
        return f"{self.cause} {self.cure}"

"""The settings of the memories that the socket serves."""

from pathlib import Path

from pydantic import Field, field_validator

from versecue.daemon.local_socket.memories import BUILT_IN
from versecue.engine.section import Section


class TerraSettings(Section):
    memories: dict[str, Path] = Field(
        default_factory=dict,
        description='More memories for the local socket, as name = "file", relative to the settings file',
    )

    @field_validator("memories")
    @classmethod
    def _usable(cls, memories: dict[str, Path]) -> dict[str, Path]:
        if BUILT_IN in memories:
            raise ValueError(f"{BUILT_IN} is the name of the built-in memory")
        if any("\0" in str(file) for file in memories.values()):
            raise ValueError("a file name cannot hold a NUL")
        return memories

"""The sound desk's settings. `audio_driver` does the work, in a process of its own."""

from typing import Annotated

from pydantic import Field

from versecue.engine.section import Section


class Config(Section):
    device: str = Field(
        "",
        description="The input's name, or part of it, from `versecue devices`. Empty is the default input.",
    )
    channels: tuple[Annotated[int, Field(ge=1, le=256)], ...] = Field(
        (), description="The channels to hear, counted from 1 and mixed together. Empty is the first two."
    )

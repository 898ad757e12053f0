"""The [propresenter] section."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from versecue.engine.section import Section
from versecue.integrations.common.peer import Host, Port
from versecue.integrations.common.templates import Template


class SlideConfig(Section):
    folder: Path = Field(
        description="Where to write verse.txt and reference.txt", examples=["~/Documents/VerseCue"]
    )
    library: str = Field("Default", min_length=1, description="The library that holds the presentation")
    presentation: str = Field("VerseCue", min_length=1, description="The presentation with the linked slide")
    number: int = Field(1, ge=1, description="The slide's number in it")


class Config(Section):
    host: Host = Field("127.0.0.1", description="The computer that runs ProPresenter")
    port: Port = Field(description="Shown in ProPresenter's Settings > Network", examples=[50001])
    message: str = Field("VerseCue", description="The Message to use, created if missing; empty for none")
    tokens: dict[str, Template] = Field(
        {"Text": "{text}", "Ref": "{caption}"},
        min_length=1,
        description="The template for each text token of that Message",
    )
    stage_message: bool = Field(False, description="Also show the verse as the stage message")
    slide: SlideConfig | None = Field(None, description="Trigger a slide whose text is linked to files")
    hold_during: tuple[str, ...] = Field(
        (), description="Speech only suggests while one of these presentations is live; * matches anything"
    )

    @model_validator(mode="after")
    def _check_use(self) -> Self:
        if not (self.message or self.stage_message or self.slide or self.hold_during):
            raise ValueError("with no message, give stage_message, slide or hold_during")
        return self

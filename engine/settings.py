"""The settings of detection and of the screen."""

from pydantic import Field

from versecue.engine.section import Section
from versecue.engine.state import Mode


class DetectionSettings(Section):
    mode: Mode = Field("auto", description="auto shows what reaches the threshold; assist only suggests")
    threshold: float = Field(0.8, ge=0, le=1, description="The confidence at which a verse is shown")
    quotation: bool = Field(True, description="Find verses that are quoted without a reference")
    reading: bool = Field(True, description="Follow a reading, and obey spoken commands such as next verse")


class DisplaySettings(Section):
    translation: str = Field("KJV", description="The translation on screen")
    second_translation: str = Field("", description="Another to show with it")
    follow_translation: bool = Field(False, description="Show the installed translation that is being read")
    show_copyright: bool = Field(False, description="Show the translation's copyright line")
    clear_after_s: float = Field(
        60, ge=0, description="A verse leaves this long after it was last cited or read; 0 keeps it"
    )
    page_chars: int = Field(
        240, ge=40, le=2000, description="The longest page, for outputs that cannot shrink text"
    )
    theme: str = Field("lower-third", description="The overlay's theme")
    opacity: float = Field(1.0, ge=0, le=1, description="The overlay's opacity")

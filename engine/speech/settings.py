"""The [speech] section."""

from typing import Literal

from pydantic import Field

from versecue.engine.section import Section


class SpeechSettings(Section):
    model: str = Field(
        "auto",
        min_length=1,
        description="The Whisper model: auto, a size (base, small, medium, large-v3, turbo), a Hugging Face "
        "id or a folder, in CTranslate2 or Transformers form. auto is base on a CPU and small with CUDA.",
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        "auto", description="Where the model runs. auto uses CUDA where it works."
    )
    threads: int = Field(
        0, ge=0, le=64, description="CPU threads for recognition; 0 follows how many cores are free."
    )

"""The settings of matching by meaning."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from versecue.engine.meaning.model import PRESETS, Model
from versecue.engine.section import Section


class SemanticSettings(Section):
    enabled: bool = Field(True, description="Suggest verses that are paraphrased, and search by meaning")
    model: str = Field(
        "minilm",
        min_length=1,
        description="minilm, qwen3, a Hugging Face id, or a folder with tokenizer.json",
    )
    file: str = Field("", description="The model's ONNX file; empty for the preset's, or onnx/model.onnx")
    pooling: Literal["auto", "mean", "last"] = Field(
        "auto", description="Average the tokens or take the last; auto is the preset's way, or mean"
    )
    query_prefix: str = Field("", description="Put before what is looked for, if the model expects it")
    verse_prefix: str = Field("", description="Put before each verse, if the model expects it")

    def chosen_model(self) -> Model:
        named = (
            preset for name, preset in PRESETS.items() if self.model.lower() in (name, preset.source.lower())
        )
        model = next(named, Model(self.model))
        return replace(
            model,
            file=self.file or model.file,
            pooling=model.pooling if self.pooling == "auto" else self.pooling,
            query_prefix=self.query_prefix or model.query_prefix,
            verse_prefix=self.verse_prefix or model.verse_prefix,
        )

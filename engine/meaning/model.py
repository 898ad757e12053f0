"""Which embedding model to use, how it wants to be fed, and which text it indexes."""

from dataclasses import dataclass
from typing import Literal

from versecue.engine.bible.library import Library
from versecue.engine.bible.translation import Translation


@dataclass(frozen=True)
class Model:
    source: str  # a Hugging Face id or a folder
    file: str = "onnx/model.onnx"
    pooling: Literal["mean", "last"] = "mean"
    query_prefix: str = ""
    verse_prefix: str = ""
    end_token: str = ""  # where last-token pooling reads; added if the tokenizer leaves it out


MINILM = Model("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
QWEN3 = Model(
    "onnx-community/Qwen3-Embedding-0.6B-ONNX",
    "onnx/model_int8.onnx",
    pooling="last",
    query_prefix="Instruct: Find the Bible verse that these words quote, paraphrase or ask for\nQuery:",
    end_token="<|endoftext|>",
)
PRESETS = {"minilm": MINILM, "qwen3": QWEN3}


def indexed_translation(library: Library) -> Translation:
    """The built-in modern text, which models understand best. Imports never change it."""
    return library.translations[:2][-1]

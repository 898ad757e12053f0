"""Whisper in Transformers form to CTranslate2's, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs.whisper_spec import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

TIMESTAMP_STEP_S = 0.02


def convert(source: Path, target: Path) -> None:
    """Write an int8 model into the empty folder `target`."""
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    with safe_open(source / "model.safetensors", "numpy") as file:
        weights = _Weights(file)
        _fill_encoder(spec.encoder, weights)
        _fill_decoder(spec.decoder, weights)

    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    tokens += [f"<|{i * TIMESTAMP_STEP_S:.2f}|>" for i in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads") or [
        (layer, head) for layer in range(layers // 2, layers) for head in range(heads)
    ]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Weights:
    def __init__(self, file: Any) -> None:
        self._file = file

    def __getitem__(self, name: str) -> np.ndarray:
        return np.asarray(self._file.get_tensor(f"model.{name}"), np.float32)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several projections fuse into one. Whisper's keys have no bias."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def attention(self, spec: Any, name: str, fused: tuple[str, ...]) -> None:
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(spec.linear, fused, strict=False):
            self.linear(linear, *(f"{name}.{part}_proj" for part in parts))
        self.linear(spec.linear[-1], f"{name}.out_proj")

    def stack(self, spec: Any, side: str) -> None:
        """What the encoder and the decoder have in common."""
        spec.position_encodings.encodings = self[f"{side}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            self.attention(layer.self_attention, f"{name}.self_attn", ("qkv",))
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")


def _fill_encoder(spec: Any, weights: _Weights) -> None:
    weights.stack(spec, "encoder")
    weights.linear(spec.conv1, "encoder.conv1")
    weights.linear(spec.conv2, "encoder.conv2")


def _fill_decoder(spec: Any, weights: _Weights) -> None:
    weights.stack(spec, "decoder")
    for number, layer in enumerate(spec.layer):
        weights.attention(layer.attention, f"decoder.layers.{number}.encoder_attn", ("q", "kv"))
    spec.embeddings.weight = spec.projection.weight = weights["decoder.embed_tokens.weight"]

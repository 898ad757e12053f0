"""Text to a unit vector, with any ONNX encoder or decoder."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from versecue.engine.downloads import fetch
from versecue.engine.meaning.model import Model
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.progress import Progress

Vector = NDArray[np.float32]

MOST_TOKENS = 192  # more than the longest verse with an instruction before it
MOST_CHARACTERS = 2000
TOKENIZER_FILE = "tokenizer.json"

_ELEMENT_TYPES = {"float": "float32", "double": "float64"}
_OUTPUTS = ("last_hidden_state", "token_embeddings", "sentence_embedding")


class Embedder:
    """One text at a time: a quantised model's answer depends on the rest of its batch, and on one thread
    a batch is little faster."""

    def __init__(self, model: Model, folder: Path) -> None:
        self.model = model
        options = onnxruntime.SessionOptions()
        # Speech recognition needs the other cores. One thread also means no pool that spins while idle.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(MOST_TOKENS)
            self._end = self._tokenizer.token_to_id(model.end_token)
            self._session = onnxruntime.InferenceSession(
                folder / model.file, options, ["CPUExecutionProvider"]
            )
            self._inputs = self._session.get_inputs()
            outputs = [output.name for output in self._session.get_outputs()]
            self._output = next((name for name in _OUTPUTS if name in outputs), outputs[0])
            self.dimensions = len(self._embed("Amen."))
        except Exception as error:  # neither library's errors have a common base
            raise Misconfigured(
                f"{model.file} and {TOKENIZER_FILE} in {folder} are not a usable embedding model ({error}).",
                "Check semantic.model and semantic.file.",
            ) from error
        self.digest = _digest(model, folder)

    @classmethod
    def load(cls, model: Model, progress: Progress) -> "Embedder":
        if (folder := Path(model.source).expanduser()).is_dir():
            return cls(model, folder)
        files = [TOKENIZER_FILE, model.file]
        folder = fetch(model.source, files, progress)
        try:
            return cls(model, folder)
        except Misconfigured:  # our copy may have been damaged since it came
            try:
                for name in files:
                    (folder / name).unlink(missing_ok=True)
            except OSError as error:
                raise Unavailable(f"The model in {folder} is damaged.", "Delete that folder.") from error
            return cls(model, fetch(model.source, files, progress))

    def query(self, text: str) -> Vector:
        return self._embed(self.model.query_prefix + text)

    def verse(self, text: str) -> Vector:
        return self._embed(self.model.verse_prefix + text)

    def _embed(self, text: str) -> Vector:
        ids = self._tokenizer.encode(text[:MOST_CHARACTERS].encode(errors="ignore").decode()).ids
        if self._end is not None and ids[-1:] != [self._end]:
            ids.append(self._end)
        feed = {declared.name: _value(declared, ids or [0]) for declared in self._inputs}
        states = self._session.run([self._output], feed)[0][0].astype(np.float32)
        if states.ndim == 2:  # otherwise the graph has pooled them itself
            states = states[-1] if self.model.pooling == "last" else states.mean(axis=0)
        vector: Vector = states / max(float(np.linalg.norm(states)), 1e-9)
        return vector


def _value(declared: Any, ids: list[int]) -> NDArray[Any]:
    element = declared.type.removeprefix("tensor(").removesuffix(")")
    dtype = np.dtype(_ELEMENT_TYPES.get(element, element))
    match declared.name:
        case "input_ids":
            return np.array([ids], dtype)
        case "attention_mask":
            return np.ones((1, len(ids)), dtype)
        case "position_ids":
            return np.arange(len(ids), dtype=dtype)[np.newaxis]
        case "token_type_ids":
            return np.zeros((1, len(ids)), dtype)
    # A decoder's cache of earlier tokens, and flags about it: a batch of one, with no past.
    shape = [size if isinstance(size, int) else int(axis == 0) for axis, size in enumerate(declared.shape)]
    return np.zeros(shape, dtype)


def _digest(model: Model, folder: Path) -> str:
    """Covers everything that decides a verse's vector."""
    digest = hashlib.sha256(repr((model.pooling, model.verse_prefix, model.end_token, MOST_TOKENS)).encode())
    graph = folder / model.file
    for path in (folder / TOKENIZER_FILE, graph, *sorted(graph.parent.glob(f"{graph.name}[._]data*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()

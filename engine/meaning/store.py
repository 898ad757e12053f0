"""Texts' vectors on disk: one record for each, in their order.

A record's checksum covers its vector and the text it was made from. Missing, damaged and out-of-date
records are therefore one case, and a build needs no bookkeeping to resume. Processes that build at once
write the same bytes to the same places, so they need no lock.
"""

import os
import random
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from versecue.engine.atomic import replacing
from versecue.engine.meaning.embedder import Embedder
from versecue.engine.problems import Unavailable
from versecue.engine.progress import Progress

FORMAT = 1
REPORT_EVERY = 32
CHECKSUM_BYTES = 4

Records = NDArray[np.void]


def load_records(
    embedder: Embedder, texts: Sequence[str], text_digest: str, folder: Path, what: str, progress: Progress
) -> Records:
    """Complete and mapped from disk. `vector * scale` is a unit vector, or zero where there is no text."""
    layout = np.dtype([("checksum", "<u4"), ("scale", "<f4"), ("vector", "i1", embedder.dimensions)])
    path = folder / f"v{FORMAT}-{embedder.digest[:16]}-{text_digest[:16]}.vectors"
    try:
        _allot(path, layout.itemsize * len(texts))
        records = np.asarray(np.memmap(path, layout, "r"))
        if wanted := [row for row, text in enumerate(texts) if not _is_sound(records[row], text)]:
            report = partial(progress, f"Indexing the {what} by meaning")
            _build(path, records, wanted, texts, embedder, report)
    except OSError as error:
        raise Unavailable(
            f"The index of meanings could not be saved in {path.parent}: {error.strerror}.",
            "Free some disk space, or make that folder writable.",
        ) from error
    return records


def _allot(path: Path, size: int) -> None:
    """A file is replaced and never cut short, because another process may have it mapped."""
    if path.exists() and path.stat().st_size == size:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / ".lock"):
        if path.exists() and path.stat().st_size == size:
            return
        # Most of the same model's records for an earlier edition of the text are still good.
        relatives = path.parent.glob(f"{path.name.rpartition('-')[0]}-*.vectors")
        newest = max(relatives, key=lambda relative: relative.stat().st_mtime, default=None)
        with replacing(path) as file:
            file.write((newest.read_bytes()[:size] if newest else b"").ljust(size, b"\0"))


def _build(
    path: Path,
    records: Records,
    wanted: list[int],
    texts: Sequence[str],
    embedder: Embedder,
    report: Callable[[int, int], None],
) -> None:
    start = random.randrange(len(wanted))  # so that two builders share the work instead of doubling it
    total = sum(map(bool, texts))
    done = total - sum(bool(texts[row]) for row in wanted)
    with path.open("r+b") as file:
        for row in wanted[start:] + wanted[:start]:
            if not _is_sound(records[row], texts[row]):
                os.pwrite(file.fileno(), _record(embedder, texts[row]), row * records.itemsize)
            if texts[row] and ((done := done + 1) % REPORT_EVERY == 0 or done == total):
                report(done, total)


def _record(embedder: Embedder, text: str) -> bytes:
    if not text:
        return bytes(CHECKSUM_BYTES + 4 + embedder.dimensions)
    vector = embedder.verse(text)
    steps = np.rint(vector * (127 / max(float(np.abs(vector).max()), 1e-9)))
    scale = np.array(1 / max(float(np.linalg.norm(steps)), 1.0), "<f4")
    body: bytes = scale.tobytes() + steps.astype(np.int8).tobytes()
    return _checksum(body, text) + body


def _is_sound(record: np.void, text: str) -> bool:
    data = record.tobytes()
    if not text:
        return data.count(0) == len(data)
    return data[:CHECKSUM_BYTES] == _checksum(data[CHECKSUM_BYTES:], text)


def _checksum(body: bytes, text: str) -> bytes:
    return zlib.crc32(text.encode(), zlib.crc32(body)).to_bytes(CHECKSUM_BYTES, "little")

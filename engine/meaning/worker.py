"""The process that owns the embedder, so that it can neither hold the daemon's interpreter nor crash it."""

import contextlib
import os
from concurrent.futures import ThreadPoolExecutor

from versecue.engine.child import Parent
from versecue.engine.meaning.index import MeaningIndex
from versecue.engine.problems import Problem

ANSWERING_NICENESS = 5
BUILDING_NICENESS = 19


def main() -> None:
    """Sends (what, done, total) until None says that it is ready; then answers each (text, top)."""
    parent = Parent()
    _yield_processor(ANSWERING_NICENESS)
    try:
        index = _build(parent)
    except Problem as problem:
        return parent.send(problem)
    parent.send(None)
    while True:
        parent.send(index.likeness(*parent.receive()))


def _build(parent: Parent) -> MeaningIndex:
    model, texts, digest, cache = parent.receive()
    # Priority cannot be taken back, but on Linux it belongs to the thread.
    with ThreadPoolExecutor(1, initializer=_yield_processor, initargs=(BUILDING_NICENESS,)) as builder:
        return builder.submit(
            MeaningIndex.build, model, texts, digest, cache, lambda *progress: parent.send(progress)
        ).result()


def _yield_processor(niceness: int) -> None:
    with contextlib.suppress(OSError):
        os.nice(niceness)


if __name__ == "__main__":
    main()

"""The process that owns the embedder, so that it can neither hold the daemon's interpreter nor crash it.

One JSON value a line. In: the job, then `[text, top]`. Out: `["progress", what, done, total]` until
`["ready"]` or `["problem", lasting, cause, cure]`, then `[[verse index, cosine], ...]` for each question.
"""

import contextlib
import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from versecue.engine.meaning.index import MeaningIndex
from versecue.engine.meaning.model import Model
from versecue.engine.problems import Misconfigured, Problem

ANSWERING_NICENESS = 5
BUILDING_NICENESS = 19


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the daemon hears Ctrl-C too, and ends this process
    _yield_processor(ANSWERING_NICENESS)
    if not (line := sys.stdin.readline()):
        return
    job = json.loads(line)
    # Priority cannot be taken back, but on Linux it belongs to the thread.
    with ThreadPoolExecutor(1, initializer=_yield_processor, initargs=(BUILDING_NICENESS,)) as builder:
        building = builder.submit(
            MeaningIndex.build,
            Model(**job["model"]),
            job["texts"],
            job["digest"],
            Path(job["cache"]),
            lambda what, done, total: _send(["progress", what, done, total]),
        )
    del job, line
    try:
        index = building.result()
    except Problem as problem:
        return _send(["problem", isinstance(problem, Misconfigured), problem.cause, problem.cure])
    _send(["ready"])
    for question in sys.stdin:
        _send([[ref.index, cosine] for ref, cosine in index.nearest(*json.loads(question))])


def _yield_processor(niceness: int) -> None:
    with contextlib.suppress(OSError):
        os.nice(niceness)


def _send(message: object) -> None:
    try:
        print(json.dumps(message), flush=True)
    except BrokenPipeError:  # the daemon was killed; what is built so far is on disk
        os._exit(0)


if __name__ == "__main__":
    main()

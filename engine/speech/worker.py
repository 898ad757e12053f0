"""The recogniser as a process of its own, so that a crash or a hang in it can be ended."""

import ctypes
import time

from versecue.engine.child import Parent
from versecue.engine.problems import Problem
from versecue.engine.speech.models import load_model
from versecue.engine.speech.threads import Governor


def main() -> None:
    """Sends (what, done, total) until None says that it is ready; then answers each sound with its steps."""
    parent = Parent()
    settings, cache = parent.receive()
    try:
        whisper = load_model(settings, cache, lambda *progress: parent.send(progress))
    except Problem as problem:
        return parent.send(problem)
    from versecue.engine.speech.stream import Stream

    stream, governor = Stream(whisper), Governor(whisper.threads)
    give_back_memory = getattr(ctypes.CDLL(None), "malloc_trim", lambda _: 0)
    parent.send(None)
    while True:
        sound, expectation, broke_off = parent.receive()
        began, began_cpu = time.monotonic(), time.process_time()
        steps = stream.feed(sound, expectation)
        parent.send(([*steps, stream.finish()] if broke_off else steps, stream.idle))
        if any(heard.pause for heard in steps):
            give_back_memory(0)  # or glibc keeps what the longest window took, some 50 MB
        if not (settings.threads or whisper.cuda):
            now = time.monotonic()
            governor.worked(now, now - began, time.process_time() - began_cpu)
            whisper.use_threads(governor.threads)


if __name__ == "__main__":
    main()

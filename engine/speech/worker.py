"""The recogniser as a process of its own, so that a crash or a hang in it can be ended."""

from versecue.engine.child import Parent
from versecue.engine.problems import Problem
from versecue.engine.speech.models import load_model


def main() -> None:
    """Sends (what, done, total) until None says that it is ready; then answers each sound with its steps."""
    parent = Parent()
    settings, cache = parent.receive()
    try:
        whisper = load_model(settings, cache, lambda *progress: parent.send(progress))
    except Problem as problem:
        return parent.send(problem)
    from versecue.engine.speech.stream import Stream

    stream = Stream(whisper)
    parent.send(None)
    while True:
        sound, expectation, broke_off = parent.receive()
        steps = stream.feed(sound, expectation)
        parent.send([*steps, stream.finish()] if broke_off else steps)


if __name__ == "__main__":
    main()

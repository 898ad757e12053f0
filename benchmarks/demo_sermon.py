"""Makes the sermon that `versecue run --demo` plays: `uv run python -m benchmarks.demo_sermon`."""

import numpy as np

from benchmarks.voices import save, say
from versecue.daemon.listening import demo_file
from versecue.engine.speech.sound import silence

# Each sentence, and the pause after it: a reference, a reading, a quotation, and a last reference.
SERMON = (
    ("Good morning. Please turn with me to John chapter three, verse sixteen.", 1.0),
    (
        "For God so loved the world, that he gave his only begotten Son, that whosoever believeth in him "
        "should not perish, but have everlasting life.",
        0.7,
    ),
    (
        "For God sent not his Son into the world to condemn the world; but that the world through him "
        "might be saved.",
        1.2,
    ),
    ("That love does not leave us when the week is hard. David knew it, and he said,", 0.4),
    ("The Lord is my shepherd; I shall not want.", 1.5),
    ("So take one promise home with you. Look at Romans chapter eight, verse twenty eight.", 0.8),
    ("And we know that all things work together for good to them that love God.", 1.0),
)

if __name__ == "__main__":
    pieces = [piece for text, pause_s in SERMON for piece in (say(text, "john", 1.05), silence(pause_s))]
    save(np.concatenate([silence(0.5), *pieces]), demo_file())

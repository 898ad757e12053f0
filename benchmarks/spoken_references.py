"""A recording of random references, with a .json beside it that says when each one ends."""

import json
import random
from pathlib import Path

import numpy as np

from benchmarks.voices import VOICES, save, say
from versecue.engine.bible.books import BOOKS
from versecue.engine.bible.reference import Ref
from versecue.engine.detection.language import table
from versecue.engine.speech.sound import RATE, silence

OPENINGS = (
    "Turn with me to",
    "Our reading is from",
    "Look at",
    "We find it in",
    "Please open your Bibles to",
    "Now listen to",
    "It is written in",
)
FORMS = ("{} chapter {} verse {}", "{} {} verse {}", "{} {}, {}", "{} {} {}")
SEQUELS = (
    "and we will stay there for a little while this morning.",
    "because it answers the question that we began with.",
    "which my grandmother knew by heart and often told me.",
    "to see what all of this might mean for us on Monday.",
)


def make(path: Path, count: int, seed: int) -> None:
    """No book comes twice until all have come. The voice goes on after each reference."""
    chance = random.Random(seed)
    books = chance.sample(BOOKS, len(BOOKS))
    pieces, labels = [silence(1)], []
    for number in range(count):
        book = books[number % len(books)]
        chapter = chance.randint(1, book.chapters)
        ref = Ref(book, chapter, chance.randint(1, book.verse_counts[chapter - 1]))
        said = chance.choice(FORMS).format(_spoken_name(ref), _spelt(ref.chapter), _spelt(ref.verse))
        manner = chance.choice(list(VOICES)), chance.uniform(0.9, 1.15), chance.uniform(0.92, 1.08)
        start = sum(map(len, pieces)) / RATE
        reference = say(f"{chance.choice(OPENINGS)} {said},", *manner)
        reference = reference[: np.flatnonzero(abs(reference) > 0.01)[-1]]
        pieces += [
            reference,
            silence(chance.uniform(0.05, 0.3)),
            say(chance.choice(SEQUELS), *manner),
            silence(0.8),
        ]
        labels.append({"ref": str(ref), "said": said, "start": start, "end": start + len(reference) / RATE})
    save(np.concatenate(pieces), path)
    path.with_suffix(".json").write_text(json.dumps(labels, indent=1))


def _spoken_name(ref: Ref) -> str:
    name = ref.label.rsplit(" ", 1)[0]
    return f"{('First', 'Second', 'Third')[int(name[0]) - 1]}{name[1:]}" if name[0].isdigit() else name


def _spelt(number: int) -> str:
    ones, tens = (table("numbers")[kind].split() for kind in ("ones", "tens"))
    if number >= 100:
        return f"one hundred and {_spelt(number - 100)}" if number > 100 else "one hundred"
    if number < 20:
        return str(ones[number - 1])
    return f"{tens[number // 10 - 2]} {ones[number % 10 - 1] if number % 10 else ''}".strip()

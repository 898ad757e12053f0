import hashlib

import pytest

from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.bible.translation import Translation

FEW_VERSES = {
    "Gen.1.1": "In the beginning God created the heavens and the earth.",
    "Ps.23.1": "The Lord is my shepherd; I will lack nothing.",
    "John.11.35": "Jesus wept.",
    "John.15.13": "Greater love has no one than this, that someone lays down his life for his friends.",
    "1Pet.5.7": "Casting all your worries on him, because he cares for you.",
}


@pytest.fixture(scope="session")
def small_library():
    """Makes a library of a few verses, which is indexed in a moment."""

    def small_library(changes=()):
        texts = [""] * VERSE_COUNT
        for osis, text in (FEW_VERSES | dict(changes)).items():
            texts[Ref.from_osis(osis).index] = text
        digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()
        return Library((Translation("KJV", "A few verses", "en", "", digest, texts),))

    return small_library

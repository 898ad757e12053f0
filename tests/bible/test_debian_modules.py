"""Debian's sword-text-kjv and sword-text-web."""

import os
import re
from pathlib import Path

import pytest

from versecue.engine.bible.reference import Ref

pytestmark = pytest.mark.rig


def module(pattern):
    if not (found := list(Path("/usr/share/sword/mods.d").glob(pattern))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs sword-text-kjv and sword-text-web")
    return found[0]


def test_our_king_james_is_debians_word_for_word(read, library):
    imported = read(module("engKJV*.conf"))
    assert (imported.translation.name, imported.renumbered, imported.left_out) == ("KJV", (), ())
    pairs = zip(library.get("KJV").texts, imported.translation.texts, strict=True)
    differing = [(ours, theirs) for ours, theirs in pairs if ours != theirs]
    # Debian's has some of the split words that we mend, and brackets round one word.
    assert [ours for ours, theirs in differing if ours.replace(" ", "") != re.sub(r"[] []", "", theirs)] == []
    assert [ours for ours, theirs in differing if len(ours) >= len(theirs)] == []
    assert len(differing) < 60


def test_the_world_english_bible_comes_in_clean(read):
    imported = read(module("engWEB*.conf"))
    web = imported.translation
    assert (web.name, web.language, web.copyright) == ("WEB", "en", "PUBLIC DOMAIN")
    assert "Tobit" in imported.left_out[0] and sum(map(bool, web.texts)) > 31_090
    assert [text for text in web.texts if re.search(r"[<>\\]|[a-z][A-Z]|[,.;:!?”][A-Za-z]", text)] == []
    for osis, text in {
        "Ps.23.1": "Yahweh is my shepherd; I shall lack nothing.",
        "Song.1.11": "We will make you earrings of gold, with studs of silver.",
        "Rev.22.21": "The grace of the Lord Jesus Christ be with all the saints. Amen.",
    }.items():
        assert web.text(Ref.from_osis(osis)) == text

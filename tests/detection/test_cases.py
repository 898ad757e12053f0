"""Short model-labelled cases of every kind. Paraphrases are left out: they need the whole index."""

import json
import re
from pathlib import Path

import pytest

from tests.support.service import Service

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).parent.glob("*cases.jsonl"))
    for line in path.read_text("utf-8").splitlines()
    if '"suggest"' not in line
]
MOVING = ("correction", "context", "reading")  # other verses rightly come first


def played(service, phrases):
    service.say(*phrases)
    service.finish()
    return service


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_right_verse_shows_and_no_other(service, case):
    wanted = [case["live"]] if isinstance(case["live"], str) else case["live"] or []
    played(service, case["say"])
    assert service.live in (wanted or [None])
    if case["kind"] not in MOVING:
        chapter_starts = [ref.rsplit(".", 1)[0] + ".1" for ref in wanted if len(case["say"]) > 1]
        assert set(service.shown) <= {*wanted, *chapter_starts}


@pytest.mark.parametrize("kind", ["direct", "range", "quotation"])
def test_capitals_without_punctuation_give_the_same_verse(library, concordance, kind):
    needs_its_comma = "Let's read first, John"
    for case in CASES:
        if case["kind"] == kind and needs_its_comma not in case["say"][0]:
            bare = [re.sub(r"[,.?!;](?=\s|$)", "", phrase).upper() for phrase in case["say"]]
            live = played(Service(library, concordance), bare).live
            assert live == case["live"] or (isinstance(case["live"], list) and live in case["live"]), bare

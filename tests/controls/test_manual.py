import re
from pathlib import Path

import pytest

from tests.controls.diagrams import MANUAL, redrawn
from tests.support.link import FakeLink
from versecue.daemon.settings import parse_settings
from versecue.integrations import companion
from versecue.integrations.midi.mapping import parse_mapping


def page(name):
    return MANUAL.with_name(name).read_text(encoding="utf-8")


def test_the_diagrams_are_true_to_the_profiles():
    assert page("midi.md") == redrawn(page("midi.md")), "run: uv run python -m tests.controls.diagrams"


@pytest.mark.parametrize("name", ["osc.md", "midi.md", "stream-deck.md"])
def test_the_examples_are_accepted(name):
    examples = re.findall(r"```toml\n(.*?)```", page(name), re.DOTALL)
    assert examples
    for example in examples:
        (parse_mapping if example.startswith("version") else parse_settings)(example, Path(name))


def test_the_recipe_names_exactly_the_variables_that_exist():
    named = set(re.findall(r"versecue_(\w+)", page("stream-deck.md")))
    assert named == {*companion.variables(FakeLink()), *(f"take_{place}" for place in companion.PLACES)}

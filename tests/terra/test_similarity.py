import json
import os
import subprocess
import sys
from dataclasses import asdict, astuple
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks import terra_literal
from benchmarks.terra import made_up_names, misspelt
from versecue.engine import terra
from versecue.engine.terra import METRICS, RULES, Memory, TerraError, canonical, plain

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text("utf-8"))

# Few letters, so that ties and repeated grams are common; a long prefix ties the bit metrics too.
TIED = st.builds(str.__add__, st.sampled_from(["", "sixteen bytes and "]), st.text("abAá !-", max_size=6))
TEXTS = TIED | st.text(st.characters(codec="utf-8"), max_size=20)
LETTERS = st.text("abA!áα", max_size=9)


@pytest.mark.parametrize("example", VECTORS["forms"])
def test_forms_match_the_worked_examples(example):
    assert (canonical(example["text"]), plain(example["text"])) == (example["canonical"], example["plain"])


@pytest.mark.parametrize("pair", VECTORS["pairs"])
def test_metrics_match_the_worked_examples_either_way_round(pair):
    for query, stored in [(pair["a"], pair["b"]), (pair["b"], pair["a"])]:
        (match,) = Memory.from_texts([stored]).query(query)
        assert {name: getattr(match, name) for name in METRICS} == {name: pair[name] for name in METRICS}


@pytest.mark.parametrize("example", VECTORS["queries"])
def test_rankings_match_the_worked_examples(example):
    memory = Memory(bytes.fromhex(VECTORS["memory"]["hex"]))
    assert [asdict(match) for match in memory.query(example["query"], example["rule"], 3)] == example["top"]


def test_the_default_rule_is_simple():
    memory = Memory.from_texts(["Philippians", "Galatians"])
    assert memory.query("Filipians")[0].text == "Galatians"
    assert memory.query("Filipians", rule="extended")[0].text == "Philippians"


@settings(derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.lists(TEXTS, max_size=40), TEXTS, st.sampled_from(RULES), st.integers(1, 12), st.integers(1, 40))
def test_the_fast_path_equals_the_formulas_in_any_order(texts, query, rule, top, shard_size):
    kept = sorted({text.strip() for text in texts if text.strip()[:1] not in ("", "#", "/")})
    expected = terra_literal.rank(query, kept, rule, top)
    # Tiny shards and samples make a short list take every pruning and merging path.
    with patch.object(terra.memory, "SHARD_SIZE", shard_size), patch.object(terra.shard, "SAMPLE", 2):
        for order in kept, kept[::-1], kept[1::2] + kept[::2]:
            assert [astuple(match) for match in Memory.from_texts(order).query(query, rule, top)] == expected


@settings(derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck))
@given(LETTERS, st.lists(LETTERS, min_size=1), LETTERS)
def test_the_ceiling_that_prunes_is_never_under_the_real_score(shared_start, texts, query):
    edits = terra.edits.Edits([shared_start + text for text in texts])
    assert (edits.ceilings(query) >= edits.similarity(query, list(range(len(texts))))).all()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("prefix", "which"), [("", -1), ("Hymns Ancient and Modern ", 0)])
def test_a_large_memory_equals_the_formulas(rule, prefix, which):
    names = made_up_names(terra.memory.SHARD_SIZE + 500, prefix)
    query = misspelt(names)[which]
    matches = Memory.from_texts(names).query(query, rule, 25)
    assert [astuple(match) for match in matches] == terra_literal.rank(query, names, rule, 25)


def test_texts_with_equal_scores_are_in_code_point_order():
    matches = Memory.from_texts(["job", "Jób", "JOB", "Job"]).query("job", top=3)
    assert [match.text for match in matches] == ["JOB", "Job", "Jób"]


def test_the_hash_seed_changes_nothing_and_nothing_else_of_ours_is_imported():
    program = """
import sys
from versecue.engine.terra import Memory
memory = Memory.from_texts({"banana", "Banana", "bandana", "BANANA!", "nab", "an"})
print(memory.query("banan", "extended"), memory.query("banan"))
print([name for name in sys.modules if name.startswith("versecue.") and ".terra" not in name])
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert first.splitlines()[-1] == b"['versecue.engine']"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Jo\ud800b"], "not valid Unicode"),
        (["a" * 1001], "longer than 1000"),
        (["Job", "fuzzy"], "not a rule"),
        (["Job", "simple", 0], "at least 1"),
    ],
)
def test_a_bad_query_is_refused(arguments, cause):
    with pytest.raises(TerraError, match=cause):
        Memory.from_texts(["Job"]).query(*arguments)

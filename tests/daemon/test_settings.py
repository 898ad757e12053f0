import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from versecue.daemon import registry
from versecue.daemon.settings import Sections, load_settings, manual, parse_settings
from versecue.daemon.settings.pasted import as_plain_toml
from versecue.engine.problems import Problem

ROOT = Path(__file__).parents[2]
PATH = Path("/church/config.toml")
SAMPLE = '# Église\n[audio]\ndevice = "Table de mixage é"\nchannels = [7]\n\n[obs]\npassword = "hunter2"\n'


def refusal(text):
    with pytest.raises(Problem) as caught:
        parse_settings(text, PATH)
    assert str(caught.value).startswith(f"{PATH}: ")
    return str(caught.value)


def test_no_file_means_the_defaults_with_osc_and_midi_on(tmp_path):
    found = load_settings(tmp_path / "config.toml")
    assert (found.http.port, found.detection.threshold) == (8080, 0.8)
    assert set(found.integrations) == {"osc", "midi"}


def test_a_table_switches_an_integration_on_and_enabled_switches_it_off():
    found = parse_settings("[obs]\n[vmix]\nenabled = false\n[midi]\nenabled = false", PATH)
    assert set(found.integrations) == {"osc", "obs"}


def test_several_outputs_of_a_kind_keep_their_places():
    found = parse_settings("[[obs]]\nport = 1\n[[obs]]\nenabled = false\n[[obs]]\nport = 3", PATH)
    assert {name: each.port for name, each in found.integrations.items() if "obs" in name} == {
        "obs": 1,
        "obs.3": 3,
    }


def test_relative_paths_count_from_the_settings_file():
    text = 'text_files.folder = "slides"\nnotes.folder = "sermons"\nterra.memories.songs = "songs.terra"'
    found = parse_settings(text, PATH)
    assert found.notes.folder == Path("/church/sermons")
    assert found.terra.memories == {"songs": Path("/church/songs.terra")}
    assert found.integrations["text_files"].folder == Path("/church/slides")


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n"), ("utf-8", "\r")]
)
def test_the_file_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    path = tmp_path / "config.toml"
    path.write_bytes(SAMPLE.replace("\n", ending).encode(encoding))
    assert load_settings(path) == parse_settings(SAMPLE, path)


@pytest.mark.parametrize(
    "pasted",
    [
        f"```toml\n{SAMPLE}```\n",
        SAMPLE.replace(" = ", "\u00a0=\u00a0").replace("[obs]", "\u00a0\u200b[obs]"),
        re.sub(r'"(.*)"', r"“\1”", SAMPLE),
        re.sub(r'"(.*)"', r'“\1"', SAMPLE),
    ],
    ids=["code fence", "invisible spaces", "smart quotes", "one smart quote"],
)
def test_a_file_that_was_pasted_or_typed_in_a_word_processor_reads_the_same(tmp_path, pasted):
    path = tmp_path / "config.toml"
    path.write_text(pasted, "utf-8")
    assert load_settings(path) == parse_settings(SAMPLE, path)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*"“”\"'\\#\n\u00a0a", "\n```\n"])).map("".join))
def test_valid_toml_is_never_mended(inside):
    for quote in ('"', "'", '"""', "'''"):
        text = f'a = {quote}{inside}{quote} # “b”\u00a0\nc = "“d”\u00a0"'
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads(text)
            assert as_plain_toml(text) == text


def test_a_keyword_may_be_in_any_case():
    text = '[detection]\nmode = "Assist"\n[[webhook]]\nurl = "http://127.0.0.1/"\nmethod = "put"'
    found = parse_settings(text, PATH)
    assert (found.detection.mode, found.integrations["webhook"].method) == ("assist", "PUT")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[obs]\nprot = 4455", "obs.prot is not a setting. Did you mean obs.port?"),
        ("[OBS]", "OBS is not a setting. Did you mean obs?"),
        ("[detection]\ntreshold = 1", "Did you mean detection.threshold?"),
        ("threshold = 0.9", "Did you mean detection.threshold?"),
        ("[display]\nthreshold = 0.9", "Did you mean detection.threshold?"),
        ("[obs]\nenable = true", "Did you mean obs.enabled?"),
        ("[http]\nzzz = 1", "use one of host, port"),
        ("[detection]\nthreshold = 80", "detection.threshold should be less than or equal to 1."),
        ("[detection]\nthreshold = nan", "detection.threshold should be a finite number."),
        ('[detection]\nmode = "manual"', "detection.mode should be 'auto' or 'assist'."),
        ('[http]\nport = "eighty"', "http.port should be a whole number."),
        ("[audio]\nchannels = [1, 0]", "audio.channels[2] should be greater than or equal to 1."),
        ("obs = 3", "obs should be a table"),
        ('[obs]\nenabled = "no"', "obs.enabled should be true or false."),
        ("[text_files]", "text_files.folder is missing."),
        ("[[obs]]\n[[obs]]\nprot = 1", "obs[2].prot is not a setting. Did you mean obs[2].port?"),
        ('[[osc.map]]\naddress = "/a"\ncommand = "clear"\nvaleu = 1', "Did you mean osc.map[1].value?"),
        ('[schedule]\ntimes = ["Sunday morning"]', 'like "Sun 09:00-12:30".'),
        ("a = 1\nb = 1\nc = 1\nd = 1\ne = 1", "There are 2 more mistakes."),
        ("version = 2", "Upgrade VerseCue"),
        ("[audio]\n\ndevice = ‘Desk’", "line 3 is not valid TOML (Invalid value). Use straight quotes"),
        ('[notes]\nfolder = "C:\\Users"', "single quotes"),
        ("[detection]\nreading = False", "in lower case"),
        ("[detection]\nthreshold = 0,8", "with a point"),
        ('[audio]\ndevice = "De', "line 2 is not valid TOML"),
        ("[obs]\n[http]\n[obs]", "line 3"),
        ("a = " + "[" * 5000, "too deeply nested"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_by_key_or_line_with_its_cure(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize("line", ["password = 8675309", 'pasword = "8675309"', "password = x8675309"])
def test_a_message_never_repeats_a_password(line):
    assert "8675309" not in refusal(f"[obs]\n{line}")


MODELS = {name: field.annotation for name, field in Sections.model_fields.items()}
MODELS |= {name: registry.load(name).Config for name in registry.NAMES}
KEYS = [(table, key) for table, model in MODELS.items() for key in model.model_fields]
VALUES = [
    '""',
    '"x"',
    '"\\u0000"',
    "-1",
    "1e999",
    "true",
    "[]",
    "[[]]",
    '["", 1]',
    "{}",
    "[{a = 1}]",
    "2026-01-01",
]


@pytest.mark.parametrize("value", VALUES)
def test_any_value_for_any_setting_is_taken_or_refused_by_name(value):
    for table, key in KEYS:
        try:
            parse_settings(f"[{table}]\n{key} = {value}", PATH)
        except Problem as problem:
            assert f"{PATH}: {table}" in problem.cause


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, len(SAMPLE)))
def test_a_half_written_file_is_taken_or_refused(length):
    try:
        assert parse_settings(SAMPLE[:length], PATH).http.port == 8080
    except Problem as problem:
        assert "line" in problem.cause


def test_the_template_and_the_reference_are_up_to_date():
    """If not, run `python -m versecue.daemon.settings.manual`."""
    page = (ROOT / manual.REFERENCE).read_text()
    assert page == manual.reference(page)
    assert (ROOT / manual.TEMPLATE).read_text() == manual.default_toml()


def test_the_template_changes_nothing_until_it_is_edited():
    assert parse_settings(manual.default_toml(), PATH) == parse_settings("", PATH)


def test_every_table_of_the_template_is_valid_once_its_defaults_are_uncommented():
    template = re.sub(r"(?m)^.*(For example:|Unset by default\.)\n.*\n", "", manual.default_toml())
    found = parse_settings(re.sub(r"(?m)^# ", "", template), PATH)
    assert set(found.integrations) == set(registry.NAMES)
    assert found.detection == Sections().detection


def test_every_setting_is_described():
    assert [(table, key) for table, key in KEYS if not MODELS[table].model_fields[key].description] == []

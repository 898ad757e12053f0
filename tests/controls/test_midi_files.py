import pytest

from versecue.engine.commands import Command
from versecue.engine.problems import Problem
from versecue.integrations.midi.learning import Draft, control_for, file_name, read_lesson
from versecue.integrations.midi.mapping import Control, read_mapping
from versecue.integrations.midi.shelf import Shelf
from versecue.integrations.midi.signals import read_signal

HEAD = 'version = 1\nports = ["Piano"]\n'
PIANO = HEAD + '# Mine\n[[controls]]\nnote = 60\ncommand = "theme"\nvalue = "Fête"\n'


def gesture(*messages):
    return [read_signal(bytes.fromhex(text)) for text in messages]


@pytest.mark.parametrize(
    ("port", "profile"),
    [
        ("Launchpad Mini MK3:Launchpad Mini MK3 LPMiniMK3 MI 20:1", "launchpad-mini-mk3"),
        ("Launchpad Mini MK3:Launchpad Mini MK3 LPMiniMK3 DA 20:0", None),
        ("Launchpad Mini MK3 LPMiniMK3 MIDI Out", "launchpad-mini-mk3"),
        ("Launchpad Mini MK3 LPMiniMK3 DAW Out", None),
        ("MIDIIN2 (LPMiniMK3 MIDI) 1", "launchpad-mini-mk3"),
        ("APC MINI:APC MINI MIDI 1 24:0", "apc-mini"),
        ("APC mini mk2 Control", "apc-mini-mk2"),
        ("APC mini mk2 Notes", None),
        ("nanoKONTROL2 SLIDER/KNOB", "nanokontrol2"),
        ("X-TOUCH MINI", "x-touch-mini"),
        ("Midi Through:Midi Through Port-0 14:0", None),
    ],
)
def test_a_port_gets_its_profile_by_name(tmp_path, port, profile):
    assert Shelf(tmp_path, {}).name_for(port) == profile


def test_settings_outrank_the_users_files_which_outrank_the_built_in_ones(tmp_path):
    (tmp_path / "z.toml").write_text('version = 1\nports = ["apc"]')
    shelf = Shelf(tmp_path, {"x-touch": "off", "mk2": "nanokontrol2", "other": "typo"})
    assert [shelf.name_for(port) for port in ("APC MINI", "X-TOUCH MINI", "APC mk2")] == [
        "z",
        None,
        "nanokontrol2",
    ]
    assert "called typo" in shelf.problems[0].cause


def test_a_file_spoilt_during_a_service_keeps_its_last_good_form(tmp_path):
    (path := tmp_path / "piano.toml").write_text(PIANO)
    shelf = Shelf(tmp_path, {})
    path.write_text(PIANO + "oops")
    shelf.refresh()
    assert (shelf.name_for("Piano"), len(shelf.problems)) == ("piano", 1)
    path.unlink()
    shelf.refresh()
    assert (shelf.name_for("Piano"), shelf.problems) == (None, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (path := tmp_path / "piano.toml").write_text(PIANO, encoding=encoding, newline="\r\n")
    assert read_mapping(path).controls == (Control(note=60, command="theme", value="Fête"),)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "version = 1"),
        ("version = 2", "upgrade"),
        ("version = 1", "mistake in ports"),
        (HEAD + "controls = [", "not valid TOML"),
        (HEAD + "x = " + "[" * 5000, "not valid TOML"),
        (HEAD + 'on_connect = ["F0 01"]', "hexadecimal"),
        (HEAD + 'controls = [{ note = 1, command = "nxt" }]', "control 1 command. 'nxt' is not a command"),
        (HEAD + 'controls = [{ note = 128, command = "next" }]', "control 1 note.*127"),
        (HEAD + 'controls = [{ note = 1, chanel = 2, command = "next" }]', "Did you mean channel"),
        (HEAD + 'controls = [{ note = 1, cc = 1, command = "next" }]', "exactly one"),
        (HEAD + 'controls = [{ note = 1, command = "goto" }]', "Give it a reference"),
        (HEAD + 'controls = [{ note = 1, command = "confidence" }]', "needs a value"),
        (HEAD + 'controls = [{ note = 1, command = "confidence", value = nan }]', "control 1"),
        (HEAD + 'controls = [{ cc = 1, command = "clear", encoder = "offset" }]', "An encoder"),
        (HEAD + 'controls = [{ note = 1, command = "next", light = "red" }]', r"\[lights.red\]"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named(tmp_path, text, words):
    (path := tmp_path / "bad.toml").write_text(text)
    with pytest.raises(Problem, match=f"bad.toml.*{words}"):
        read_mapping(path)


@pytest.mark.parametrize(
    ("lesson", "messages", "fields"),
    [
        ("take=2", ["92 00 7F", "82 00 00"], {"note": 0, "channel": 3, "value": 2}),
        ("hold", ["B0 05 7F", "B0 05 00"], {"cc": 5}),
        ("reset", ["90 05 7F"], {"note": 5, "long_press": True}),
        ("goto=Psalm 23", ["C0 04"], {"program": 4, "value": "Psalm 23"}),
        ("clear", ["F0 7F 01 02 01 01 37 2E 35 F7"], {"msc": "go", "cue": "7.5", "device": 1}),
        ("confidence", ["B0 07 42", "B0 07 41", "B0 07 40"], {"cc": 7}),
        ("opacity", ["E8 00 01", "E8 00 02", "E8 00 03"], {"bend": True, "channel": 9}),
        ("next_verse", ["B0 10 7F"] * 3, {"cc": 16, "encoder": "twos-complement"}),
        (
            "confidence",
            ["B0 10 41"] * 3,
            {"cc": 16, "encoder": "sign-bit", "command": "confidence_step", "value": 0.01},
        ),
    ],
)
def test_a_gesture_is_recognised(lesson, messages, fields):
    expected = Control(**{"command": lesson.partition("=")[0], **fields})
    assert control_for(read_lesson(lesson), gesture(*messages), lights=False) == expected


@pytest.mark.parametrize(
    ("name", "messages"),
    [("confidence", ["B0 05 7F", "B0 05 00"]), ("clear", ["B0 07 01", "B0 07 02", "B0 07 03"])],
)
def test_the_wrong_kind_of_control_is_not_learnt(name, messages):
    with pytest.raises(Problem):
        control_for(Command(name), gesture(*messages), lights=False)


def test_learning_adds_to_a_file_and_keeps_its_comments(tmp_path):
    (path := tmp_path / "piano.toml").write_text(PIANO)
    Draft(path, "Piano 1", path).teach(Control(note=61, command="next", light="button"), *gesture("90 3D 7F"))
    assert [control.command for control in read_mapping(path).controls] == ["theme", "next"]
    assert "# Mine" in path.read_text()


def test_learning_on_a_known_pad_changes_only_that_button(tmp_path):
    shelf = Shelf(tmp_path, {})
    path = tmp_path / "apc-mini.toml"
    Draft(path, "APC MINI", shelf.paths["apc-mini"]).teach(
        Control(note=56, command="undo"), *gesture("90 38 7F")
    )
    *others, learnt = read_mapping(path).controls
    assert learnt == Control(note=56, command="undo", light="pad")
    assert tuple(others) == shelf.mappings["apc-mini"].controls[1:]


def test_a_ports_name_cannot_lead_out_of_the_folder():
    assert [file_name(port) for port in ("../My Pad:My Pad MIDI 1 20:0", "My Pad 3")] == ["my-pad.toml"] * 2

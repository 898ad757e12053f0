from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.link import slide
from tests.support.suggestions import queue_of
from versecue.engine.commands import COMMANDS, Command, Takes
from versecue.engine.state import State
from versecue.integrations.control.surface import Surface
from versecue.integrations.midi.mapping import Mapping
from versecue.integrations.midi.pad import Pad
from versecue.integrations.midi.shelf import Shelf
from versecue.integrations.midi.signals import read_signal

VALUES = {Takes.FRACTION: 0.5, Takes.STEP: 0.5, Takes.NAME: "x", Takes.REFERENCE: "x"}
FADER = {"cc": 7, "command": "confidence"}


class Direct:
    """A surface that does not thin faders, so that each step can be seen."""

    def __init__(self, link):
        self.link = link

    def level(self, name):
        return self.link.state.threshold

    def send(self, command):
        self.link.command(command)
        if command.name == "confidence":
            self.link.set(threshold=command.value)


def pad_with(link, *controls):
    return Pad(Mapping(version=1, ports=["x"], controls=controls), Direct(link))


def play(pad, link, *messages, t=0):
    link.commands.clear()
    for text in messages:
        if signal := read_signal(bytes.fromhex(text)):
            pad.hear(signal, t)
    return [(command.name, command.value) for command in link.commands]


@pytest.fixture(scope="module")
def profiles():
    return Shelf(Path("no-such-folder"), {}).mappings


def test_every_command_can_be_put_on_a_button(link):
    controls = [
        {"note": note, "command": name, "value": VALUES.get(spec.takes)}
        for note, (name, spec) in enumerate(COMMANDS.items())
    ]
    given = play(pad_with(link, *controls), link, *(f"90 {note:02X} 40" for note in range(len(controls))))
    assert [name for name, _ in given] == list(COMMANDS)


@pytest.mark.parametrize(
    ("trigger", "messages"),
    [
        ({"note": 0}, ["90 00 7F", "90 00 00"]),
        ({"note": 60}, ["90 3C 01", "80 3C 40"]),
        ({"cc": 41}, ["B0 29 7F", "B0 29 00"]),
        ({"program": 0}, ["C0 00", "C0 01"]),
        ({"note": 60, "channel": 11}, ["90 3C 7F", "9A 3C 7F", "BA 3C 7F"]),
    ],
)
def test_a_toggle_fires_once_for_a_press_and_release(link, trigger, messages):
    assert play(pad_with(link, {**trigger, "command": "hold"}), link, *messages) == [("hold", None)]


def test_a_long_press_is_not_fired_by_a_tap(link):
    pad = pad_with(link, {"note": 1, "command": "reset", "long_press": True})
    assert play(pad, link, "90 01 7F", "90 01 00") == []
    assert play(pad, link, "90 01 00", "90 01 7F", t=5) == []
    assert play(pad, link, "90 01 00", t=6.1) == [("reset", None)]


def test_a_fader_waits_until_it_meets_the_threshold(link):
    pad = pad_with(link, FADER)
    assert play(pad, link, "B0 07 00", "B0 07 20", "B0 07 50") == []
    assert play(pad, link, "B0 07 7F", "B0 07 00") == [("confidence", 1.0), ("confidence", 0.0)]
    link.set(threshold=0.9)  # another surface moved it
    assert play(pad, link, "B0 07 01", "B0 07 40") == []
    assert play(pad, link, "B0 07 72") == [("confidence", 0.8976)]


def test_a_narrow_fader_picks_up_an_outside_level_at_its_end(link):
    link.set(threshold=0.2)
    assert play(pad_with(link, FADER | {"to": (0.5, 1)}), link, "B0 07 40", "B0 07 00") == [
        ("confidence", 0.5)
    ]


@pytest.mark.parametrize(
    ("encoder", "right", "left"), [("sign-bit", 1, 67), ("twos-complement", 1, 125), ("offset", 65, 61)]
)
def test_an_encoder_turns_both_ways(link, encoder, right, left):
    knob = {"cc": 16, "encoder": encoder}
    turns = f"B0 10 {right:02X}", f"B0 10 {left:02X}"
    pad = pad_with(link, knob | {"command": "confidence_step", "value": 0.01})
    assert play(pad, link, *turns) == [("confidence_step", 0.01), ("confidence_step", -0.03)]
    pad = pad_with(link, knob | {"command": "next_verse"})
    assert play(pad, link, *turns) == [("next_verse", None), ("prev_verse", None)]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("7F 02 01 01 37 2E 35 00 32", [("clear", None)]),
        ("03 02 7F 01 37 2E 35 30 30 00 32 00 00", [("clear", None)]),  # 7.500, padded
        ("03 02 01 04 01 02 03 04 05 37 2E 35 00 32", [("clear", None)]),  # timed
        ("04 02 01 01 37 2E 35 00 32", []),  # another device
        ("7F 02 01 01 37 2E 35 00 31", []),  # another list
        ("7F 02 01 01 37 35 00 32", []),  # cue 75
        ("7F 02 01 02 37 2E 35 00 32", []),  # stop
        ("7F 02 01 07 0A", [("undo", None)]),
        ("7F 02 01 06 02 01 00 20", [("confidence", 0.25)]),
        ("7F 02 01 06 02", []),
        ("7F 02 01", []),
        ("7F 06 01 01", []),  # machine control
    ],
)
def test_show_control(link, data, expected):
    pad = pad_with(
        link,
        {"msc": "go", "cue": 7.5, "cue_list": 2, "device": 3, "command": "clear"},
        {"msc": "fire", "cue": "10", "command": "undo"},
        {"msc": "set", "cue": 130, "command": "confidence"},
    )
    assert play(pad, link, f"F0 7F {data} F7") == expected


@pytest.mark.parametrize(
    ("profile", "message", "command"),
    [
        ("launchpad-mini-mk3", "90 51 7F", ("take", 1)),
        ("apc-mini", "90 38 7F", ("take", 1)),
        ("apc-mini-mk2", "B0 30 66", ("confidence", 0.8031)),
        ("nanokontrol2", "B0 2A 7F", ("clear", None)),
        ("x-touch-mini", "B0 10 41", ("confidence_step", -0.01)),
        ("x-touch-mini", "E8 00 66", ("confidence", 0.8031)),
        ("x-touch-mini", "9A 08 7F", ("take", 1)),
    ],
)
def test_the_profiles_speak_their_devices_language(link, profiles, profile, message, command):
    assert play(Pad(profiles[profile], Direct(link)), link, message) == [command]


@pytest.mark.parametrize(
    ("profile", "change", "messages"),
    [
        ("launchpad-mini-mk3", {"queue": queue_of("John.3.16")}, ["90 51 09", "90 47 01"]),
        ("launchpad-mini-mk3", {"live": slide()}, ["90 57 15", "90 20 15"]),
        ("launchpad-mini-mk3", {"mode": "assist"}, ["90 15 01", "90 16 15"]),
        ("apc-mini", {"hold": True}, ["90 0b 03"]),
        ("apc-mini-mk2", {"hold": True}, ["96 0b 05"]),
        ("nanokontrol2", {"mode": "assist"}, ["b0 40 00"]),
        ("x-touch-mini", {"on_air": False}, ["90 5e 00", "9a 16 00"]),
    ],
)
def test_only_the_lights_that_change_are_sent(link, profiles, profile, change, messages):
    pad = Pad(profiles[profile], Direct(link))
    pad.paint(State(), faulty=False)
    assert [one.hex(" ") for one in pad.paint(replace(State(), **change), faulty=False)] == messages


def test_every_profile_has_a_light_for_faults(link, profiles):
    for mapping in profiles.values():
        pad = Pad(mapping, Direct(link))
        pad.paint(State(), faulty=False)
        assert pad.paint(State(), faulty=True)


def test_a_light_is_sent_again_after_its_button_is_released(link, profiles):
    pad = Pad(profiles["nanokontrol2"], Direct(link))
    pad.paint(State(), faulty=False)
    assert pad.hear(read_signal(bytes.fromhex("B0 42 00")), 0)
    assert pad.paint(State(), faulty=False) == [bytes.fromhex("B0 42 7F")]


async def test_a_fast_fader_keeps_its_hold_while_its_values_wait(link):
    pad = Pad(Mapping(version=1, ports=["x"], controls=[FADER]), surface := Surface("MIDI", link))
    play(pad, link, *(f"B0 07 {value:02X}" for value in range(102, -1, -1)))
    surface.send(Command("clear"))
    assert link.commands[-2:] == [Command("confidence", 0.0), Command("clear")]

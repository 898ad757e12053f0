import math

import pytest
from pydantic import ValidationError

from tests.support.osc import message
from versecue.engine.commands import COMMANDS, Command, Takes
from versecue.integrations.control.osc_router import Mapping, Router
from versecue.integrations.control.surface import Surface

VALUES = {Takes.BOOLEAN: True, Takes.FRACTION: 0.5, Takes.STEP: 0.5, Takes.NAME: "x", Takes.REFERENCE: "x"}
MA3_FADER = {
    "address": "/13.13.1.6.*",
    "command": "confidence",
    "when": "FaderMaster",
    "argument": 3,
    "range": (0, 100),
}


def given(link, *packets, mappings=()):
    for packet in packets:
        Router([Mapping(**fields) for fields in mappings], Surface("OSC", link)).receive(packet)
    return [(command.name, command.value) for command in link.commands]


@pytest.mark.parametrize("prefix", ["/versecue", "/rhema", "/gma3/rhema"])
async def test_every_command_has_an_address(link, prefix):
    packets = [message(f"{prefix}/{name}", VALUES.get(spec.takes)) for name, spec in COMMANDS.items()]
    assert [name for name, _ in given(link, *packets)] == list(COMMANDS)


@pytest.mark.parametrize(
    ("name", "argument", "value"),
    [
        ("confidence", 0.8, 0.8),
        ("confidence", 80.0, 1.0),
        ("confidence", -3.0, 0.0),
        ("confidence", 80, 0.8),
        ("confidence", 1, 1.0),
        ("confidence", 0, 0.0),
        ("opacity", 2**40, 1.0),
        ("on_air", True, True),
        ("on_air", False, False),
        ("on_air", 0, False),
        ("on_air", 0.5, True),
        ("on_air", 0.49, False),
        ("on_air", "ON", True),
        ("on_air", "0", False),
        ("theme", "Full", "Full"),
        ("theme", 2, "2"),
        ("theme", 2.0, "2"),
        ("hold", None, None),
        ("hold", 1, True),
        ("hold", 0.0, False),
        ("listen", "off", False),
        ("mode", "Assist", "assist"),
        ("take", None, 1),
        ("take", 2.0, 2),
        ("dismiss", "John.3.16", "John.3.16"),
        ("confidence_step", -0.05, -0.05),
        ("confidence_step", -1, -0.01),
        ("next", "anything", None),
    ],
)
async def test_values_are_coerced(link, name, argument, value):
    assert given(link, message(f"/rhema/{name}", argument)) == [(name, value)]


@pytest.mark.parametrize(("press", "release"), [(1, 0), (1.0, 0.0), (True, False)])
@pytest.mark.parametrize(("name", "value"), [("next", None), ("mode", None), ("take", 1), ("dismiss", 1)])
async def test_a_press_fires_and_its_release_does_not(link, caplog, name, value, press, release):
    address = f"/versecue/{name}"
    assert given(link, message(address, press), message(address, release)) == [(name, value)]
    assert not caplog.records


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        ("confidence", math.nan),
        ("confidence", math.inf),
        ("confidence", "0.8"),
        ("confidence", True),
        ("confidence", None),
        ("on_air", 127),
        ("on_air", math.nan),
        ("on_air", None),
        ("hold", "maybe"),
        ("next", math.nan),
        ("take", -1),
        ("take", 1.5),
        ("take", ""),
        ("theme", b"blob"),
        ("goto", "x" * 201),
        ("explode", 1),
    ],
)
async def test_a_bad_value_changes_nothing_and_is_logged(link, caplog, name, argument):
    assert given(link, message(f"/rhema/{name}", argument)) == []
    assert name in caplog.text or "not a usable number" in caplog.text


async def test_a_flood_of_bad_packets_makes_one_log_line(link, caplog):
    router = Router([], Surface("OSC", link))
    for _ in range(100):
        router.receive(b"junk")
        router.receive(message("/versecue/nxet"))
    router.receive(message("/versecue/next"))
    assert len(caplog.records) == 1
    assert link.commands == [Command("next")]


async def test_a_consoles_other_traffic_passes_in_silence(link, caplog):
    assert given(link, message("/eos/out/cmd", "LIVE"), message("/ch/01/mix/fader", math.nan)) == []
    assert not caplog.records


async def test_a_grandma3_fader_sets_the_threshold_and_its_key_does_not(link, caplog):
    packets = [message("/13.13.1.6.4", "FaderMaster", 3, 63.5), message("/13.13.1.6.4", "Flash", 1, "x")]
    assert given(link, *packets, mappings=[MA3_FADER]) == [("confidence", 0.635)]
    assert not caplog.records


async def test_a_mapped_range_is_scaled_and_clamped(link):
    packets = [message("/13.13.1.6.4", "FaderMaster", 3, level) for level in (50, 250, "up", math.nan)]
    mappings = [MA3_FADER | {"to": (0.5, 1)}]
    assert given(link, *packets, mappings=mappings) == [("confidence", 0.75), ("confidence", 1.0)]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"command": "hold"}, [("hold", None)]),
        ({"command": "on_air"}, [("on_air", False)]),
        ({"command": "take", "value": 2}, [("take", 2)]),
        ({"command": "confidence", "value": 0.9}, [("confidence", 0.9)]),
        ({"command": "hold", "range": (0, 127)}, [("hold", True), ("hold", False)]),
        ({"command": "listen", "range": (127, 0)}, [("listen", False), ("listen", True)]),
    ],
)
async def test_a_mapped_button_fires_once_and_a_mapped_switch_follows(link, fields, expected):
    assert (
        given(link, message("/b", 127), message("/b", 0), mappings=[{"address": "/b", **fields}]) == expected
    )


async def test_a_mapping_replaces_the_built_in_meaning_of_its_address(link):
    mappings = [{"address": "/rhema/next", "command": "next_verse"}]
    assert given(link, message("/rhema/next"), mappings=mappings) == [("next_verse", None)]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"command": "confidance"}, "Did you mean confidence"),
        ({"command": "mode", "value": "loud"}, "auto, assist"),
        ({"command": "next", "range": (0, 1)}, "neither a level"),
        ({"command": "confidence", "range": (1, 1)}, "are the same"),
        ({"command": "confidence", "range": (0, 1), "value": 1}, "both"),
        ({"command": "next", "address": "cue"}, "slash"),
    ],
)
def test_a_mistaken_mapping_is_refused_when_it_is_read(fields, words):
    with pytest.raises(ValidationError, match=words):
        Mapping(**{"address": "/a", **fields})

"""The pad diagrams of docs/midi.md, drawn from the profiles.

uv run python -m tests.controls.diagrams     # redraws them in place
"""

import re
from pathlib import Path

from versecue.integrations.midi.shelf import Shelf

MANUAL = Path(__file__).parents[2] / "docs" / "midi.md"


def row(label, kind, numbers, channel=1):
    return label, [(kind, number, channel) for number in numbers]


def grid(bottom_left, row_step):
    starts = [bottom_left + row_step * step for step in reversed(range(8))]
    labels = ["Top", *[""] * 6, "Bottom"]
    return [row(label, "note", range(start, start + 8)) for label, start in zip(labels, starts, strict=True)]


APC = [*grid(0, 8), row("Faders", "cc", range(48, 56))]
# Where each control sits on the device: a row at a time, from the left.
FACES = {
    "launchpad-mini-mk3": grid(11, 10),
    "apc-mini": APC,
    "apc-mini-mk2": APC,
    "nanokontrol2": [
        row("S", "cc", range(32, 40)),
        row("M", "cc", range(48, 56)),
        row("R", "cc", range(64, 72)),
        row("Faders", "cc", range(8)),
        row("Track ◀ ▶", "cc", [58, 59]),
        row("Cycle; marker set ◀ ▶", "cc", [46, 60, 61, 62]),
        row("◀◀ ▶▶ ■ ▶ ●", "cc", [43, 44, 42, 41, 45]),
    ],
    "x-touch-mini": [
        row("MC: knobs", "cc", range(16, 24)),
        row("MC: knobs pushed", "note", range(32, 40)),
        row("MC: top", "note", [89, 90, *range(40, 46)]),
        row("MC: bottom", "note", [87, 88, 91, 92, 86, 93, 94, 95]),
        row("MC: fader", "bend", [None], 9),
        row("Standard: top", "note", range(8, 16), 11),
        row("Standard: bottom", "note", range(16, 24), 11),
        row("Standard: fader", "cc", [9], 11),
    ],
}


def caption(control):
    if not control.command:
        return f"*{control.shows} lamp*"
    words = f"{control.command} {'' if control.value is None else control.value}".strip()
    return f"{words} (long)" if control.long_press else words


def draw(name, mapping):
    undrawn = {(one.kind, one.number, one.channel): caption(one) for one in mapping.controls}
    lines = [["", *"12345678"], ["---"] * 9]
    for label, places in FACES[name]:
        cells = [undrawn.pop(place, "") for place in places]
        lines.append([label, *cells, *[""] * (8 - len(cells))])
    assert not undrawn, f"{name} has controls with no place on its face: {undrawn}"
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def redrawn(manual):
    for name, mapping in Shelf(Path("no-such-folder"), {}).mappings.items():
        mark = f"<!-- {name} -->\n\n"
        manual, count = re.subn(rf"{mark}(\|.*\n)*", mark + draw(name, mapping), manual)
        assert count == 1, f"the manual has no place for {name}"
    return manual


if __name__ == "__main__":
    MANUAL.write_text(redrawn(MANUAL.read_text(encoding="utf-8")), encoding="utf-8")

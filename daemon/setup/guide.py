"""The questions. Enter always gives a sensible answer, and nothing is saved until the last is past."""

import asyncio
import re
from collections.abc import Sequence

import typer
from pydantic import SecretStr
from pydantic.fields import FieldInfo

from versecue.daemon import registry
from versecue.daemon.checkup.findings import as_text
from versecue.daemon.checkup.sound import judge
from versecue.daemon.listening.desk import list_devices
from versecue.daemon.places import Places
from versecue.daemon.setup.draft import Draft, fields_of
from versecue.daemon.setup.live_meter import liveliest, watch_levels
from versecue.daemon.setup.samples import show_sample
from versecue.engine.problems import Problem
from versecue.integrations.audio_devices import choose

ALWAYS_ASKED = ("host", "port", "password")


def guide(draft: Draft, places: Places) -> Draft:
    typer.secho("1. The sound", bold=True)
    while True:
        try:
            draft = _ask_sound(draft)
            break
        except Problem as problem:
            print(problem)
            if not typer.confirm("Try again?"):
                break
    typer.secho("\n2. The screens", bold=True)
    for name in _ask_outputs(draft):
        draft = _ask_output(draft, name, places)
    return draft


def _ask_sound(draft: Draft) -> Draft:
    audio = draft.settings().audio
    devices = asyncio.run(list_devices())
    try:
        usual = choose(audio.device, devices)
    except Problem:
        usual = choose("", devices)
    for number, device in enumerate(devices, 1):
        print(f"  {number}  {device.name} ({device.channels} channels)")
    number = _ask_numbers("Which input is the sound desk?", len(devices), [devices.index(usual) + 1], 1)[0]
    device = devices[number - 1]
    print("Have someone speak at the pulpit, see which channel moves, and press Enter.")
    levels = asyncio.run(watch_levels(device.name))
    suggested = liveliest(levels) or [each for each in audio.channels if each <= device.channels] or [1]
    channels = _ask_numbers("Which channels carry the speaker?", device.channels, suggested, device.channels)
    if levels:
        print(as_text("audio", judge(levels, channels)))
    return draft.with_value("audio", "device", device.name).with_value("audio", "channels", channels)


def _ask_outputs(draft: Draft) -> list[str]:
    """Those to set up or test again. One that is on and not chosen stays as it is."""
    in_use = draft.settings().integrations
    print("  0  None of these: a browser shows VerseCue's own pages")
    for number, name in enumerate(registry.OUTPUTS, 1):
        about = re.split(r"\.\s|[\n:]", registry.load(name).__doc__ or "")[0].rstrip(".")
        print(f"  {number}  {name}{' (on)' * (name in in_use)}: {about}")
    count = len(registry.OUTPUTS)
    numbers = _ask_numbers("Which do you want to set up?", count, [0], count, lowest=0)
    return [registry.OUTPUTS[number - 1] for number in numbers if number]


def _ask_output(before: Draft, name: str, places: Places) -> Draft:
    draft = before.with_value(name, "enabled", True)
    while True:
        typer.secho(f"\n{name}", bold=True)
        for key, field in fields_of(name).items():
            if key in ALWAYS_ASKED or field.is_required():
                draft = _ask_setting(draft, name, key, field)
        try:
            settings = draft.settings()
        except Problem as problem:
            print(problem)
            if not typer.confirm("Answer again?", default=True):
                return before
            continue
        if show_sample([name], settings, places, wait_for_enter=True):
            return draft
        if not typer.confirm("Answer again? If not, these answers are kept for when it is on.", default=True):
            return draft


def _ask_setting(draft: Draft, section: str, key: str, field: FieldInfo) -> Draft:
    known = draft.value(section, key)
    typer.secho(field.description, dim=True)
    if field.annotation is SecretStr:
        hint = "; Enter keeps it" if known else "" if field.is_required() else "; Enter for none"
        typed = typer.prompt(f"{key} (unseen as you type{hint})", "", hide_input=True, show_default=False)
    else:
        usual = (field.examples or [""])[0] if field.is_required() else field.default
        typed = typer.prompt(key, str(usual if known is None else known)).strip()
    return draft.with_text(section, key, typed) if typed else draft


def _ask_numbers(question: str, highest: int, usual: Sequence[int], most: int, lowest: int = 1) -> list[int]:
    while True:
        words = re.findall(r"[^\s,]+", typer.prompt(question, " ".join(map(str, usual)), prompt_suffix=" "))
        allowed = {str(number): number for number in range(lowest, highest + 1)}
        if 1 <= len(words) <= most and all(word in allowed for word in words):
            return list(dict.fromkeys(allowed[word] for word in words))
        print(f"Give {'a number' if most == 1 else 'one or more numbers'} from {lowest} to {highest}.")
